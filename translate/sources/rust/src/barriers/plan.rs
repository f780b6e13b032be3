//! Decides where a kernel's threads vote on whether any of them is panicking.
//!
//! A *checkpoint* is a block that starts with a sync point, or with the return of a thread that finishes. Cutting the
//! control-flow graph at each checkpoint leaves *regions*. A thread that fails in a region would next have reached one
//! of the checkpoints that the region leads to, so those checkpoints and failures share one vote.
//!
//! A region may lead to several checkpoints, or pass the header of a loop that has some, where CPU drivers put barriers
//! of their own. Then the whole kernel becomes one loop that runs from checkpoint to checkpoint, with one vote for all.

use std::collections::BTreeMap;

use analysis::{closure, reverse_post_order};
use llvm::{Block, Function, Opcode};
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy)]
pub struct Edge<'c> {
    pub from: Block<'c>,
    /// Its place among that block's successors.
    pub index: usize,
}

#[derive(Default)]
pub struct Vote<'c> {
    pub checkpoints: Vec<Block<'c>>,
    /// The edges on which a thread becomes bound to panic.
    pub failures: Vec<Edge<'c>>,
}

pub enum Plan<'c> {
    /// A vote for each sync point that follows a failure. There may be none.
    Separate(Vec<Vote<'c>>),
    OneLoop(Vote<'c>),
}

/// `stops` are the blocks from which a panicking thread returns.
pub fn plan<'c>(kernel: Function<'c>, checkpoints: Vec<Block<'c>>, stops: Vec<Block<'c>>) -> Plan<'c> {
    let mut graph = Graph::new(kernel, &checkpoints);
    let failures = graph.failures(stops);
    let entered = graph.join_regions(&failures);

    // A region goes by its last checkpoint, which keeps the votes in a fixed order.
    let names: FxHashMap<_, _> = checkpoints.iter().map(|at| (graph.region_before(*at), graph.order[at])).collect();
    let mut votes: BTreeMap<Option<usize>, Vote> = BTreeMap::new();
    for &checkpoint in &checkpoints {
        votes.entry(names.get(&graph.region_before(checkpoint)).copied()).or_default().checkpoints.push(checkpoint);
    }
    for &failure in &failures {
        votes.entry(names.get(&graph.region_after(failure.from)).copied()).or_default().failures.push(failure);
    }
    let syncs = |checkpoint: &Block<'c>| checkpoint.instructions().next().is_some_and(|first| !first.is(Opcode::Ret));
    let votes: Vec<_> =
        votes.into_values().filter(|vote| !vote.failures.is_empty() && vote.checkpoints.iter().any(syncs)).collect();

    let has_choices = votes.iter().any(|vote| vote.checkpoints.len() != 1);
    if has_choices || entered.into_iter().any(|block| graph.heads_loop_with_checkpoint(block)) {
        return Plan::OneLoop(Vote { checkpoints, failures });
    }
    Plan::Separate(votes)
}

/// The *live* blocks, from which a checkpoint can be reached.
struct Graph<'c> {
    /// In reverse post-order.
    blocks: Vec<Block<'c>>,
    /// Each block's place in `blocks`, which is also the node of the region after it.
    order: FxHashMap<Block<'c>, usize>,
    /// For each checkpoint, the node of the region before it. Any other block lies within one region.
    entries: FxHashMap<Block<'c>, usize>,
    regions: UnionFind<usize>,
}

impl<'c> Graph<'c> {
    fn new(kernel: Function<'c>, checkpoints: &[Block<'c>]) -> Self {
        let live = closure(checkpoints.to_vec(), Block::predecessors);
        let blocks: Vec<_> = reverse_post_order(kernel).filter(|block| live.contains(block)).collect();
        let order = blocks.iter().copied().zip(0..).collect();
        let entries = checkpoints.iter().copied().zip(blocks.len()..).collect();
        Self { regions: UnionFind::new(blocks.len() + checkpoints.len()), blocks, order, entries }
    }

    fn is_checkpoint(&self, block: Block<'c>) -> bool {
        self.entries.contains_key(&block)
    }

    fn successors(&self, block: Block<'c>) -> impl Iterator<Item = Block<'c>> {
        block.successors().filter(|to| self.order.contains_key(to))
    }

    fn region_before(&self, block: Block<'c>) -> usize {
        self.regions.find(*self.entries.get(&block).unwrap_or(&self.order[&block]))
    }

    fn region_after(&self, block: Block<'c>) -> usize {
        self.regions.find(self.order[&block])
    }

    fn failures(&self, stops: Vec<Block<'c>>) -> Vec<Edge<'c>> {
        let stopping = closure(stops, Block::predecessors);
        let mut failures = Vec::new();
        for &from in &self.blocks {
            for (index, to) in from.successors().enumerate() {
                if stopping.contains(&to) && !self.order.contains_key(&to) {
                    failures.push(Edge { from, index });
                }
            }
        }
        failures
    }

    /// Joins each failure's block with all that it reaches before a checkpoint. Returns the blocks entered on the way.
    fn join_regions(&mut self, failures: &[Edge<'c>]) -> FxHashSet<Block<'c>> {
        let starts = failures.iter().map(|failure| failure.from).collect();
        let mut entered = FxHashSet::default();
        for from in closure(starts, |block| self.successors(block).filter(|to| !self.is_checkpoint(*to))) {
            for to in self.successors(from).collect::<Vec<_>>() {
                self.regions.union(self.region_after(from), self.region_before(to));
                entered.insert(to);
            }
        }
        entered
    }

    fn heads_loop_with_checkpoint(&self, header: Block<'c>) -> bool {
        // In reverse post-order, only the edge from a latch leads backwards.
        let latches = header.predecessors().filter(|from| self.order.get(from) >= self.order.get(&header)).collect();
        let body = closure(latches, |block| block.predecessors().filter(move |_| block != header));
        body.iter().any(|block| self.is_checkpoint(*block))
    }
}
