//! Read-only analyses of LLVM modules.

mod address_spaces;
mod block_order;
mod cycles;
mod divergence;
mod pointee;
mod walks;

pub use address_spaces::{AddressSpaces, origins};
pub use block_order::better_block_order;
pub use cycles::{cycles, is_closed, recursive_groups, spins, with_callers};
pub use divergence::{control_dependents, varying_values};
pub use pointee::{Pointees, Shape, is_builtin};
pub use walks::{closure, reverse_post_order, with_users};
