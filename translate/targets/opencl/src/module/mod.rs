//! What stands outside function bodies.

mod annotations;
mod constants;
mod decorations;
mod entry_points;
mod functions;
mod parameters;
mod pipe_storage;
mod references;
mod source;
mod types;
mod variables;

pub use constants::{Constants, literal};
pub use decorations::Stated;
pub use functions::Functions;
pub use references::References;
pub use types::Types;
pub use variables::VariableCounts;
