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
mod buffers;
mod constant;
mod float;
pub mod hint;
#[cfg(feature = "half")]
pub mod mma;
pub mod packed;
mod plain;
#[doc(hidden)]
pub mod report;
mod runtime;
mod shared;
pub mod target;
mod threads;
pub mod warp;

pub use abi::{Parameter, Parameters};
pub use buffers::{
    BlockOutput, BlockRows, BlockTiles, Input2d, Output, Output2d, Scatter, Strided, ThreadRows, ThreadTiles,
    WarpOutput, WarpRows,
};
pub use float::{Float, Real};
#[cfg(feature = "half")]
pub use half::{bf16, f16};
pub use kernels_macros::{Plain, Print, kernel};
pub use plain::{Number, Plain, Pod};
pub use report::Print;
pub use shared::Shared;
pub use threads::{Xyz, block, grid};

/// What most kernels use.
pub mod prelude {
    pub use crate::{
        BlockOutput, BlockRows, BlockTiles, Float, Input2d, Output, Output2d, Plain, Scatter, Shared, ThreadRows,
        ThreadTiles, WarpOutput, WarpRows, Xyz,
        atomic::{AtomicExt, Scope},
        block, grid, instances, kernel, shared, warp,
    };
}

/// What `#[kernel]` turns a function's name into. `P` is the tuple of its parameters' types.
// It is a function, since a constant would capture every variable of its name. The argument gives `P` its lifetimes.
pub type Kernel<P> = fn(&'static ()) -> abi::Name<P>;

/// Not exported, so that traits which need it can gain methods.
mod sealed {
    pub trait Sealed {}
}
