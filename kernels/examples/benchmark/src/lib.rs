//! The kernels of two examples, as they stand.

#![no_std]

pub use matmul::{TILE, multiply};
pub use reduction::{BLOCK, sum};
