use kernels_host::{Device, Grid, Result};

fn main() -> Result<()> {
    let a: Vec<f32> = (0..100_000).map(|i| i as f32).collect();
    let b: Vec<f32> = a.iter().map(|x| x.sqrt()).collect();

    let device = Device::best()?;
    let module = device.load(kernels_host::bundle!())?;
    let mut sums = device.buffer(&vec![0.0; a.len()])?;
    let arguments = (&device.buffer(&a)?, &device.buffer(&b)?, &mut sums);
    module.launch(vector_add::add, Grid::covering(a.len(), 256), arguments)?;

    let expected: Vec<f32> = a.iter().zip(&b).map(|(a, b)| a + b).collect();
    assert!(sums.to_vec()? == expected, "the device's sums are wrong");
    println!("{} sums are right on {device}", a.len());
    Ok(())
}
