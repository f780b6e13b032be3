//! Read-only analyses of LLVM modules.

mod address_spaces;
mod block_order;
mod cycles;

pub use address_spaces::{AddressSpaces, origins};
pub use block_order::better_block_order;
pub use cycles::{cycles, is_closed, recursive_groups, spins, with_callers};
pub use intrinsics::space;

mod pointee;

pub use pointee::{Pointees, Shape, is_builtin};
