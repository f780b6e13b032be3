//! Divides a launch into blocks that the kernel and the device allow.

use super::Properties;
use crate::{Error, NdRange, Result};

/// The most threads in a block that the caller has left to us.
const USUAL_THREADS: u32 = 256;

#[derive(Debug, PartialEq)]
pub struct Shape {
    pub block: [u32; 3],
    /// In blocks.
    pub grid: [u32; 3],
}

impl Shape {
    pub fn new(NdRange { global, local }: NdRange, fixed: Option<[u32; 3]>, limits: &Properties) -> Result<Self> {
        let invalid = |text: String| Err(Error::Invalid(text));
        if !(1..=3).contains(&global.len()) || !(local.is_empty() || local.len() == global.len()) {
            return invalid(format!("a launch has one to three dimensions, so not {global:?} in blocks of {local:?}"));
        }
        let (global, fixed) = (padded(global), fixed.map(widened));
        let block = match fixed {
            _ if local.is_empty() => fixed.unwrap_or_else(|| choose(global, limits)),
            Some(fixed) if fixed != padded(local) => {
                return invalid(format!("the kernel needs blocks of {fixed:?}, not {:?}", padded(local)));
            }
            _ => padded(local),
        };
        if (0..3).any(|axis| block[axis] == 0 || !global[axis].is_multiple_of(block[axis])) {
            return invalid(format!("blocks of {block:?} do not divide {global:?}"));
        }
        let Properties { max_block, max_block_threads, max_grid, .. } = *limits;
        let fits = |sizes: [usize; 3], most| sizes.into_iter().zip(widened(most)).all(|(size, most)| size <= most);
        if !fits(block, max_block) || block.iter().product::<usize>() > max_block_threads as usize {
            return invalid(format!(
                "a block has at most {max_block_threads} threads here, within {max_block:?}, so not {block:?}"
            ));
        }
        let grid = [0, 1, 2].map(|axis| global[axis] / block[axis]);
        if !fits(grid, max_grid) {
            return invalid(format!("a grid has at most {max_grid:?} blocks here, so not {grid:?}"));
        }
        Ok(Self { block: block.map(|size| size as u32), grid: grid.map(|size| size as u32) })
    }
}

fn padded(sizes: &[usize]) -> [usize; 3] {
    [0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(1))
}

fn widened(sizes: [u32; 3]) -> [usize; 3] {
    sizes.map(|size| size as usize)
}

/// Each axis in turn gets the largest divisor that there is still room for.
fn choose(global: [usize; 3], limits: &Properties) -> [usize; 3] {
    let mut room = USUAL_THREADS.min(limits.max_block_threads) as usize;
    [0, 1, 2].map(|axis| {
        let most = room.min(limits.max_block[axis] as usize);
        let size = (1..=most).rfind(|&size| global[axis].is_multiple_of(size)).unwrap_or(1);
        room /= size;
        size
    })
}
