//! Which threads are proved to reach each sync point together, and what follows for the kernel.

use std::collections::BTreeSet;

use analysis::{Uniformity, closure, control_dependents, varying_values};
use common::Result;
use llvm::{Block, Builder, Function, Module, Opcode, Place, Value};
use passes::{Route, threads::DIVERGENT};
use rustc_hash::FxHashSet;

use super::{
    PRESENT_LANES, is_barrier, is_matrix_operation, is_sync_point, is_warp_operation, lanes, parting, tails, votes,
};
use crate::{Api, entries::Program, is_ptx_kernel};

const SKIPPED_SYNC_POINT: &str = "a thread's position decides whether it skips a barrier or a warp operation and goes on \
    to a later one, so threads may wait for one another in vain. Move the call out of the `if` or the loop, or name \
    the lanes with `warp::Lanes`";

#[derive(Default)]
pub struct Findings {
    pub warnings: BTreeSet<String>,
    /// A kernel in which hardware must not be given the matrices.
    pub loose_matrices: Option<String>,
    /// Of the last module: see `Finished::suits_sub_groups`.
    pub suits_sub_groups: bool,
}

/// `reduce` asks which lanes have not returned. Where none can have, it need not.
pub fn resolve_present_lanes(module: &Module<'_>, _: &Route) -> Result<()> {
    let calls = module.function(PRESENT_LANES).map(Function::calls).unwrap_or_default();
    if calls.is_empty() {
        return Ok(());
    }
    let (context, warps) = (module.context(), Uniformity::of(module, &lanes::within_warp));
    let all = context.const_i32(u32::MAX);
    for call in calls {
        let is_whole = is_ptx_kernel(call.block().function()) && warps.is_uniform(call.block());
        let ask =
            || Builder::before(call).intrinsic("llvm.nvvm.vote.ballot.sync", &[], &[all, context.const_bool(true)]);
        call.replace_and_erase(if is_whole { all } else { ask() });
    }
    Ok(())
}

/// How far a kernel's threads stay together, if none panics.
#[derive(Clone, Copy, PartialEq)]
enum Unit {
    /// At every sync point.
    Block,
    /// The block does at barriers, and a warp does at its operations.
    Warp,
    /// The block does at barriers.
    Lane,
    Thread,
}

pub struct Meetings<'c>(Vec<(Function<'c>, Unit)>);

impl<'c> Meetings<'c> {
    /// Only kernels have sync points, and a panic does not return yet.
    pub fn of(module: &Module<'c>, program: &Program, findings: &mut Findings) -> Self {
        let (blocks, warps) =
            (Uniformity::of(module, &lanes::within_block), Uniformity::of(module, &lanes::within_warp));
        let mut units = Vec::new();
        for kernel in &program.kernels {
            for function in kernel.entry_points(module).filter(|at| at.instructions().any(is_sync_point)) {
                let calls = |is_kind: fn(Function<'_>) -> bool| {
                    function.instructions().filter(move |at| at.called_function().is_some_and(is_kind))
                };
                let unit = match () {
                    () if !calls(is_barrier).all(|call| blocks.is_uniform(call.block())) => Unit::Thread,
                    () if calls(is_warp_operation).all(|call| blocks.is_uniform(call.block())) => Unit::Block,
                    () if calls(is_warp_operation).all(|call| warps.is_uniform(call.block())) => Unit::Warp,
                    () => Unit::Lane,
                };
                let mut tiles = calls(is_matrix_operation).flat_map(Value::arguments).filter(|at| names_tile(*at));
                if tiles.any(|part| unit != Unit::Block || !warps.is_same(part)) {
                    findings.loose_matrices = Some(kernel.description.clone());
                }
                if matches!(unit, Unit::Lane | Unit::Thread) && may_wait_in_vain(function) {
                    findings.warnings.insert(format!("in kernel {}, {SKIPPED_SYNC_POINT}", kernel.description));
                }
                units.push((function, unit));
            }
        }
        Self(units)
    }

    /// Keeps a panic from leaving other threads waiting. `finishes` are the returns that no panic leads to. If this gives
    /// true, it has left variables for `sroa`.
    pub fn settle(
        self,
        module: &Module<'c>,
        finishes: &FxHashSet<Value<'c>>,
        api: Api,
        findings: &mut Findings,
    ) -> bool {
        let has = |kernel: Function<'c>, is_kind| kernel.instructions().filter_map(Value::called_function).any(is_kind);
        findings.suits_sub_groups = self.0.iter().any(|(kernel, _)| has(*kernel, is_warp_operation as fn(_) -> _));
        let mut has_variables = false;
        for (kernel, unit) in self.0 {
            let stops: Vec<_> =
                kernel.instructions().filter(|at| at.is(Opcode::Ret) && !finishes.contains(at)).collect();
            findings.suits_sub_groups &= match unit {
                Unit::Block => true,
                Unit::Warp => stops.is_empty() || !has(kernel, is_barrier),
                Unit::Lane | Unit::Thread => false,
            };
            match unit {
                Unit::Block => has_variables |= votes::stop_together(module, kernel, finishes, api),
                Unit::Thread => parting::allow(module, kernel, &stops),
                Unit::Warp | Unit::Lane => {}
            }
            if unit == Unit::Block && api == Api::OpenCl {
                has_variables |= tails::close(module, kernel);
            }
            if unit != Unit::Block {
                kernel.add_attribute(Place::Function, module.context().string_attribute(DIVERGENT, ""));
            }
        }
        has_variables
    }
}

/// Whether an operand of a matrix operation is an address or a stride, and not part of a sum.
fn names_tile(operand: Value<'_>) -> bool {
    operand.ty().is_pointer() || operand.ty().is_int()
}

/// Whether some threads skip a sync point that the others count on, and then meet a later one. This is for a warning, so
/// it follows only what plainly depends on a thread's position.
fn may_wait_in_vain(kernel: Function<'_>) -> bool {
    let skips = |is_kind: fn(Value<'_>) -> bool, is_same: fn(Value<'_>) -> bool| {
        let varying = varying_values(kernel, |at| lanes::is_position(at) && !is_same(at), is_same);
        let dependents = control_dependents(kernel, &varying);
        let skipped = dependents.iter().copied().filter(|block| block.instructions().any(is_kind)).collect();
        let mut later = closure(skipped, Block::successors).into_iter().filter(|block| !dependents.contains(block));
        later.any(|block| block.instructions().any(is_sync_point))
    };
    let names_all_lanes = |call: Value<'_>| {
        call.called_function().is_some_and(is_warp_operation)
            && call.arguments().next().and_then(Value::as_u32) == Some(u32::MAX)
    };
    // What lanes have exchanged is most often the same in each.
    skips(|at| at.called_function().is_some_and(is_barrier), |at| at.called_function().is_some_and(is_barrier))
        || skips(names_all_lanes, |at| lanes::is_same_in_warp(at) || is_sync_point(at))
}
