//! Outputs with a tile, `W` wide and `H` high, for each thread or block. The host passes `buffer.rows(width)`.

use super::plane::{Plane, sizes};
use crate::{block, grid};

/// So that no position overflows.
const fn check_size(width: usize, height: usize) {
    assert!(matches!(width, 1..=65_536) && matches!(height, 1..=65_536), "a tile's sides are from 1 to 65,536");
}

/// A tile for each x and y of the grid's threads.
#[repr(C)]
pub struct ThreadTiles<T, const W: usize, const H: usize>(Plane<T>);

impl<T, const W: usize, const H: usize> ThreadTiles<T, W, H> {
    sizes!();

    /// The element in column `x` and row `y` of this thread's tile, if it is in the tile and the buffer, and the
    /// thread's z is 0.
    #[inline(always)]
    pub fn own(&mut self, x: usize, y: usize) -> Option<&mut T> {
        const { check_size(W, H) }
        let at = grid::thread();
        if (x >= W) | (y >= H) | (at.z != 0) {
            return None;
        }
        // SAFETY: no other thread has this tile.
        self.0.element(at.x * W + x, at.y * H + y).map(|mut element| unsafe { element.as_mut() })
    }
}

/// A tile for each x and y of the grid's blocks.
#[repr(C)]
pub struct BlockTiles<T, const W: usize, const H: usize>(Plane<T>);

impl<T, const W: usize, const H: usize> BlockTiles<T, W, H> {
    sizes!();

    /// This thread's share of its block's tile, as far as that is in the buffer. Each element comes with its column and
    /// row in the tile. The block's threads take turns along the rows, and a block whose z is not 0 has no tile.
    #[inline(always)]
    pub fn own(&mut self) -> impl Iterator<Item = (usize, usize, &mut T)> {
        const { check_size(W, H) }
        let (at, threads) = (grid::block(), block::size().count());
        let turns = if at.z == 0 { (W * H).div_ceil(threads) } else { 0 };
        let indices = (0..turns).map(move |turn| turn * threads + block::thread_index()).filter(|index| *index < W * H);
        indices.filter_map(move |index| {
            let (x, y) = (index % W, index / W);
            // SAFETY: no other block has this tile, and each index comes once, in one thread.
            self.0.element(at.x * W + x, at.y * H + y).map(|mut element| (x, y, unsafe { element.as_mut() }))
        })
    }
}
