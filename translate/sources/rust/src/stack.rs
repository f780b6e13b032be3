//! Recursion by real calls, for PTX. A GPU that overruns a stack loses its context, so each function that may recurse
//! first checks how far down it is, and panics instead.
//!
//! The host decides the *room*, and a kernel turns it into a *floor*: the lowest address at which a frame may start.
//! Below the floor the host reserves a *margin*, for what may run between two checks.

use analysis::{recursive_groups, with_callers};
use common::Result;
use kernels_host::bundle::STACK_ROOM;
use llvm::{Builder, Function, IntPredicate, Module, Nvptx, Opcode, Place, Value};
use passes::{Route, edit::append_parameter};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{add_attribute, barriers, is_ptx_kernel};

pub const OUT_OF_STACK: &str = "__kernels_out_of_stack";

/// Only the driver knows which registers a frame saves. A function is taken to need one pair for each instruction, up
/// to all 255.
const BYTES_PER_INSTRUCTION: u64 = 8;
const MOST_SAVED_BYTES: u64 = 1024;

/// The functions that recurse, and all that lead to them.
fn recursing<'c>(module: &Module<'c>) -> Vec<Function<'c>> {
    with_callers(recursive_groups(module).into_iter().flatten(), |_| true)
}

/// Whether the module recurses, and can do so by real calls.
pub fn suits_real_calls(module: &Module<'_>) -> bool {
    let (members, syncing) = (recursive_groups(module).concat(), barriers::leading_to_sync_points(module));
    // A project keeps its copy of the SDK. One that lacks this function has a host that sizes no stack.
    let has_host = module.function(OUT_OF_STACK).is_some();
    // Barriers must end up in the kernel, and a cycle cannot be inlined.
    has_host && !members.is_empty() && !members.iter().any(|member| syncing.contains(member))
}

/// Only kernels may have barriers.
pub fn add_checks(module: &Module<'_>, _: &Route) -> Result<()> {
    let out_of_stack = module.function(OUT_OF_STACK).expect("`suits_real_calls` found it");
    let (word, functions) = (module.context().int(64), recursing(module));
    let room = module.add_global(STACK_ROOM, word, Nvptx::GLOBAL);
    room.set_initializer(word.zero());
    room.set_alignment(8);

    let with_floor = |at| if is_ptx_kernel(at) { at } else { append_parameter(module, at, word) };
    let functions: Vec<_> = functions.into_iter().map(with_floor).collect();
    let checked: FxHashSet<_> = functions.iter().copied().collect();
    for &function in &functions {
        let body = barriers::set_variables_apart(function);
        let end = function.entry().and_then(|entry| entry.terminator()).expect("splitting leaves a branch");
        let marker = Builder::before(function.instructions().next().unwrap_or(end)).alloca(word, None);
        let builder = Builder::before(end);
        let here = builder.cast(Opcode::PtrToInt, marker, word);
        let floor = if is_ptx_kernel(function) {
            let bytes = builder.load(word, *room, 8);
            bytes.set_volatile(true);
            builder.sub(here, bytes)
        } else {
            let (floor, failure) = (function.parameters().next_back().expect("it was added"), function.append_block());
            builder.branch_if(builder.icmp(IntPredicate::Slt, builder.sub(here, floor), word.zero()), failure, body);
            end.erase();
            builder.position_at_end(failure);
            builder.call(out_of_stack, &[]);
            builder.unreachable();
            // The margin counts one frame for each check.
            function.remove_attribute(Place::Function, "alwaysinline");
            add_attribute(*function, "noinline");
            floor
        };
        for call in function.instructions().filter(|at| at.called_function().is_some_and(|to| checked.contains(&to))) {
            call.set_operand(call.arguments().count() - 1, floor);
        }
    }
    Ok(())
}

/// The margin in bytes, for a module that has its checks.
pub fn margin(module: &Module<'_>) -> u64 {
    let functions = recursing(module);
    let checked = functions.iter().copied().collect();
    let mut frames = Frames { module, checked: &checked, depths: FxHashMap::default() };
    functions.into_iter().map(|function| frames.margin(function)).max().unwrap_or(0)
}

struct Frames<'a, 'c> {
    module: &'a Module<'c>,
    checked: &'a FxHashSet<Function<'c>>,
    depths: FxHashMap<Function<'c>, u64>,
}

impl<'c> Frames<'_, 'c> {
    /// What may be used after this function has passed its check. The driver itself tells the size of a kernel's frame.
    fn margin(&mut self, function: Function<'c>) -> u64 {
        let own = if is_ptx_kernel(function) { 0 } else { self.size(function) };
        own + callees(function).map(|callee| self.depth(callee)).max().unwrap_or(0)
    }

    /// A frame, and the deepest calls from it that meet no check. No cycle is among those.
    fn depth(&mut self, function: Function<'c>) -> u64 {
        if let Some(&known) = self.depths.get(&function) {
            return known;
        }
        let unchecked = callees(function).filter(|callee| !self.checked.contains(callee));
        let depth = self.size(function) + unchecked.map(|callee| self.depth(callee)).max().unwrap_or(0);
        self.depths.insert(function, depth);
        depth
    }

    fn size(&self, function: Function<'c>) -> u64 {
        let bytes = |at: Value<'c>| self.module.layout().alloc_size(at.allocated_type()) + u64::from(at.alignment());
        let variables: u64 = function.instructions().filter(|at| at.is(Opcode::Alloca)).map(bytes).sum();
        variables + (function.instructions().count() as u64 * BYTES_PER_INSTRUCTION).min(MOST_SAVED_BYTES)
    }
}

fn callees(function: Function<'_>) -> impl Iterator<Item = Function<'_>> {
    function.instructions().filter_map(Value::called_function).filter(|callee| !callee.is_declaration())
}
