//! The errors and options that every stage shares.

mod error;
mod extensions;
mod options;
mod version;

pub use error::{Error, ErrorKind, Location, Result};
pub use extensions::Extensions;
pub use options::{BuiltinFormat, CarryForm, FpContract, Options, SpecConstant, TargetEnv};
pub use version::Version;
