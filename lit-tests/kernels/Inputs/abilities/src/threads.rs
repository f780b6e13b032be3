//! Warps and barriers that only some threads reach.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use kernels_device::{atomic::AtomicF32, prelude::*, warp::Lanes};

#[kernel(block = 128)]
pub fn first_warp(values: &[f32], mut sums: BlockOutput<f32>) {
    let (parts, t) = (shared![f32; 4], block::thread().x);
    let sum = warp::sum(values[grid::thread().x]);
    if warp::lane() == 0 {
        parts.set(t / 32, sum);
    }
    block::sync();
    if t < 32 {
        let sum = warp::sum(if t < 4 { parts.get(t) } else { 0.0 });
        sums.own().into_iter().for_each(|own| *own = sum);
    }
}

#[kernel(block = 128)]
pub fn warp_per_row(values: Input2d<f32>, sums: &[AtomicF32]) {
    let Some(row) = values.row(grid::thread().x / 32) else { return };
    let sum = warp::sum(warp::indices(row.len()).map(|column| row[column]).sum::<f32>());
    if warp::lane() == 0 {
        sums[grid::warp_index()].fetch_add(sum, Relaxed);
    }
}

/// The lanes past the buffer's end have returned.
#[kernel(block = 64)]
pub fn tail(mut values: Output<u32>) {
    if let Some(value) = values.own() {
        *value = warp::sum(*value);
    }
}

#[kernel(block = 32)]
pub fn masked(mut out: Output<[u32; 4]>) {
    let lane = warp::lane() as u32;
    let side = Lanes::ALL.partition(lane % 3 == 0);
    let sum = if lane % 3 == 0 { side.sum(lane) } else { side.reduce(lane, u32::max) };
    let peers = warp::match_any(u64::from(lane / 5) << 40);
    // SAFETY: the mask is a constant.
    let low = unsafe { Lanes::from_mask(0xff) }.map_or(0, |lanes| lanes.shuffle(lane * 10, 7));
    let low = low + 1000 * Lanes::group::<4>().sum(lane);
    out.own().into_iter().for_each(|out| *out = [sum, peers.mask(), peers.rank() as u32, low]);
}

/// Threads past `count` return before the barrier.
#[kernel(block = 64)]
pub fn early_return(count: usize, mut out: Output<u32>) {
    let (cells, t) = (shared![u32; 64], block::thread().x);
    if t >= count {
        return;
    }
    cells.set(t, t as u32);
    block::sync();
    out.own().into_iter().for_each(|out| *out = cells.get(count - 1 - t));
}

/// The others must not wait for ever for a flag that the first thread never sets.
#[kernel(block = 64)]
pub fn until_flag(limits: &[u32], mut out: Output<u32>) {
    let (flag, mut rounds) = (shared![bool; 1], 0);
    loop {
        if block::thread().x == 0 {
            flag.set(0, limits[rounds] == 0);
        }
        block::sync();
        let is_over = flag.get(0);
        block::sync();
        rounds += 1;
        if is_over {
            break;
        }
    }
    out.own().into_iter().for_each(|out| *out = rounds as u32);
}

#[kernel(block = 64)]
pub fn halvings(mut values: Output<u32>) {
    let (mut value, mut rounds) = (values.own().map_or(0, |value| *value), 0);
    while block::any(value > 1) {
        (value, rounds) = (value / 2, rounds + 1);
    }
    values.own().into_iter().for_each(|out| *out = rounds);
}

/// It runs in rounds, and resumes in the middle of its loop.
#[kernel]
pub fn compact(values: &[u32], count: &[AtomicU32], out: Scatter<u32>) {
    for i in grid::indices(values.len()) {
        if values[i] % 3 == 0 {
            let lanes = Lanes::active();
            let first = if lanes.rank() == 0 { count[0].fetch_add(lanes.count() as u32, Relaxed) } else { 0 };
            out.set(lanes.shuffle(first, lanes.first()) as usize + lanes.rank(), values[i]);
        }
    }
}

/// Each warp's largest value, where it is, and the sum of the block's.
#[kernel(block = 64)]
pub fn largest(values: &[f32], mut out: WarpOutput<(f32, Option<u8>, f32)>) {
    let (total, t) = (shared![f32; 1], block::thread().x);
    total.set(0, 0.0);
    block::sync();
    total.fetch_add(0, values[t], Relaxed);
    block::sync();
    let (value, at) = warp::reduce((values[t], Some(t as u8)), |a, b| if a > b { a } else { b });
    if let Some(out) = out.own() {
        *out = (value, at, total.get(0));
    }
}

/// The whole block may return before the sum, and only one thread writes after it.
#[kernel(block = 64)]
pub fn guarded(is_on: bool, values: &[f32], mut out: BlockOutput<f32>) {
    if !is_on {
        return;
    }
    let sum = warp::sum(values[block::thread().x]);
    if let Some(out) = out.own() {
        *out = sum;
    }
}
