//! Write GPU kernels in stable Rust. `cargo kernels` compiles them, and `kernels_host` launches them.
//!
//! ```
//! use kernels_device::prelude::*;
//!
//! #[kernel]
//! pub fn add(a: &[f32], b: &[f32], mut sums: Output<f32>) {
//!     let i = grid::thread().x;
//!     if let Some(sum) = sums.own() {
//!         *sum = a[i] + b[i];
//!     }
//! }
//! ```
//!
//! A crate of kernels also compiles for the host, which so learns their types. There, whatever needs a device panics.

#![no_std]
#![deny(clippy::undocumented_unsafe_blocks)]

extern crate self as kernels_device;
#[cfg(not(target_arch = "nvptx64"))]
extern crate std;

#[doc(hidden)]
pub mod abi;
pub mod atomic;
mod float;
mod output;
mod plain;
#[doc(hidden)]
pub mod report;
mod runtime;
mod shared;
mod threads;
pub mod warp;

pub use abi::{Parameter, Parameters};
pub use float::Float;
pub use kernels_macros::{Plain, kernel};
pub use output::{BlockOutput, Output, Output2d};
pub use plain::{Number, Plain};
pub use shared::Shared;
pub use threads::{Xyz, block, grid};

/// What most kernels use.
pub mod prelude {
    pub use crate::{
        BlockOutput, Float, Output, Output2d, Plain, Shared, Xyz,
        atomic::{AtomicExt, Scope},
        block, grid, kernel, shared, warp,
    };
}

/// What `#[kernel]` turns a function's name into. `P` is the tuple of its parameters' types.
// It is a function, since a constant would capture every variable of its name. The argument gives `P` its lifetimes.
pub type Kernel<P> = fn(&'static ()) -> abi::Name<P>;

/// Not exported, so that traits which need it can gain methods.
mod sealed {
    pub trait Sealed {}
}
