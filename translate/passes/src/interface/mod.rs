//! What a module shares with its environment: entry points, their arguments, and builtin variables.

mod builtin_variables;
mod constructors;
mod entry_points;
mod kernel_arguments;

pub use builtin_variables::read_builtin_variables;
pub use constructors::construct_on_first_use;
pub use entry_points::separate_entry_points;
pub(crate) use kernel_arguments::place_kernel_arguments;
pub use kernel_arguments::wrap_kernel_values;
