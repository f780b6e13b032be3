//! What stands outside function bodies.

mod annotations;
mod constants;
mod decorations;
mod entry_points;
mod functions;
mod parameters;
mod pipe_storage;
mod source;
mod types;
mod variables;

pub use constants::{Constants, literal};
pub use decorations::Stated;
pub use entry_points::Mode;
pub use functions::{Functions, Header};
pub use types::Types;
