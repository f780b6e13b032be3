//! Queues 1,000 steps without waiting for any, and times them by the device's clock. The argument is the plate's width.

use std::{env, mem};

use heat::{BLOCK, relax, step};
use kernels_host::{Device, Grid, Result};

const STEPS: usize = 1000;

fn main() -> Result<()> {
    let width: usize = env::args().nth(1).and_then(|text| text.parse().ok()).unwrap_or(30).max(4);
    let height = width / 2;

    let kernels = kernels_host::kernels!();
    let device = Device::best_for(&kernels)?;
    let module = device.module(kernels)?;
    // The top edge is hot.
    let mut before = device.filled(0.0, width * height)?;
    before.slice_mut(..width).fill(100.0)?;
    let mut after = device.filled(0.0, before.len())?;
    after.copy_from(&before)?;
    let mut expected = before.to_vec()?;

    let (queue, grid) = (device.queue()?, Grid::covering([width, height], BLOCK));
    let start = queue.event()?;
    for _ in 0..STEPS {
        queue.launch(&module, step, grid, (before.as_rows(width), after.rows(width)))?;
        mem::swap(&mut before, &mut after);
    }
    let end = queue.event()?;

    // The host works meanwhile.
    for _ in 0..STEPS {
        let old = expected.clone();
        for i in (width..old.len() - width).filter(|i| (1..width - 1).contains(&(i % width))) {
            expected[i] = relax(old[i], [old[i - 1], old[i + 1], old[i - width], old[i + width]]);
        }
    }

    queue.wait()?;
    for (i, (found, expected)) in before.to_vec()?.into_iter().zip(expected).enumerate() {
        assert!((found - expected).abs() < 1e-3, "cell {i} is {found}, not {expected}");
    }
    println!("{STEPS} steps took {:.1?}, and are right on {device}", end.since(&start)?);
    Ok(())
}
