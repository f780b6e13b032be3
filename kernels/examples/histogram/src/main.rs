use histogram::{BINS, count};
use kernels_host::{Device, Grid, Result};

fn main() -> Result<()> {
    let bytes: Vec<u8> = (0..1_000_003u64).map(|i| (i * i / 1000) as u8).collect();

    let bundle = kernels_host::bundle!();
    let device = Device::best_for(bundle)?;
    let module = device.load(bundle)?;
    let mut counts = device.buffer(&[0u32; BINS])?;
    module.launch(count, Grid::new(64, BINS), (&device.buffer(&bytes)?, &mut counts))?;

    let mut expected = [0; BINS];
    bytes.iter().for_each(|&byte| expected[usize::from(byte)] += 1);
    assert_eq!(counts.to_vec()?, expected);
    println!("all {BINS} counts are right on {device}");
    Ok(())
}
