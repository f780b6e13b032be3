//! The project's only calls to CUDA's driver API, to OpenCL and to Vulkan. All are loaded at run time.
//!
//! Each API has a module, in which devices are listed and described and code is loaded, since those differ from one
//! API to the next. The rest is common: a module implements [`Context`], [`Memory`] and [`Kernel`], and its callers
//! use those and [`Buffer`]. The choice of a device and the advice in messages are the callers'.

#![deny(clippy::undocumented_unsafe_blocks)]

mod buffer;
mod context;
pub mod cuda;
mod error;
mod launch;
pub mod opencl;
mod version;
#[cfg(feature = "vulkan")]
pub mod vulkan;

pub use buffer::{Buffer, Memory, Place};
pub use context::{Context, Event};
pub use error::{Error, Result};
pub use launch::{Argument, Kernel, NdRange};
pub use version::Version;
