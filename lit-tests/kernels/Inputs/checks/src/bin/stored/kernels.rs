//! The source of Inputs/first-release.kernels and Inputs/kernel-abi-2.kernels. None of the three may change.

use core::sync::atomic::{AtomicU32, Ordering::*, fence};

use kernels_device::prelude::*;

#[kernel]
pub fn divide(a: &[f32], b: &[f32], mut out: Output<[f32; 2]>) {
    let i = grid::thread().x;
    if let Some(out) = out.own() {
        *out = [a[i] / b[i], a[i].sqrt()];
    }
}

#[kernel(block = 64)]
pub fn count(totals: &[AtomicU32]) {
    fence(SeqCst);
    totals[0].fetch_add(1, SeqCst);
}
