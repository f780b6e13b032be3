//! *Sync points*: barriers and warp operations, at which threads wait for one another.

mod edges;
mod lanes;
mod meetings;
mod parting;
mod plan;
mod tails;
mod variables;
mod votes;

use analysis::with_callers;
use common::Result;
use llvm::{Function, Module, Value};
pub use meetings::{Findings, Meetings, resolve_present_lanes};
use passes::Route;
pub use variables::set_variables_apart;

use crate::{always_inline, is_ptx_kernel, optimize};

const BARRIER: &str = "llvm.nvvm.barrier.cta.sync.aligned.all";
const VOTING_BARRIER: &str = "llvm.nvvm.barrier.cta.red.or.aligned.all";
const PRESENT_LANES: &str = "__kernels_present_lanes";
/// A function of runtime.ll, which counts as one operation.
pub const TILE_PRODUCT: &str = "__kernels_tile_product";

fn is_matrix_operation(function: Function<'_>) -> bool {
    function.name() == TILE_PRODUCT || function.name().starts_with("llvm.nvvm.wmma.m16n16k16.store")
}

pub fn is_warp_operation(function: Function<'_>) -> bool {
    let families = ["shfl", "vote", "match", "activemask", "bar.warp"];
    let name = function.intrinsic_name().and_then(|name| name.strip_prefix("llvm.nvvm."));
    name.is_some_and(|name| families.iter().any(|family| name.starts_with(family)))
        || function.name() == PRESENT_LANES
        || is_matrix_operation(function)
}

fn is_barrier(function: Function<'_>) -> bool {
    matches!(function.intrinsic_name(), Some(BARRIER | VOTING_BARRIER))
}

fn is_sync_function(function: Function<'_>) -> bool {
    is_barrier(function) || is_warp_operation(function)
}

pub fn is_sync_point(instruction: Value<'_>) -> bool {
    instruction.called_function().is_some_and(is_sync_function)
}

pub fn leading_to_sync_points<'c>(module: &Module<'c>) -> Vec<Function<'c>> {
    with_callers(module.functions().filter(|function| is_sync_function(*function)), |_| true)
}

/// Marks the functions that lead to a sync point for inlining, and says whether there were any.
pub fn inline_into_kernels(module: &Module<'_>) -> bool {
    let mut callers = leading_to_sync_points(module);
    callers.retain(|function| !is_sync_function(*function) && !is_ptx_kernel(*function));
    callers.iter().for_each(|function| always_inline(*function));
    !callers.is_empty()
}

pub fn move_to_kernels(module: &Module<'_>, _: &Route) -> Result<()> {
    if inline_into_kernels(module) {
        optimize(module, "always-inline,globaldce")?;
    }
    Ok(())
}
