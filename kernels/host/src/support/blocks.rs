//! The limits on a block that depend on the device, or on what a driver made of a kernel.

use crate::{Error, Result, bundle::Entry};

#[derive(Clone, Copy, Debug)]
pub struct LargestBlock {
    pub threads: usize,
    pub sizes: [usize; 3],
}

impl LargestBlock {
    fn holds(self, block: [usize; 3]) -> bool {
        let threads = block.into_iter().fold(1, usize::saturating_mul);
        threads <= self.threads && block.into_iter().zip(self.sizes).all(|(size, most)| size <= most)
    }

    /// Why a kernel whose block is fixed can never be launched.
    pub fn obstacle(self, kernel: &Entry) -> Option<String> {
        let (Self { threads, sizes }, block) = (self, kernel.block.map(|size| size as usize));
        (!self.holds(block)).then(|| {
            format!(
                "its blocks have at most {threads} threads, within {sizes:?}, and `{}` needs {block:?}",
                kernel.name
            )
        })
    }

    pub fn check(self, name: &str, block: [usize; 3]) -> Result<()> {
        let Self { threads, sizes } = self;
        if self.holds(block) {
            return Ok(());
        }
        Err(Error::Usage(format!(
            "a block of `{name}` has at most {threads} threads on this device, within {sizes:?}, so not {block:?}: \
             use smaller blocks"
        )))
    }
}

/// A CUDA block's threads share a fixed number of registers.
#[derive(Clone, Copy, Debug)]
pub struct RegisterLimit {
    pub registers: usize,
    pub threads: usize,
}

impl RegisterLimit {
    pub fn check(self, name: &str, block: [usize; 3]) -> Result<()> {
        let (Self { registers, threads }, wanted) = (self, block.into_iter().product::<usize>());
        if wanted <= threads {
            return Ok(());
        }
        let size = if block[0] == wanted { wanted.to_string() } else { format!("{block:?}") };
        Err(Error::Usage(format!(
            "`{name}` uses {registers} registers a thread, so a block has at most {threads} threads on this GPU, \
             not {wanted}: use smaller blocks, or declare `#[kernel(block = {size})]` so that it is compiled to fit"
        )))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_total_and_each_axis_are_limited() {
        let largest = LargestBlock { threads: 256, sizes: [256, 128, 4] };
        for (block, fits) in [([256, 1, 1], true), ([1, 64, 4], true), ([32, 9, 1], false), ([1, 129, 1], false)] {
            let kernel = Entry { name: "k".into(), block: block.map(|size| size as u64), ..Entry::default() };
            assert_eq!(largest.check("k", block).is_ok(), fits, "{block:?}");
            assert_eq!(largest.obstacle(&kernel).is_none(), fits, "{block:?}");
        }
    }

    #[test]
    fn too_many_registers_are_explained() {
        let check = |block| RegisterLimit { registers: 168, threads: 384 }.check("hash", block);
        assert!(check([384, 1, 1]).is_ok());
        assert_eq!(
            check([1024, 1, 1]).unwrap_err().to_string(),
            "`hash` uses 168 registers a thread, so a block has at most 384 threads on this GPU, not 1024: \
             use smaller blocks, or declare `#[kernel(block = 1024)]` so that it is compiled to fit"
        );
        assert!(check([32, 16, 1]).unwrap_err().to_string().contains("block = [32, 16, 1])]"));
    }
}
