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

use core::marker::PhantomData;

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
pub struct Kernel<P>(&'static str, PhantomData<fn(P)>);

impl<P> Kernel<P> {
    #[doc(hidden)]
    pub const fn named(name: &'static str) -> Self {
        Self(name, PhantomData)
    }

    /// The name of the entry point in SPIR-V and PTX.
    pub const fn name(&self) -> &'static str {
        self.0
    }
}

impl<P> Clone for Kernel<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for Kernel<P> {}
