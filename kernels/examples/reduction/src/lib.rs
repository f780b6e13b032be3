//! Each block sums its part of a slice in shared memory. Fewer threads work in each round, but all meet at the barrier.

#![no_std]

use kernels_device::prelude::*;

pub const BLOCK: usize = 256;

#[kernel(block = BLOCK)]
pub fn sum(values: &[u32], mut sums: BlockOutput<u32>) {
    let partial = shared![u32; BLOCK];
    let t = block::thread().x;
    partial.set(t, values.get(grid::thread().x).copied().unwrap_or(0));
    block::sync();

    let mut stride = BLOCK / 2;
    while stride > 0 {
        if t < stride {
            partial.set(t, partial.get(t) + partial.get(t + stride));
        }
        block::sync();
        stride /= 2;
    }
    if let Some(sum) = sums.own() {
        *sum = partial.get(0);
    }
}
