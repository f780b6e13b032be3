//! The blocks of one function, the edges between them, and the order in which they are read.
//!
//! A block is read after one that branches to it, and so after its dominators, even if the module has them in another
//! order. Blocks that nothing reaches come last.

use std::{cmp::Reverse, collections::BinaryHeap};

use llvm::Block;

/// One `OpLabel` and its LLVM block. Blocks are never split, so phis can name them.
#[derive(Clone, Copy)]
pub struct Labelled<'m, 'c> {
    pub llvm: Block<'c>,
    pub label: spv::Instruction<'m>,
}

struct Node<'m, 'c> {
    block: Labelled<'m, 'c>,
    predecessors: Vec<usize>,
    is_reached: bool,
}

/// A block is known by its index, which follows the module's order.
#[derive(Default)]
pub struct Blocks<'m, 'c> {
    nodes: Vec<Node<'m, 'c>>,
    current: usize,
    /// The blocks that are reached and not yet read, first in the module first.
    waiting: BinaryHeap<Reverse<usize>>,
    /// All blocks before this one are reached.
    next_root: usize,
}

impl<'m, 'c> Blocks<'m, 'c> {
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// Gives the block's index.
    pub fn add(&mut self, block: Labelled<'m, 'c>) -> usize {
        self.nodes.push(Node { block, predecessors: Vec::new(), is_reached: false });
        self.nodes.len() - 1
    }

    pub fn get(&self, index: usize) -> Labelled<'m, 'c> {
        self.nodes[index].block
    }

    pub fn current(&self) -> usize {
        self.current
    }

    /// One block for each edge into this one.
    pub fn predecessors(&self, index: usize) -> &[usize] {
        &self.nodes[index].predecessors
    }

    /// Makes the next block to read the current one.
    pub fn advance(&mut self) -> Option<Labelled<'m, 'c>> {
        while self.waiting.is_empty() && self.next_root < self.nodes.len() {
            self.reach(self.next_root);
            self.next_root += 1;
        }
        Reverse(self.current) = self.waiting.pop()?;
        Some(self.get(self.current))
    }

    /// Records an edge from the current block.
    pub fn add_edge(&mut self, target: usize) -> Block<'c> {
        self.reach(target);
        self.nodes[target].predecessors.push(self.current);
        self.get(target).llvm
    }

    fn reach(&mut self, index: usize) {
        if !std::mem::replace(&mut self.nodes[index].is_reached, true) {
            self.waiting.push(Reverse(index));
        }
    }
}
