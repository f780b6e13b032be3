//! An order in which each block comes after its dominators.

use llvm::{Block, Function};
use rustc_hash::FxHashSet;

/// The reachable blocks, each after its dominators; `None` if that is how the function stands.
///
/// A block waits until one of its predecessors has a place. That gives a path to it through earlier blocks only, and
/// every dominator lies on that path.
pub fn better_block_order(function: Function<'_>) -> Option<Vec<Block<'_>>> {
    let entry = function.entry()?;
    entry.next()?;
    let mut reached = FxHashSet::from_iter([entry]);
    let mut waiting = FxHashSet::default();
    let (mut order, mut ready, mut any_waited) = (Vec::new(), Vec::new(), false);
    for block in function.blocks() {
        if reached.contains(&block) {
            ready.push(block);
        } else {
            waiting.insert(block);
            any_waited = true;
        }
        while let Some(block) = ready.pop() {
            order.push(block);
            ready.extend(block.successors().rev().filter(|next| reached.insert(*next) && waiting.remove(next)));
        }
    }
    (any_waited && !function.blocks_follow_dominators()).then_some(order)
}
