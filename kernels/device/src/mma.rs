//! Products of 16 × 16 matrices, by a whole warp: on tensor cores through CUDA, as cooperative matrices on a Vulkan
//! device that has them, and in plain code elsewhere.
//!
//! The factors are `f16`s in shared memory, and the sum is in `f32`. Hardware may add in any order, and may truncate.
//!
//! The hardware is used only if the compiler can see that the whole block reaches each call, and that a warp's threads
//! name the same tiles. Otherwise the build warns, and every form has the plain code.

use crate::{Plain, Shared, block, f16, runtime, warp};

/// The rows and the columns of a [`Tile`] and a [`Sum`].
pub const SIDE: usize = 16;
const PER_LANE: usize = SIDE * SIDE / warp::SIZE;

/// A matrix within a shared array, row after row.
#[derive(Clone, Copy)]
pub struct Tile<T> {
    first: *mut T,
    stride: u32,
}

impl<T: Plain> Tile<T> {
    /// The tile whose first element is at `start`, and each of whose rows is `stride` elements after the last.
    ///
    /// Panics unless it is within the array, `start` is a multiple of 32 bytes, and `stride` of 16 bytes.
    #[inline(always)]
    #[track_caller]
    pub fn new(array: Shared<T>, start: usize, stride: usize) -> Self {
        let is_small = (start < array.len()) & (SIDE..array.len()).contains(&stride);
        assert!(is_small && start + (SIDE - 1) * stride + SIDE <= array.len(), "the tile leaves its array");
        let is_aligned = (start * size_of::<T>()).is_multiple_of(32) & (stride * size_of::<T>()).is_multiple_of(16);
        assert!(is_aligned, "a tile starts at a multiple of 32 bytes, and its stride is a multiple of 16 bytes");
        // SAFETY: the element is in the array.
        Self { first: unsafe { array.as_mut_ptr().add(start) }, stride: stride as u32 }
    }

    /// Both are below [`SIDE`].
    #[inline(always)]
    fn element(self, row: usize, column: usize) -> *mut u8 {
        // SAFETY: the tile is within its array.
        unsafe { self.first.add(row * self.stride as usize + column).cast() }
    }
}

/// A matrix that is spread over the threads of a warp, in an order that depends on the device.
#[derive(Clone, Copy)]
pub struct Sum([f32; PER_LANE]);

/// In plain code, the row of this lane's elements and the first of their columns.
#[inline(always)]
fn own_place() -> (usize, usize) {
    assert!(block::size().x.is_multiple_of(warp::SIZE), "`mma` needs a block whose x size is a multiple of 32");
    (warp::lane() / 2, warp::lane() % 2 * PER_LANE)
}

impl Sum {
    pub const ZERO: Self = Self([0.0; PER_LANE]);

    /// Adds `a × b`.
    #[inline(always)]
    pub fn add_product(&mut self, a: Tile<f16>, b: Tile<f16>) {
        if runtime::has_matrices() != 0 {
            // SAFETY: the tiles are aligned and in bounds, and `cargo kernels` has seen that the warp agrees on them.
            return unsafe {
                runtime::matrix_add_product(self.0.as_mut_ptr(), a.first.cast(), a.stride, b.first.cast(), b.stride)
            };
        }
        let (row, first) = own_place();
        // SAFETY: the elements are in the tiles.
        let read = |tile: Tile<f16>, row, column| unsafe { f16::load_parts(tile.element(row, column)) }.to_f32();
        for k in 0..SIDE {
            crate::hint::unroll_by::<1>();
            let factor = read(a, row, k);
            (0..PER_LANE).for_each(|index| self.0[index] += factor * read(b, k, first + index));
        }
    }

    /// Changes every element alike.
    #[inline(always)]
    pub fn map(self, change: impl Fn(f32) -> f32) -> Self {
        Self(self.0.map(change))
    }

    /// Other threads see the result after a [`block::sync`].
    #[inline(always)]
    pub fn store(self, to: Tile<f32>) {
        if runtime::has_matrices() != 0 {
            // SAFETY: as in `add_product`.
            return unsafe { runtime::matrix_store(self.0.as_ptr(), to.first.cast(), to.stride) };
        }
        let (row, first) = own_place();
        // SAFETY: the elements are in the tile.
        (0..PER_LANE).for_each(|index| unsafe { self.0[index].store_parts(to.element(row, first + index)) });
    }
}
