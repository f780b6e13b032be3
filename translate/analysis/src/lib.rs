//! Read-only analyses of LLVM modules.

mod block_order;

pub use block_order::better_block_order;

mod pointee;

pub use pointee::{Pointees, Shape};
