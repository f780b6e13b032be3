//! What a module shares with its environment: entry points, their arguments, and constructors.

mod block_size;
mod constructors;
mod entry_points;
mod exports;
mod imports;
mod kernel_arguments;

pub use block_size::fixed_block_size;
pub use constructors::{construct_on_first_use, kernels_with_mode};
pub use entry_points::separate_entry_points;
pub use exports::{is_the_hosts, keep_only};
pub use imports::warn_of_imports;
pub use kernel_arguments::{passed_by_value, wrap_kernel_values};
