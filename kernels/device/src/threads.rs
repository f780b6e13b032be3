//! A launch is a grid of blocks of threads. OpenCL calls these an NDRange, work-groups and work-items.

use crate::{Plain, runtime};

/// A position or a size in three dimensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Plain)]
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
    pub(crate) fn flatten(self, size: Self) -> usize {
        (self.z * size.y + self.y) * size.x + self.x
    }
}

/// The threads that share memory and barriers.
pub mod block {
    use super::{Xyz, runtime};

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

    /// Waits for all threads of the block, and lets each see what the others wrote. All must reach the same call;
    /// anything else is undefined behaviour, of which `cargo kernels` warns where it can tell.
    #[inline(always)]
    pub fn sync() {
        runtime::barrier();
    }
}

/// All the threads of a launch.
pub mod grid {
    use super::{Xyz, runtime};

    /// This thread's position in the grid.
    #[inline(always)]
    pub fn thread() -> Xyz {
        Xyz::from_fn(|axis| {
            runtime::block_in_grid(axis) as usize * runtime::block_size(axis) as usize
                + runtime::thread_in_block(axis) as usize
        })
    }

    /// The number of threads in the grid.
    #[inline(always)]
    pub fn size() -> Xyz {
        Xyz::from_fn(|axis| runtime::block_count(axis) as usize * runtime::block_size(axis) as usize)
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
}
