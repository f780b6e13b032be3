//! Blocks and edges.

mod edges;
mod order;
mod traps;

use common::Result;
use llvm::Module;
pub use order::order_function;
pub use traps::return_from_traps;
pub(crate) use traps::trap_block;

use crate::Route;

/// Drops unreachable blocks and puts the others after their dominators.
pub fn order_blocks(module: &Module<'_>, _: &Route) -> Result<()> {
    module.definitions().for_each(order_function);
    Ok(())
}

pub fn legalize(module: &Module<'_>, _: &Route) -> Result<()> {
    for function in module.definitions() {
        order_function(function);
        if edges::simplify(function) {
            order_function(function);
        }
    }
    Ok(())
}
