//! Walks over blocks, uses and calls.

use std::hash::Hash;

use llvm::{Block, Function, Value};
use petgraph::{
    graph::DiGraph,
    visit::{DfsPostOrder, Walker},
};
use rustc_hash::{FxHashMap, FxHashSet};

/// `seeds` and all that `next` leads to.
pub fn closure<T: Copy + Eq + Hash, I: Iterator<Item = T>>(seeds: Vec<T>, next: impl Fn(T) -> I) -> FxHashSet<T> {
    let (mut seen, mut pending): (FxHashSet<_>, _) = (seeds.iter().copied().collect(), seeds);
    while let Some(item) = pending.pop() {
        pending.extend(next(item).filter(|item| seen.insert(*item)));
    }
    seen
}

pub fn reverse_post_order(function: Function<'_>) -> impl Iterator<Item = Block<'_>> {
    let blocks: Vec<_> = function.blocks().collect();
    let number: FxHashMap<_, u32> = blocks.iter().copied().zip(0..).collect();
    let edges = blocks.iter().flat_map(|from| from.successors().map(|to| (number[from], number[&to])));
    let graph = DiGraph::<(), ()>::from_edges(edges);
    let order: Vec<_> = DfsPostOrder::new(&graph, 0.into()).iter(&graph).collect();
    order.into_iter().rev().map(move |node| blocks[node.index()])
}

/// `seeds`, and the constants and functions that reach them.
pub fn with_users(seeds: Vec<Value<'_>>) -> FxHashSet<Value<'_>> {
    closure(seeds, |value| value.users().map(|user| user.parent_function().map_or(user, |at| *at)))
}
