//! A launch is a grid of blocks of threads. OpenCL calls these an NDRange, work-groups and work-items.

use crate::{Plain, Print, runtime, warp};

/// A position or a size in three dimensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Plain, Print)]
pub struct Xyz {
    pub x: usize,
    pub y: usize,
    pub z: usize,
}

impl Xyz {
    #[inline(always)]
    fn from_fn(on_axis: impl Fn(u32) -> usize) -> Self {
        Self { x: on_axis(0), y: on_axis(1), z: on_axis(2) }
    }

    /// This position's number within `size`, counting along x first.
    #[inline(always)]
    fn flatten(self, size: Self) -> usize {
        (self.z * size.y + self.y) * size.x + self.x
    }

    /// The number of positions within this size.
    #[inline(always)]
    pub fn count(self) -> usize {
        self.x * self.y * self.z
    }
}

/// One thread's indices, where several take turns. Unlike `step_by`, it needs no division.
pub(crate) struct Share {
    next: usize,
    step: usize,
    len: usize,
}

impl Share {
    /// The step is a number of threads, so it is at most 2^62.
    #[inline(always)]
    pub(crate) fn new(first: usize, step: usize, len: usize) -> Self {
        Self { next: first, step, len: len.min(isize::MAX as usize) }
    }
}

impl Iterator for Share {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let index = self.next;
        if index >= self.len {
            return None;
        }
        // SAFETY: neither term is above 2^63.
        self.next = unsafe { index.unchecked_add(self.step) };
        Some(index)
    }
}

/// The threads that share memory and barriers.
pub mod block {
    use super::{Xyz, runtime, warp};

    /// This thread's position in its block.
    #[inline(always)]
    pub fn thread() -> Xyz {
        Xyz::from_fn(|axis| runtime::thread_in_block(axis) as usize)
    }

    /// The number of threads in a block.
    #[inline(always)]
    pub fn size() -> Xyz {
        Xyz::from_fn(|axis| runtime::block_size(axis) as usize)
    }

    /// This thread's number in its block, counting along x first.
    #[inline(always)]
    pub fn thread_index() -> usize {
        thread().flatten(size())
    }

    /// This thread's share of `0..len`, where the block's threads take turns.
    #[inline(always)]
    pub fn indices(len: usize) -> impl Iterator<Item = usize> {
        super::Share::new(thread_index(), size().count(), len)
    }

    /// This warp's number in its block.
    #[inline(always)]
    pub fn warp_index() -> usize {
        thread_index() / warp::SIZE
    }

    /// Waits until each thread of the block has reached a call of this function or has returned, and lets each see what
    /// the others wrote. It is fastest where the compiler can see that all threads reach the same call.
    #[inline(always)]
    pub fn sync() {
        runtime::barrier();
    }

    /// Like [`sync`], and tells all threads whether any votes true. They must all reach a call of this or of [`all`].
    #[inline(always)]
    pub fn any(vote: bool) -> bool {
        runtime::barrier_any(vote.into()) != 0
    }

    /// Like [`any`], but tells whether all vote true.
    #[inline(always)]
    pub fn all(vote: bool) -> bool {
        !any(!vote)
    }
}

/// All the threads of a launch.
#[allow(clippy::redundant_closure, reason = "on a device the functions are `extern \"C\"`, which is not `Fn`")]
pub mod grid {
    use super::{Xyz, runtime, warp};

    /// This thread's position in the grid.
    #[inline(always)]
    pub fn thread() -> Xyz {
        Xyz::from_fn(|axis| runtime::thread_in_grid(axis))
    }

    /// The number of threads in the grid.
    #[inline(always)]
    pub fn size() -> Xyz {
        Xyz::from_fn(|axis| runtime::grid_size(axis))
    }

    /// This block's position in the grid.
    #[inline(always)]
    pub fn block() -> Xyz {
        Xyz::from_fn(|axis| runtime::block_in_grid(axis) as usize)
    }

    /// The number of blocks in the grid.
    #[inline(always)]
    pub fn blocks() -> Xyz {
        Xyz::from_fn(|axis| runtime::block_count(axis) as usize)
    }

    /// This thread's number in the grid, counting along x first.
    #[inline(always)]
    pub fn thread_index() -> usize {
        thread().flatten(size())
    }

    /// This thread's share of `0..len`, where the grid's threads take turns: a grid-stride loop.
    #[inline(always)]
    pub fn indices(len: usize) -> impl Iterator<Item = usize> {
        super::Share::new(thread_index(), size().count(), len)
    }

    /// This block's number in the grid, counting along x first.
    #[inline(always)]
    pub fn block_index() -> usize {
        block().flatten(blocks())
    }

    /// This warp's number in the grid, counting block by block.
    #[inline(always)]
    pub fn warp_index() -> usize {
        block_index() * super::block::size().count().div_ceil(warp::SIZE) + super::block::warp_index()
    }
}
