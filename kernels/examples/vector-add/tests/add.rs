use kernels_host::{Device, Error, Grid, Result};
use vector_add::add;

fn sums(a: &[f32], b: &[f32]) -> Result<Vec<f32>> {
    let kernels = kernels_host::kernels!();
    let device = Device::best_for(&kernels)?;
    let mut sums = device.filled(0.0, a.len())?;
    let arguments = (&device.buffer(a)?, &device.buffer(b)?, &mut sums);
    device.module(kernels)?.launch(add, Grid::covering(a.len(), 64), arguments)?;
    sums.to_vec()
}

#[test]
fn it_adds() -> Result<()> {
    assert_eq!(sums(&[1.0, 2.0], &[10.0, 20.0])?, [11.0, 22.0]);
    Ok(())
}

#[test]
fn a_short_input_panics() {
    assert!(matches!(sums(&[1.0, 2.0], &[10.0]), Err(Error::Panic(_))));
}
