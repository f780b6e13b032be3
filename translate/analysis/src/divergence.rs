//! Which values differ between the threads of a block, and which code only some of them therefore run.

use llvm::{Block, Function, Opcode, Value};
use petgraph::{algo::dominators, graph::DiGraph};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::walks::{closure, reverse_post_order};

/// The instructions that compute from those that `is_seed` picks, short of those that `is_uniform` picks.
///
/// It follows arithmetic and addresses, but not stores, so it misses some.
pub fn varying_values<'c>(
    function: Function<'c>,
    is_seed: impl Fn(Value<'c>) -> bool,
    is_uniform: impl Fn(Value<'c>) -> bool,
) -> FxHashSet<Value<'c>> {
    let seeds = function.instructions().filter(|at| is_seed(*at)).collect();
    closure(seeds, |value| value.users().filter(|user| !is_uniform(*user)))
}

/// The blocks between a branch that is among `varying` and its post-dominator. Paths that never return do not count.
pub fn control_dependents<'c>(function: Function<'c>, varying: &FxHashSet<Value<'c>>) -> FxHashSet<Block<'c>> {
    let returns: Vec<_> =
        function.blocks().filter(|block| block.terminator().is_some_and(|end| end.is(Opcode::Ret))).collect();
    let mut dependents = FxHashSet::default();
    if returns.is_empty() || varying.is_empty() {
        return dependents;
    }
    let live = closure(returns.clone(), Block::predecessors);
    let blocks: Vec<_> = reverse_post_order(function).filter(|block| live.contains(block)).collect();
    let onward = |block: Block<'c>| block.successors().filter(|to| live.contains(to));

    // The last node stands for the function's end.
    let (number, end): (FxHashMap<_, u32>, _) = (blocks.iter().copied().zip(0..).collect(), blocks.len() as u32);
    let number = &number;
    let backwards = blocks.iter().flat_map(|from| onward(*from).map(move |to| (number[&to], number[from])));
    let ends = returns.iter().filter_map(|block| Some((end, *number.get(block)?)));
    let joins = dominators::simple_fast(&DiGraph::<(), ()>::from_edges(backwards.chain(ends)), end.into());

    for &block in &blocks {
        if !dependents.contains(&block) && block.terminator().is_some_and(|branch| varying.contains(&branch)) {
            let join = joins.immediate_dominator(number[&block].into()).and_then(|node| blocks.get(node.index()));
            let before_join = |block| onward(block).filter(move |to| Some(to) != join);
            dependents.extend(closure(before_join(block).collect(), before_join));
        }
    }
    dependents
}
