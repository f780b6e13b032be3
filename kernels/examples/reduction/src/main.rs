use kernels_host::{Device, Grid, Result};
use reduction::{BLOCK, sum};

fn main() -> Result<()> {
    let values: Vec<u32> = (0..1_000_003).map(|i| i * 7 % 1000).collect();

    let kernels = kernels_host::kernels!();
    let device = Device::best_for(&kernels)?;
    let module = device.module(kernels)?;
    let mut buffer = device.buffer(&values)?;
    while buffer.len() > 1 {
        let mut sums = device.filled(0, buffer.len().div_ceil(BLOCK))?;
        module.launch(sum, Grid::new(sums.len(), BLOCK), (&buffer, &mut sums))?;
        buffer = sums;
    }

    let total = buffer.to_vec()?[0];
    assert_eq!(total, values.iter().sum());
    println!("the sum {total} is right on {device}");
    Ok(())
}
