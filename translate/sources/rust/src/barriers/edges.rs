//! The code that lies beyond some edges of the control-flow graph.

use analysis::closure;
use llvm::{Block, Function, Opcode, Value};
use passes::edit::copy_blocks;

use super::plan::Edge;

fn target<'c>(edge: &Edge<'c>) -> Block<'c> {
    edge.from.successors().nth(edge.index).expect("the edge exists")
}

/// In the kernel's order.
pub fn blocks_beyond<'c>(kernel: Function<'c>, edges: &[Edge<'c>]) -> Vec<Block<'c>> {
    let reached = closure(edges.iter().map(target).collect(), Block::successors);
    kernel.blocks().filter(|block| reached.contains(block)).collect()
}

/// Leads the edges to a copy of all that they reach, and gives the copy's returns. The kernel has been demoted.
pub fn copy_beyond<'c>(kernel: Function<'c>, edges: &[Edge<'c>]) -> Vec<Value<'c>> {
    let originals = blocks_beyond(kernel, edges);
    let copies = copy_blocks(&originals, kernel, []);
    for edge in edges {
        if let Some(branch) = edge.from.terminator() {
            branch.set_successor(edge.index, copies[&target(edge)]);
        }
    }
    originals.iter().filter_map(|block| copies[block].terminator()).filter(|end| end.is(Opcode::Ret)).collect()
}
