//! Outputs with a row for each thread, warp or block. The host passes `buffer.rows(width)`.

use super::{
    Strided,
    plane::{Plane, sizes},
};
use crate::{block, grid, warp};

/// A row for each thread of the grid, by [`grid::thread_index`].
#[repr(C)]
pub struct ThreadRows<T>(Plane<T>);

impl<T> ThreadRows<T> {
    sizes!();

    /// This thread's row, if the buffer has that many.
    #[inline(always)]
    pub fn own(&mut self) -> Option<&mut [T]> {
        // SAFETY: no other thread has this number.
        self.0.row(grid::thread_index()).map(|mut row| unsafe { row.as_mut() })
    }
}

/// A row for each warp of the grid, by [`grid::warp_index`].
#[repr(C)]
pub struct WarpRows<T>(Plane<T>);

impl<T> WarpRows<T> {
    sizes!();

    /// This thread's share of its warp's row, with their columns: that of its lane, and every 32nd from there. There
    /// are none if the buffer has too few rows.
    #[inline(always)]
    pub fn own(&mut self) -> Strided<'_, T> {
        let lanes = (block::size().count() - block::warp_index() * warp::SIZE).min(warp::SIZE);
        // SAFETY: no other warp has this number, and no other thread of the warp this lane.
        unsafe { share(&self.0, grid::warp_index(), block::thread_index() % warp::SIZE, lanes) }
    }
}

/// A row for each block of the grid, by [`grid::block_index`].
#[repr(C)]
pub struct BlockRows<T>(Plane<T>);

impl<T> BlockRows<T> {
    sizes!();

    /// This thread's share of its block's row, with their columns: [`block::thread_index`], and from there in steps of
    /// the block's size. There are none if the buffer has too few rows.
    #[inline(always)]
    pub fn own(&mut self) -> Strided<'_, T> {
        // SAFETY: no other block has this number, and no other thread of the block this index.
        unsafe { share(&self.0, grid::block_index(), block::thread_index(), block::size().count()) }
    }
}

/// # Safety
/// As for [`Strided::new`].
#[inline(always)]
unsafe fn share<'a, T>(plane: &Plane<T>, row: usize, first: usize, step: usize) -> Strided<'a, T> {
    let row = plane.row(row).unwrap_or(plane.no_row());
    // SAFETY: the caller's promise.
    unsafe { Strided::new(row.as_ptr(), first, step) }
}
