//! Outputs with an element for each thread, warp or block.

use core::ptr;

use super::{
    Strided,
    plane::{Plane, sizes},
};
use crate::{block, grid};

/// A buffer with an element for each thread of the grid, counted along x first. The host passes `&mut buffer`.
#[repr(C)]
pub struct Output<T> {
    start: *mut T,
    len: usize,
}

impl<T> Output<T> {
    /// This thread's element, if the buffer is that long.
    #[inline(always)]
    pub fn own(&mut self) -> Option<&mut T> {
        // SAFETY: no other thread has this number.
        unsafe { self.element(grid::thread_index()) }
    }

    /// This thread's share of a buffer that may be longer than the grid, with their indices: its own element, and from
    /// there in steps of the grid's size.
    #[inline(always)]
    pub fn strided(&mut self) -> Strided<'_, T> {
        let all = ptr::slice_from_raw_parts_mut(self.start, self.len);
        // SAFETY: no other thread has this number.
        unsafe { Strided::new(all, grid::thread_index(), grid::size().count()) }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The first element, for any other pattern of writes. Keeping the threads apart is then up to you.
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.start
    }

    /// # Safety
    /// No other thread asks for this index.
    #[inline(always)]
    unsafe fn element(&mut self, index: usize) -> Option<&mut T> {
        // SAFETY: the index is in bounds, and the host lends the buffer to this parameter alone.
        if index < self.len { Some(unsafe { &mut *self.start.add(index) }) } else { None }
    }
}

/// A buffer of rows, with an element for each x and y of the grid. The host passes `buffer.rows(width)`.
#[repr(C)]
pub struct Output2d<T>(Plane<T>);

impl<T> Output2d<T> {
    sizes!();

    /// This thread's element, if it is within the width and the height, and its z is 0.
    #[inline(always)]
    pub fn own(&mut self) -> Option<&mut T> {
        let at = grid::thread();
        // SAFETY: no other thread has this position.
        if at.z == 0 { self.0.element(at.x, at.y).map(|mut element| unsafe { element.as_mut() }) } else { None }
    }
}

/// A buffer with an element for each block of the grid, counted along x first. The host passes `&mut buffer`.
#[repr(C)]
pub struct BlockOutput<T>(Output<T>);

impl<T> BlockOutput<T> {
    /// This block's element, if this is the block's first thread and the buffer is that long.
    #[inline(always)]
    pub fn own(&mut self) -> Option<&mut T> {
        let at = block::thread();
        // SAFETY: a block has one first thread.
        if at.x | at.y | at.z == 0 { unsafe { self.0.element(grid::block_index()) } } else { None }
    }
}

/// A buffer with an element for each warp of the grid, by [`grid::warp_index`]. The host passes `&mut buffer`.
#[repr(C)]
pub struct WarpOutput<T>(Output<T>);

impl<T> WarpOutput<T> {
    /// This warp's element, if this is the warp's first thread and the buffer is that long.
    #[inline(always)]
    pub fn own(&mut self) -> Option<&mut T> {
        let is_first = block::thread_index().is_multiple_of(crate::warp::SIZE);
        // SAFETY: a warp has one first thread.
        if is_first { unsafe { self.0.element(grid::warp_index()) } } else { None }
    }
}
