//! Warps of 32 threads, with CUDA's rules, on a device that may have none. docs/warps.md is the manual.
//!
//! Sources and expansions call a [`WarpOperation`]. This pass gives each kernel one of three forms of them:
//!
//! - `native`: the device's sub-group operations, where those are good enough;
//! - `exchange`: shared memory between two barriers, if the whole block reaches every operation together;
//! - `rounds`: the same exchange, in a loop that lets each thread run to its next operation and wait there.

mod exchange;
mod native;
mod operation;
mod plan;
mod polling;
mod rounds;
mod votes;

use common::{Error, ErrorKind, Faults, Features, Result};
use intrinsics::friendly::Instruction;
use llvm::{Function, Module, Place, Value};
use rustc_hash::FxHashSet;
use spirv::{BuiltIn, Op, Scope};

use self::{
    exchange::Exchange,
    plan::{Form, Plan},
};
pub use self::{
    exchange::PER_THREAD,
    operation::WarpOperation,
    plan::{DIVERGENT, WHOLE_ROWS},
    votes::vote_of_block,
};
use crate::{
    Route,
    builtins::{Device, Site, execution_scope, name_of, work_items},
    control_flow::order_function,
    edit::inline_call,
    operations::{Emitter, Helpers},
};

/// The instructions that inlining may add to a module.
const MOST_INLINED: usize = 1 << 21;

/// A target whose drivers know all of the common dialect.
struct Dialect;

impl Device for Dialect {}

pub fn lower_warps(module: &Module<'_>, route: &Route) -> Result<()> {
    lower_warps_on(module, route, &Dialect)?;
    // Work-group functions are optional too, and CUDA's voting barriers did not ask for them.
    if route.source.is_nvptx && !route.target.has(Features::SUB_GROUPS) {
        let helpers = Helpers::new(module, route);
        for callee in module.functions().collect::<Vec<_>>() {
            let Some(name) = name_of(callee) else { continue };
            for call in callee.calls().into_iter().filter(|call| block_operation(*call).is_some()) {
                let emitter = Emitter::replacing(&helpers, call);
                let vote = vote_of_block(&Site::new(&emitter, &Dialect), &name, &call.arguments().collect::<Vec<_>>());
                vote.into_iter().for_each(|result| emitter.finish(Some(result)));
            }
        }
    }
    Ok(())
}

pub fn lower_warps_on(module: &Module<'_>, route: &Route, device: &dyn Device) -> Result<()> {
    let is_source = |function: &Function<'_>| {
        WarpOperation::of(*function).is_some() || route.source.is_nvptx && is_sub_group_variable(*function)
    };
    let sources: Vec<_> = module.functions().filter(is_source).collect();
    // CUDA's barrier leaves out threads that have returned. The default target leaves that to the driver.
    let counts_barriers = route.source.is_nvptx && !route.target.has(Features::SUB_GROUPS);
    let is_barrier = |function: Function<'_>| {
        name_of(function).is_some_and(|at| at.instruction == Instruction::Core(Op::ControlBarrier))
    };
    let is_marked = || route.source.is_nvptx && plan::marked_divergent(module).next().is_some();
    if sources.is_empty() && !(counts_barriers && module.functions().any(is_barrier)) && !is_marked() {
        return Ok(());
    }
    let helpers = Helpers::new(module, route);
    if !route.target.has(Features::WARPS) {
        let plan = Plan::new(module, &sources, counts_barriers);
        let mut budget = MOST_INLINED;
        for kernel in module.definitions().filter(|at| at.is_kernel() && plan.users.contains(at)).collect::<Vec<_>>() {
            let is_uniform = match plan.form(kernel, route.target.has(Features::SUB_GROUPS)) {
                Form::Native => continue,
                form => form == Form::Lockstep,
            };
            let inlined = if is_uniform { &plan.users } else { &plan.waiters };
            inline_into(module, kernel, inlined, &mut budget).map_err(|error| error.in_function(kernel.name()))?;
            emulate(&helpers, device, kernel, is_uniform);
        }
        if budget < MOST_INLINED {
            crate::input::drop_unused(module);
        }
    }
    native::lower(module, &helpers, device);
    Ok(())
}

