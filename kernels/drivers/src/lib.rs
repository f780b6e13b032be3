//! The project's only calls to CUDA's driver API, to OpenCL and to Vulkan. All are loaded at run time.
//!
//! Each API has a module, in which devices are listed and described and code is loaded, since those differ from one
//! API to the next. The rest is common: a module implements [`Context`], [`Memory`] and [`Kernel`], and its callers
//! use those and [`Buffer`]. The choice of a device and the advice in messages are the callers'.

#![deny(clippy::undocumented_unsafe_blocks)]

mod buffer;
pub mod cuda;
mod error;
mod launch;
pub mod opencl;
mod version;
#[cfg(feature = "vulkan")]
pub mod vulkan;

pub use buffer::{Buffer, Memory};
pub use error::{Error, Result};
pub use launch::{Argument, Kernel, NdRange};
pub use version::Version;

/// An open device, with one queue that runs in order. All that is made from a context keeps it open.
pub trait Context {
    /// Uninitialised memory, for [`Buffer::new`]. The size is not zero.
    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>>;
    /// Waits for the queue, and fails if a kernel did.
    fn finish(&self) -> Result<()>;
}
