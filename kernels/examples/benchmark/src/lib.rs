//! The kernels of four examples, as they stand, and three more. kernels.c and kernels.comp have the same in C and GLSL.

#![no_std]

use core::sync::atomic::Ordering::Relaxed;

pub use heat::step;
pub use histogram::count;
use kernels_device::{atomic::AtomicF32, hint, prelude::*};
pub use matmul::{TILE, multiply};
pub use reduction::{BLOCK, sum};

#[kernel(block = BLOCK, contract)]
pub fn saxpy(a: f32, x: &[f32], mut y: Output<f32>) {
    if let Some(y) = y.own() {
        *y += a * x[grid::thread().x];
    }
}

/// `fast_math` lets the atomic addition flush subnormal numbers, as CUDA's does.
#[kernel(block = BLOCK, fast_math)]
pub fn dot(x: &[f32], y: &[f32], total: &[AtomicF32]) {
    let product = x.get(grid::thread().x).map_or(0.0, |x| x * y[grid::thread().x]);
    let sum = warp::sum(product);
    if warp::lane() == 0 {
        total[0].fetch_add(sum, Relaxed);
    }
}

/// Each thread keeps this many rows and columns of the product in registers.
pub const PATCH: usize = 4;
const WIDE: usize = TILE * PATCH;

#[kernel(block = [TILE, TILE], contract)]
pub fn multiply_patches(a: Input2d<f32>, b: Input2d<f32>, mut product: ThreadTiles<f32, PATCH, PATCH>) {
    let (a_tile, b_tile) = (shared![f32; TILE * WIDE], shared![f32; TILE * WIDE]);
    let (left, top, t) = (grid::block().x * WIDE, grid::block().y * WIDE, block::thread());

    let mut sums = [[0.0; PATCH]; PATCH];
    for start in (0..a.width()).step_by(TILE) {
        for i in 0..PATCH {
            let (row, column) = (t.y + i * TILE, t.x + i * TILE);
            a_tile.set(t.x * WIDE + row, a.get(start + t.x, top + row).copied().unwrap_or(0.0));
            b_tile.set(t.y * WIDE + column, b.get(left + column, start + t.y).copied().unwrap_or(0.0));
        }
        block::sync();
        for k in 0..TILE {
            // As nvcc chooses to.
            hint::unroll_by::<8>();
            for (y, sums) in sums.iter_mut().enumerate() {
                for (x, sum) in sums.iter_mut().enumerate() {
                    *sum += a_tile.get(k * WIDE + t.y * PATCH + y) * b_tile.get(k * WIDE + t.x * PATCH + x);
                }
            }
        }
        block::sync();
    }
    for (y, sums) in sums.iter().enumerate() {
        for (x, sum) in sums.iter().enumerate() {
            if let Some(element) = product.own(x, y) {
                *element = *sum;
            }
        }
    }
}
