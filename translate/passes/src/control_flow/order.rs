//! SPIR-V wants each block after its dominators. LLVM does not, and lets unreachable code refer to itself.

use llvm::{Block, Function};
use rustc_hash::FxHashSet;

pub fn order_function(function: Function<'_>) {
    let Some(order) = analysis::better_block_order(function) else { return };
    let live: FxHashSet<_> = order.iter().copied().collect();
    let dead: Vec<_> = function.blocks().filter(|block| !live.contains(block)).collect();
    if !dead.is_empty() {
        for phi in order.iter().flat_map(|block| block.phis()) {
            for index in (0..phi.operand_count()).rev().filter(|index| !live.contains(&phi.incoming_block(*index))) {
                phi.remove_incoming(index);
            }
        }
        Block::erase_all(&dead);
    }
    order.windows(2).for_each(|pair| pair[1].move_after(pair[0]));
}
