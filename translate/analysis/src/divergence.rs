//! Finds barriers and warp operations that only some of a block's threads reach.
//!
//! It follows a thread's position through arithmetic and addresses, but not through stores, so it misses some.
//! What it finds may be harmless with the sizes that the host chooses, and is therefore a warning.

use llvm::{Block, Function, Opcode, Value};
use petgraph::{algo::dominators, graph::DiGraph};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    barriers::calls_meeting,
    walks::{closure, reverse_post_order},
};

/// The instructions that compute from a thread's position in its block.
fn varying(kernel: Function<'_>, is_one_warp: bool) -> FxHashSet<Value<'_>> {
    let is_position = |at: &Value<'_>| {
        let name = at.called_function().and_then(Function::intrinsic_name);
        name.is_some_and(|name| name.starts_with("llvm.nvvm.read.ptx.sreg.tid."))
    };
    // A vote or a sum is the same throughout a warp.
    let passes_on = |at: &Value<'_>| !(is_one_warp && calls_meeting(*at));
    closure(kernel.instructions().filter(is_position).collect(), |value| value.users().filter(passes_on))
}

/// Paths that end in a panic do not count, since `barriers` brings those threads to the meeting.
pub fn has_partial_meeting<'c>(kernel: Function<'c>, is_one_warp: bool) -> bool {
    let meets = |block: &Block<'c>| block.instructions().any(calls_meeting);
    let finishes: Vec<_> =
        kernel.blocks().filter(|block| block.terminator().is_some_and(|end| end.is(Opcode::Ret))).collect();
    if finishes.is_empty() || !kernel.blocks().any(|block| meets(&block)) {
        return false;
    }
    let live = closure(finishes.clone(), Block::predecessors);
    let blocks: Vec<_> = reverse_post_order(kernel).filter(|block| live.contains(block)).collect();
    let onward = |block: Block<'c>| block.successors().filter(|to| live.contains(to));

    // The last node stands for the kernel's end.
    let (number, end): (FxHashMap<_, u32>, _) = (blocks.iter().copied().zip(0..).collect(), blocks.len() as u32);
    let number = &number;
    let backwards = blocks.iter().flat_map(|from| onward(*from).map(move |to| (number[&to], number[from])));
    let ends = finishes.iter().filter_map(|block| Some((end, *number.get(block)?)));
    let joins = dominators::simple_fast(&DiGraph::<(), ()>::from_edges(backwards.chain(ends)), end.into());

    let (varying, mut parted) = (varying(kernel, is_one_warp), FxHashSet::default());
    for &block in &blocks {
        if !parted.contains(&block) && block.terminator().is_some_and(|branch| varying.contains(&branch)) {
            let join = joins.immediate_dominator(number[&block].into()).and_then(|node| blocks.get(node.index()));
            let before_join = |block| onward(block).filter(move |to| Some(to) != join);
            parted.extend(closure(before_join(block).collect(), before_join));
        }
    }
    parted.iter().any(meets)
}
