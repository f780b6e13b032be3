use histogram::{BINS, count};
use kernels_host::{Device, Grid, Result};

fn main() -> Result<()> {
    let bytes: Vec<u8> = (0..1_000_003u64).map(|i| (i * i / 1000) as u8).collect();

    let kernels = kernels_host::kernels!();
    let device = Device::best_for(&kernels)?;
    let module = device.module(kernels)?;
    let mut counts = device.buffer(&[0u32; BINS])?;
    module.launch(count, Grid::new(64, BINS), (&device.buffer(&bytes)?, &mut counts))?;

    let mut expected = [0; BINS];
    bytes.iter().for_each(|&byte| expected[usize::from(byte)] += 1);
    assert_eq!(counts.to_vec()?, expected);
    println!("all {BINS} counts are right on {device}");
    Ok(())
}
