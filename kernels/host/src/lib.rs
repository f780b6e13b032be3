//! Launch Rust kernels through CUDA, Vulkan or OpenCL. The drivers are loaded at run time, so a program starts on a
//! machine that has none.
//!
//! ```no_run
//! # use kernels_device::prelude::*;
//! # #[kernel] fn add(_: &[f32], _: &[f32], _: Output<f32>) {}
//! # let kernels = unsafe { kernels_host::Kernels::from_bytes(&[]) };
//! use kernels_host::{Device, Grid};
//!
//! let device = Device::best_for(&kernels)?;
//! let module = device.module(kernels)?;
//! let (a, b) = (device.buffer(&[1.0, 2.0])?, device.buffer(&[10.0, 20.0])?);
//! let mut sums = device.filled(0.0, 2)?;
//! module.launch(add, Grid::covering(2, 64), (&a, &b, &mut sums))?;
//! assert_eq!(sums.to_vec()?, [11.0, 22.0]);
//! # Ok::<(), kernels_host::Error>(())
//! ```

#![deny(clippy::undocumented_unsafe_blocks)]

#[cfg(not(all(target_pointer_width = "64", target_endian = "little")))]
compile_error!("kernels share their layout with the host, which must be 64-bit and little-endian");

mod apis;
mod arguments;
mod buffers;
#[doc(hidden)]
pub mod bundle;
#[doc(hidden)]
pub mod choice;
mod device;
mod error;
mod grid;
mod kernels;
mod lookup;
mod module;
mod queue;
mod report;
mod schedule;
mod spirv;
mod support;

pub use arguments::{Argument, Arguments, SharedLen};
pub use buffers::{Buffer, InputRows, Rows, View, ViewMut};
pub use device::{Api, Device, DeviceInfo, devices};
pub use error::{Error, Panic, Result};
pub use grid::{Grid, Size};
pub use kernels::Kernels;
pub use module::Module;
pub use queue::{Event, Queue};
