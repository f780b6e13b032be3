//! How a kernel of many threads is launched. Its name says so, since that survives `opt` and `llvm-reduce`.

use crate::launch::BUFFER_BYTES;

/// As much shared memory as every device has.
pub const MOST_DYNAMIC_BYTES: u32 = 32 << 10;

/// The size of each of a thread's two slots in the output.
pub const SLOT_BYTES: u32 = 8;

#[derive(Clone, Copy)]
pub struct Shape {
    pub block: [u32; 3],
    pub grid: [u32; 3],
    /// Of shared memory, for each block.
    pub dynamic_bytes: u32,
}

impl Shape {
    /// The end of the kernel's name, such as `_block8x4x1_grid2x1x1_shared256`.
    pub fn suffix(&self) -> String {
        let ([x, y, z], [columns, rows, layers]) = (self.block, self.grid);
        format!("_block{x}x{y}x{z}_grid{columns}x{rows}x{layers}_shared{}", self.dynamic_bytes)
    }

    pub fn from_name(name: &str) -> Option<Self> {
        let (block, rest) = name.split_once("_block")?.1.split_once("_grid")?;
        let (grid, bytes) = rest.split_once("_shared")?;
        let sizes =
            |text: &str| text.split('x').map(|size| size.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok();
        Some(Self { block: sizes(block)?, grid: sizes(grid)?, dynamic_bytes: bytes.parse().ok()? })
    }

    pub fn block_threads(&self) -> u32 {
        self.block.iter().product()
    }

    fn grid_threads(&self) -> u32 {
        self.block_threads() * self.grid.iter().product::<u32>()
    }

    /// The output has room for atomics, then a slot for each thread's result, then one for each to exchange data in.
    pub fn results_offset(&self) -> u32 {
        BUFFER_BYTES as u32
    }

    pub fn exchange_offset(&self) -> u32 {
        self.results_offset() + SLOT_BYTES * self.grid_threads()
    }

    pub fn output_bytes(&self) -> u32 {
        self.exchange_offset() + SLOT_BYTES * self.grid_threads()
    }
}
