//! The errors and options that every stage shares.

#![deny(missing_docs)]

mod error;
mod extensions;
mod options;
mod version;

pub use error::{Culprit, Error, ErrorKind, Location, Result};
pub use extensions::Extensions;
pub use options::{BuiltinFormat, CarryForm, DebugSet, FpContract, Options, SpecConstant, TargetEnv};
pub use version::Version;
