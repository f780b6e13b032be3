//! *Sync points*: barriers and warp operations, which all threads of a block must reach together.

mod plan;
mod variables;
mod votes;

use analysis::{control_dependents, varying_values, with_callers};
use llvm::{Function, Module, Value};
pub use variables::set_variables_apart;
pub use votes::stop_together;

use super::{always_inline, is_ptx_kernel};

const BARRIER: &str = "llvm.nvvm.barrier.cta.sync.aligned.all";

pub fn is_warp_operation(function: Function<'_>) -> bool {
    function
        .intrinsic_name()
        .is_some_and(|name| name.starts_with("llvm.nvvm.shfl") || name.starts_with("llvm.nvvm.vote"))
}

fn is_sync_intrinsic(function: Function<'_>) -> bool {
    function.intrinsic_name() == Some(BARRIER) || is_warp_operation(function)
}

pub fn is_sync_point(instruction: Value<'_>) -> bool {
    instruction.called_function().is_some_and(is_sync_intrinsic)
}

pub fn leading_to_sync_points<'c>(module: &Module<'c>) -> Vec<Function<'c>> {
    with_callers(module.functions().filter(|function| is_sync_intrinsic(*function)), |_| true)
}

/// Marks the functions that lead to a sync point for inlining, and says whether there were any.
pub fn inline_into_kernels(module: &Module<'_>) -> bool {
    let mut callers = leading_to_sync_points(module);
    callers.retain(|function| !function.is_declaration() && !is_ptx_kernel(*function));
    callers.iter().for_each(|function| always_inline(*function));
    !callers.is_empty()
}

/// Whether a thread's position decides if it reaches a sync point. Paths that end in a panic do not count, since
/// [`stop_together`] brings those threads there. The host may choose sizes that make it harmless, so it is a warning.
pub fn has_divergent_sync_point(kernel: Function<'_>, is_one_warp: bool) -> bool {
    if !kernel.instructions().any(is_sync_point) {
        return false;
    }
    let is_position = |at: Value<'_>| {
        let name = at.called_function().and_then(Function::intrinsic_name);
        name.is_some_and(|name| name.starts_with("llvm.nvvm.read.ptx.sreg.tid."))
    };
    // A vote or a sum is the same throughout a warp.
    let varying = varying_values(kernel, is_position, |at| is_one_warp && is_sync_point(at));
    control_dependents(kernel, &varying).iter().any(|block| block.instructions().any(is_sync_point))
}
