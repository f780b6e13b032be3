//! Launch Rust kernels on NVIDIA GPUs through CUDA, and on other devices through OpenCL. Both drivers are loaded at
//! run time, so a program starts on a machine that has neither.
//!
//! ```no_run
//! # use kernels_device::prelude::*;
//! # #[kernel] fn add(_: &[f32], _: &[f32], _: Output<f32>) {}
//! # let bundle = &[];
//! use kernels_host::{Device, Grid};
//!
//! let device = Device::best_for(bundle)?;
//! let module = device.load(bundle)?;
//! let (a, b) = (device.buffer(&[1.0, 2.0])?, device.buffer(&[10.0, 20.0])?);
//! let mut sums = device.buffer(&[0.0; 2])?;
//! module.launch(add, Grid::covering(2, 64), (&a, &b, &mut sums))?;
//! assert_eq!(sums.to_vec()?, [11.0, 22.0]);
//! # Ok::<(), kernels_host::Error>(())
//! ```

#![deny(clippy::undocumented_unsafe_blocks)]

#[cfg(not(all(target_pointer_width = "64", target_endian = "little")))]
compile_error!("kernels share their layout with the host, which must be 64-bit and little-endian");

mod apis;
mod arguments;
mod buffer;
#[doc(hidden)]
pub mod bundle;
#[doc(hidden)]
pub mod choice;
mod device;
mod error;
mod grid;
mod module;
mod spirv;
mod support;

pub use arguments::{Argument, Arguments, SharedLen};
pub use buffer::{Buffer, Rows};
pub use device::{Api, Device, DeviceInfo, devices};
pub use error::{Error, Panic, Result};
pub use grid::{Grid, Size};
pub use module::Module;

/// The kernels that `kernels_build` or `cargo kernels run` compiled for this package, for [`Device::best_for`] and
/// [`Device::load`].
#[macro_export]
macro_rules! bundle {
    () => {
        ::core::include_bytes!(::core::env!(
            "KERNELS_BUNDLE",
            "no kernels were compiled: use `cargo kernels run`, or call `kernels_build::build()` in build.rs"
        ))
    };
}
