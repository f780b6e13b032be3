//! Damages valid SPIR-V modules in ways that the grammar allows, and judges what the translator makes of them.

mod check;
mod draft;
mod mutations;
mod settings;

pub use check::{Outcome, check, check_printers};
pub use draft::Draft;
pub use mutations::mutate;
pub use settings::flags;
