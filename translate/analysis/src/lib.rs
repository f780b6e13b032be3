//! Read-only analyses of LLVM modules.

mod address_spaces;
mod block_order;
mod cycles;
mod divergence;
mod loop_nest;
mod pointee;
mod regions;
mod uniformity;
mod walks;

pub use address_spaces::{AddressSpaces, origins};
pub use block_order::better_block_order;
pub use cycles::{callers_first, cycles, is_closed, recursive_groups, spins, with_callers};
pub use divergence::{control_dependents, varying_values};
pub use loop_nest::{DEEPEST_LOOP, Loop, LoopNest, Member};
pub use pointee::{Pointees, Shape, is_builtin};
pub use regions::{Region, Regions};
pub use uniformity::{Uniformity, Variation};
pub use walks::{closure, reverse_post_order, with_users};
