//! What one activation of a recursive function keeps on the explicit stack.

use common::{Error, Result};
use llvm::{AddressSpace, Block, Builder, Function, Layout, Opcode, Place, Type, Use, Value};
use rustc_hash::FxHashSet;

use crate::{
    edit::{at_start, erase_lifetime},
    memory::hoist_allocas,
};

/// How many edges are followed to show that a value need not be kept. The bound keeps the time linear.
const SEARCH: usize = 256;

/// A place in a frame.
#[derive(Clone, Copy)]
pub(super) struct Slot<'c> {
    pub offset: u64,
    pub alignment: u32,
    /// If the value is the address of an object that lives in the slot, that object's type.
    pub object: Option<Type<'c>>,
}

/// A call of a function in the same cycle. It ends its block.
pub(super) struct Site<'c> {
    pub call: Value<'c>,
    /// Where the caller goes on.
    pub resume: Block<'c>,
    /// An instruction at the start of `resume` that has the uses of the call's result.
    pub result: Option<Value<'c>>,
}

/// A frame starts with the number of the place to return to.
pub(super) struct Frame<'c> {
    pub function: Function<'c>,
    pub size: u64,
    pub alignment: u32,
    pub result: Option<Slot<'c>>,
    pub parameters: Vec<Slot<'c>>,
    /// The `alloca`s, and the values that are needed after a recursive call.
    pub locals: Vec<(Value<'c>, Slot<'c>)>,
    pub sites: Vec<Site<'c>>,
    layout: Layout<'c>,
}

/// The block by whose end a use has happened.
pub(super) fn block_of(at: Use<'_>) -> Block<'_> {
    if at.user.is(Opcode::Phi) { at.user.incoming_block(at.index) } else { at.user.block() }
}

impl<'c> Frame<'c> {
    /// Splits the function's blocks after each call into `cycle`, and lays out its frame.
    pub(super) fn of(function: Function<'c>, cycle: &FxHashSet<Function<'c>>, layout: Layout<'c>) -> Result<Self> {
        let dynamic: FxHashSet<_> = hoist_allocas(function).into_iter().collect();
        if !dynamic.is_empty() {
            release_on_return(function);
        }
        let (parameters, locals, sites) = (Vec::new(), Vec::new(), split_at_calls(function, cycle));
        let mut frame = Self { function, size: 4, alignment: 4, result: None, parameters, locals, sites, layout };

        let result = Some(function.signature().result()).filter(|ty| !ty.is_void());
        frame.result = result.map(|ty| frame.reserve(ty, None)).transpose()?;
        for (index, parameter) in function.parameters().enumerate() {
            let attribute = |name| function.attribute(Place::Parameter(index), name);
            let slot = match attribute("byval").and_then(|byval| byval.ty()) {
                Some(ty) => frame.reserve(ty, Some(attribute("align").and_then(|at| at.int()).unwrap_or(1) as u32))?,
                None => frame.reserve(parameter.ty(), None)?,
            };
            frame.parameters.push(slot);
        }
        let resumes = frame.sites.iter().map(|site| site.resume).collect();
        for value in function.instructions() {
            let slot = if value.is(Opcode::Alloca) && !dynamic.contains(&value) {
                frame.reserve(value.allocated_type(), Some(value.alignment()))?
            } else if may_cross_call(value, &resumes) {
                frame.reserve(value.ty(), None)?
            } else {
                continue;
            };
            frame.locals.push((value, slot));
        }
        frame.locals.iter().filter(|(value, _)| value.is(Opcode::Alloca)).for_each(|(value, _)| erase_lifetime(*value));
        Ok(frame)
    }

    /// A slot for a value, or with `object_alignment` for an object.
    fn reserve(&mut self, ty: Type<'c>, object_alignment: Option<u32>) -> Result<Slot<'c>> {
        if !ty.is_sized() {
            return Err(Error::unsupported(format!("a value of type {ty} cannot be kept across a recursive call"))
                .with_help("rewrite the recursion as a loop"));
        }
        let alignment = self.layout.alignment(ty).max(object_alignment.unwrap_or(1));
        let offset = self.size.next_multiple_of(alignment.into());
        self.size = offset.saturating_add(self.layout.alloc_size(ty)).min(u32::MAX.into());
        self.alignment = self.alignment.max(alignment);
        Ok(Slot { offset, alignment, object: object_alignment.map(|_| ty) })
    }
}

/// All activations will share one function's run-time `alloca`s, so each must give back its own.
fn release_on_return(function: Function<'_>) {
    let pointer = function.context().pointer(AddressSpace::DEFAULT);
    let saved = at_start(function).intrinsic("llvm.stacksave", &[pointer], &[]);
    for ret in function.blocks().filter_map(Block::terminator).filter(|terminator| terminator.is(Opcode::Ret)) {
        Builder::before(ret).intrinsic("llvm.stackrestore", &[pointer], &[saved]);
    }
}

fn split_at_calls<'c>(function: Function<'c>, cycle: &FxHashSet<Function<'c>>) -> Vec<Site<'c>> {
    let is_recursive = |call: &Value<'c>| call.called_function().is_some_and(|callee| cycle.contains(&callee));
    let calls: Vec<_> = function.instructions().filter(is_recursive).collect();
    // From the end, so that splitting a block moves each instruction once.
    let sites = calls.into_iter().rev().filter_map(|call| {
        let next = call.next()?;
        let resume = next.split_block_before();
        let result = call.has_uses().then(|| Builder::before(next).freeze(call.ty().poison()));
        result.into_iter().for_each(|result| call.replace_uses_with(result));
        Some(Site { call, resume, result })
    });
    sites.collect()
}

fn may_cross_call<'c>(value: Value<'c>, resumes: &FxHashSet<Block<'c>>) -> bool {
    let home = value.block();
    let mut pending: Vec<_> = value.uses().map(block_of).filter(|block| *block != home).collect();
    let (mut seen, mut budget) = (FxHashSet::default(), SEARCH + pending.len());
    while let Some(block) = pending.pop() {
        if block == home || !seen.insert(block) {
            continue;
        }
        let before = pending.len();
        pending.extend(block.predecessors().take(budget));
        budget -= pending.len() - before;
        if budget == 0 || resumes.contains(&block) {
            return true;
        }
    }
    false
}
