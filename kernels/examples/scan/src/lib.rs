//! Running totals. Warps scan with shuffles, a block joins its warps, and a second kernel joins the blocks.

#![no_std]

use kernels_device::prelude::*;

pub const BLOCK: usize = 128;

/// Scans each block's part of `values` in place, and notes its total.
#[kernel(block = BLOCK)]
pub fn scan_blocks(mut values: Output<u32>, mut totals: BlockOutput<u32>) {
    let mut sum = values.own().map_or(0, |value| *value);
    for distance in [1, 2, 4, 8, 16] {
        sum += warp::shuffle_up(sum, distance).unwrap_or(0);
    }

    let warp_totals = shared![u32; BLOCK / warp::SIZE];
    let before = |warps| (0..warps).map(|w| warp_totals.get(w)).sum::<u32>();
    let this_warp = block::thread().x / warp::SIZE;
    if warp::lane() == warp::SIZE - 1 {
        warp_totals.set(this_warp, sum);
    }
    block::sync();

    if let Some(value) = values.own() {
        *value = sum + before(this_warp);
    }
    if let Some(total) = totals.own() {
        *total = before(warp_totals.len());
    }
}

/// Adds to each block the running total of the blocks before it.
#[kernel(block = BLOCK)]
pub fn add_totals(mut values: Output<u32>, totals: &[u32]) {
    if let (Some(value), Some(previous)) = (values.own(), grid::block().x.checked_sub(1)) {
        *value += totals[previous];
    }
}
