//! OpenCL, through opencl3.

mod context;
mod device;
mod features;
mod program;
mod thread_stacks;
mod unlisted;

use opencl3::error_codes::ClError;

pub use context::Context;
pub use device::{Device, Identity, Properties, devices};
pub use features::{Feature, Order, Scope};
pub use program::{Attributes, Function, Program};
pub use thread_stacks::with_large_stacks;
pub use unlisted::devices_of_library;

use crate::Error;

impl From<ClError> for Error {
    fn from(error: ClError) -> Self {
        Self::OpenCl { name: error.to_string() }
    }
}
