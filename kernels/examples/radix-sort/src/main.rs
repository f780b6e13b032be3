use std::mem;

use kernels_host::{Buffer, Device, Grid, Module, Queue, Result};
use radix_sort::{BLOCK, DIGITS, count, scatter};

/// Queues the kernels of the crate `scan`, which are in this package's bundle since it depends on that.
fn add_up(queue: &Queue, module: &Module, values: &mut Buffer<u32>) -> Result<()> {
    let mut totals = module.device().zeroed(values.len().div_ceil(scan::BLOCK))?;
    let grid = Grid::new(totals.len(), scan::BLOCK);
    queue.launch(module, scan::scan_blocks, grid, (&mut *values, &mut totals))?;
    if totals.len() > 1 {
        add_up(queue, module, &mut totals)?;
        queue.launch(module, scan::add_totals, grid, (values, &totals))?;
    }
    Ok(())
}

fn main() -> Result<()> {
    let mut expected: Vec<u32> = (0..5_003u32).map(|i| (i * i).wrapping_mul(0x9e37_79b9).rotate_left(i % 7)).collect();

    let kernels = kernels_host::kernels!();
    let device = Device::best_for(&kernels)?;
    let (module, queue) = (device.module(kernels)?, device.queue()?);
    let blocks = expected.len().div_ceil(BLOCK);
    let (mut keys, mut sorted) = (device.buffer(&expected)?, device.zeroed(expected.len())?);
    let (mut counts, grid) = (device.zeroed(blocks * DIGITS)?, Grid::new(blocks, BLOCK));
    for shift in [0, 8, 16, 24] {
        queue.launch(&module, count, grid, (&keys, shift, &mut counts))?;
        add_up(&queue, &module, &mut counts)?;
        queue.launch(&module, scatter, grid, (&keys, shift, &counts, &mut sorted))?;
        mem::swap(&mut keys, &mut sorted);
    }

    expected.sort();
    assert!(keys.to_vec()? == expected, "the device's order is wrong");
    println!("{} sorted keys are right on {device}", keys.len());
    Ok(())
}
