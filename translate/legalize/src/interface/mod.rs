//! What a module shares with its environment: entry points and builtin variables.

mod builtin_variables;
mod entry_points;

pub use builtin_variables::read_builtin_variables;
pub use entry_points::separate_entry_points;
