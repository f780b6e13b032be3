//! The errors, options and descriptions of targets that every stage shares.

#![deny(missing_docs)]

mod containment;
mod description;
mod device;
mod error;
mod extensions;
mod linking;
mod options;
mod version;
mod warnings;

pub use containment::Containment;
pub use description::{Description, Faults, Features, Need};
pub use device::{Device, DeviceFeature, Target};
pub use error::{Culprit, Error, ErrorKind, Location, Result};
pub use extensions::Extensions;
pub use linking::{Keep, Linking};
pub use options::{BuiltinFormat, CarryForm, DebugSet, FpContract, Options, SpecConstant, TargetEnv};
pub use version::Version;
pub use warnings::Warnings;
