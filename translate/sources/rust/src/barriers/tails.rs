//! Ends each way out of a kernel at a barrier of its own, for PoCL.
//!
//! A *tail* is the code from which no sync point can be reached. If the whole block may return before a sync point, PoCL
//! takes a branch in the tail after that point to be the same for all threads. They then crash, or write one another's
//! results. A closing barrier makes the tail a region like any other.

use std::slice;

use analysis::closure;
use llvm::{Block, Builder, Function, Module, Opcode};
use rustc_hash::FxHashSet;

use super::{
    BARRIER,
    edges::{blocks_beyond, copy_beyond},
    is_sync_point,
    plan::Edge,
    variables::{demote, set_variables_apart},
};
use crate::Api;

/// All threads of a block reach the same sync points, so they all enter a tail by the same edge. If this gives true, it
/// has left variables for `sroa`.
pub fn close<'c>(module: &Module<'c>, kernel: Function<'c>) -> bool {
    let points: Vec<_> = kernel.instructions().filter(|at| is_sync_point(*at)).collect();
    points.iter().rev().filter_map(|point| point.next()).for_each(|next| _ = next.split_block_before());
    let synchronising: FxHashSet<_> =
        closure(points.iter().map(|point| point.block()).collect(), Block::predecessors).into_iter().collect();
    let tail = |edge: &Edge<'c>| blocks_beyond(kernel, slice::from_ref(edge));
    let returns = |block: &Block<'c>| block.terminator().is_some_and(|end| end.is(Opcode::Ret));

    let mut exits = Vec::new();
    for from in kernel.blocks().filter(|block| synchronising.contains(block)) {
        let leaving = from.successors().enumerate().filter(|(_, to)| !synchronising.contains(to));
        exits.extend(leaving.map(|(index, _)| Edge { from, index }).filter(|edge| tail(edge).iter().any(returns)));
    }
    let has_choice = exits.len() > 1;
    exits.retain(|edge| has_choice && tail(edge).iter().any(|block| block.successors().nth(1).is_some()));
    if exits.is_empty() {
        return false;
    }

    // That moves the entry block's branch to a new block.
    let (entry, start) = (kernel.entry(), set_variables_apart(kernel));
    exits.iter_mut().filter(|edge| Some(edge.from) == entry).for_each(|edge| edge.from = start);
    demote(kernel, Api::OpenCl);
    for edge in exits {
        let end = kernel.append_block();
        let builder = Builder::at_end(end);
        builder.intrinsic(BARRIER, &[], &[module.context().const_i32(0)]);
        builder.ret(None);
        for ret in copy_beyond(kernel, &[edge]) {
            Builder::before(ret).branch(end);
            ret.erase();
        }
    }
    true
}
