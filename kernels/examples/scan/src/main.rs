use kernels_host::{Buffer, Device, Grid, Module, Result};
use scan::{BLOCK, add_totals, scan_blocks};

fn scan(device: &Device, module: &Module, values: &mut Buffer<u32>) -> Result<()> {
    let mut totals = device.filled(0, values.len().div_ceil(BLOCK))?;
    let grid = Grid::new(totals.len(), BLOCK);
    module.launch(scan_blocks, grid, (&mut *values, &mut totals))?;
    if totals.len() > 1 {
        scan(device, module, &mut totals)?;
        module.launch(add_totals, grid, (values, &totals))?;
    }
    Ok(())
}

fn main() -> Result<()> {
    let mut values: Vec<u32> = (0..100_003).map(|i| i * 7 % 100).collect();

    let kernels = kernels_host::kernels!();
    let device = Device::best_for(&kernels)?;
    let mut buffer = device.buffer(&values)?;
    scan(&device, &device.module(kernels)?, &mut buffer)?;

    (1..values.len()).for_each(|i| values[i] += values[i - 1]);
    assert!(buffer.to_vec()? == values, "the device's totals are wrong");
    println!("{} running totals are right on {device}", values.len());
    Ok(())
}
