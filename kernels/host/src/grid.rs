use crate::{Error, Result};

/// A number, or an array of two or three.
pub trait Size: Xyz {}

impl<T: Xyz> Size for T {}

/// Not exported, so that no other type is a [`Size`].
pub trait Xyz {
    fn xyz(self) -> [usize; 3];
}

impl Xyz for usize {
    fn xyz(self) -> [usize; 3] {
        [self, 1, 1]
    }
}

impl Xyz for [usize; 2] {
    fn xyz(self) -> [usize; 3] {
        [self[0], self[1], 1]
    }
}

impl Xyz for [usize; 3] {
    fn xyz(self) -> [usize; 3] {
        self
    }
}

/// The shape of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub(crate) blocks: [usize; 3],
    pub(crate) block: [usize; 3],
}

impl Grid {
    /// This many blocks, each of this size.
    pub fn new(blocks: impl Size, block: impl Size) -> Self {
        Self { blocks: blocks.xyz(), block: block.xyz() }
    }

    /// Enough blocks of this size for at least this many threads.
    pub fn covering(threads: impl Size, block: impl Size) -> Self {
        let (threads, block) = (threads.xyz(), block.xyz());
        Self { blocks: std::array::from_fn(|axis| threads[axis].div_ceil(block[axis].max(1))), block }
    }

    /// The size of the whole grid, in threads.
    pub(crate) fn threads(&self) -> [usize; 3] {
        std::array::from_fn(|axis| self.blocks[axis] * self.block[axis])
    }

    /// CUDA's limits hold on every device, since kernels are optimised on the strength of them.
    pub(crate) fn check(&self) -> Result<()> {
        let Self { blocks, block } = self;
        let threads = block.iter().fold(1, |product: usize, size| product.saturating_mul(*size));
        if !(1..=1024).contains(&threads) || block[2] > 64 {
            return Err(Error::Usage(format!("a block has 1 to 1024 threads, at most 64 in z, so not {block:?}")));
        }
        let most = [i32::MAX as usize, 65_535, 65_535];
        if blocks.iter().zip(most).any(|(count, most)| *count > most) {
            return Err(Error::Usage(format!("a grid has at most {most:?} blocks, so not {blocks:?}")));
        }
        if self.thread_count() > 1 << 62 {
            return Err(Error::Usage(format!(
                "a grid has at most 2^62 threads, so not {blocks:?} blocks of {block:?}"
            )));
        }
        Ok(())
    }

    pub(crate) fn thread_count(&self) -> usize {
        self.threads().into_iter().fold(1, usize::saturating_mul)
    }
}
