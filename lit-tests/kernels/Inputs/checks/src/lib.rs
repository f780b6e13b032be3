//! Kernels for each feature. main.rs launches them.

#![no_std]

pub mod features;
pub mod panics;
pub mod pointers;
