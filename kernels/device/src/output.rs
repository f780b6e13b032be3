//! Buffers that a kernel writes. Each element has one owner, so no `&mut` is ever aliased.

use crate::{
    Parameter, Plain,
    abi::{Shape, Words},
    block, grid,
};

/// A buffer with an element for each thread of the grid, counted along x first. The host passes `&mut buffer`.
pub struct Output<T> {
    start: *mut T,
    len: usize,
}

impl<T> Output<T> {
    /// This thread's element, if the buffer is that long.
    #[inline(always)]
    pub fn own(&mut self) -> Option<&mut T> {
        // SAFETY: no other thread has this number.
        unsafe { self.element(grid::thread().flatten(grid::size())) }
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
pub struct Output2d<T> {
    start: *mut T,
    width: usize,
    height: usize,
}

impl<T> Output2d<T> {
    /// This thread's element, if it is within the width and the height, and its z is 0.
    #[inline(always)]
    pub fn own(&mut self) -> Option<&mut T> {
        let at = grid::thread();
        let is_inside = (at.x < self.width) & (at.y < self.height) & (at.z == 0);
        // SAFETY: the buffer has this many rows, and no other thread has this position.
        if is_inside { Some(unsafe { &mut *self.start.add(at.y * self.width + at.x) }) } else { None }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }
}

/// A buffer with an element for each block of the grid, counted along x first. The host passes `&mut buffer`.
pub struct BlockOutput<T>(Output<T>);

impl<T> BlockOutput<T> {
    /// This block's element, if this is the block's first thread and the buffer is that long.
    #[inline(always)]
    pub fn own(&mut self) -> Option<&mut T> {
        let at = block::thread();
        // SAFETY: a block has one first thread.
        if at.x | at.y | at.z == 0 { unsafe { self.0.element(grid::block().flatten(grid::blocks())) } } else { None }
    }
}

impl<T: Plain> Parameter for Output<T> {
    const SHAPE: Shape = Shape::of::<T>("output", 1, 1);
    type During<'launch> = Self;

    #[inline(always)]
    unsafe fn read(words: &mut Words, _: &()) -> Self {
        // SAFETY: the caller's promise.
        unsafe { Self { start: words.take(), len: words.take() } }
    }
}

impl<T: Plain> Parameter for Output2d<T> {
    const SHAPE: Shape = Shape::of::<T>("rows", 1, 2);
    type During<'launch> = Self;

    #[inline(always)]
    unsafe fn read(words: &mut Words, _: &()) -> Self {
        // SAFETY: the caller's promise.
        unsafe { Self { start: words.take(), width: words.take(), height: words.take() } }
    }
}

impl<T: Plain> Parameter for BlockOutput<T> {
    const SHAPE: Shape = Shape::of::<T>("blocks", 1, 1);
    type During<'launch> = Self;

    #[inline(always)]
    unsafe fn read(words: &mut Words, _: &()) -> Self {
        // SAFETY: the caller's promise; the words are the same.
        Self(unsafe { Output::<T>::read(words, &()) })
    }
}
