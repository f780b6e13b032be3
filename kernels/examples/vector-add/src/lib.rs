//! The kernels. This library is compiled both for the device and for the host.

#![no_std]

use kernels_device::prelude::*;

#[kernel]
pub fn add(a: &[f32], b: &[f32], mut sums: Output<f32>) {
    let i = grid::thread().x;
    if let Some(sum) = sums.own() {
        *sum = a[i] + b[i];
    }
}