fn is_sub_group_variable(function: Function<'_>) -> bool {
    use BuiltIn::*;
    let Some(Instruction::Variable(variable)) = name_of(function).map(|name| name.instruction) else { return false };
    matches!(variable, SubgroupLocalInvocationId | SubgroupId | NumSubgroups)
}

/// The instruction of a barrier or a vote that the whole block takes part in.
pub fn block_operation(call: Value<'_>) -> Option<Op> {
    let Instruction::Core(op) = name_of(call.called_function()?)?.instruction else { return None };
    let is_collective = matches!(op, Op::ControlBarrier | Op::GroupAll | Op::GroupAny | Op::GroupIAdd);
    (is_collective && execution_scope(call.arguments().next()?) == Some(Scope::Workgroup)).then_some(op)
}

/// Inlines each call of one of `callees`, and each that this brings in.
fn inline_into<'c>(
    module: &Module<'c>,
    kernel: Function<'c>,
    callees: &FxHashSet<Function<'c>>,
    budget: &mut usize,
) -> Result<()> {
    let chosen = |call: Value<'c>| Some((call, call.called_function().filter(|callee| callees.contains(callee))?));
    let mut pending: Vec<_> = kernel.instructions().filter_map(chosen).collect();
    let had_any = !pending.is_empty();
    while let Some((call, callee)) = pending.pop() {
        *budget = budget.checked_sub(callee.instructions().count()).ok_or_else(|| {
            let cause =
                format!("inlining the functions with warp operations passes the limit of {MOST_INLINED} instructions");
            Error::new(ErrorKind::Limit, cause)
                .with_help("pass --device=+warps if the device has them, or call them from fewer places")
        })?;
        let body = inline_call(module, call, callee);
        pending.extend(body.into_iter().flat_map(|block| block.instructions()).filter_map(chosen));
    }
    if had_any {
        kernel.strip_debug_info();
        order_function(kernel);
    }
    Ok(())
}

/// All of the kernel's warp operations are in its own body, and unless it is uniform, all its barriers too.
fn emulate<'c>(helpers: &Helpers<'_, 'c>, device: &dyn Device, kernel: Function<'c>, is_uniform: bool) {
    kernel.set_metadata("intel_reqd_sub_group_size", None);
    kernel.remove_attribute(Place::Function, "memory");
    for call in kernel.instructions().filter(|at| at.is(llvm::Opcode::Call)).collect::<Vec<_>>() {
        let Some((callee, name)) = call.called_function().and_then(|at| Some((at, name_of(at)?))) else { continue };
        let (emitter, arguments) = (Emitter::replacing(helpers, call), call.arguments().collect::<Vec<_>>());
        let e = Site::new(&emitter, device);
        let result = match is_sub_group_variable(callee) {
            true => work_items::lower(&e, &name, &arguments),
            false if is_uniform => None,
            false => vote_of_block(&e, &name, &arguments),
        };
        result.into_iter().for_each(|result| e.finish(Some(result)));
    }
    if !is_uniform {
        if helpers.target().avoids(Faults::VECTORISED_ROUNDS) {
            let context = kernel.context();
            kernel.set_metadata(
                "vec_type_hint",
                context.md_node(&[context.int(32).vector(4).undef().to_metadata(), context.md_i32(1)]),
            );
        }
        for poll in polling::polls_in_loops(kernel) {
            let emitter = Emitter::replacing(helpers, poll);
            let e = Site::new(&emitter, device);
            WarpOperation::Synchronise.call(e.module(), &e, &[e.shl(e.context().const_i32(1), device.lane(&e))]);
        }
    }
    if !is_uniform || kernel.instructions().any(|at| WarpOperation::called_by(at).is_some()) {
        let exchange = Exchange::new(helpers, device, kernel);
        if is_uniform { exchange.in_lockstep() } else { rounds::run_in_rounds(&exchange) }
    }
}
