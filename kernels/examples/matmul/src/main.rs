use kernels_host::{Device, Grid, Result};
use matmul::{TILE, multiply};

const N: usize = 150;

fn main() -> Result<()> {
    // Small whole numbers, so that every sum is exact.
    let matrix = |seed: usize| (0..N * N).map(|i| (i * seed % 13) as f32 - 6.0).collect::<Vec<_>>();
    let (a, b) = (matrix(5), matrix(11));

    let kernels = kernels_host::kernels!();
    let device = Device::best_for(&kernels)?;
    let module = device.module(kernels)?;
    let mut product = device.filled(0.0, N * N)?;
    let arguments = (&device.buffer(&a)?, &device.buffer(&b)?, product.rows(N));
    module.launch(multiply, Grid::covering([N, N], [TILE, TILE]), arguments)?;

    for (i, found) in product.to_vec()?.into_iter().enumerate() {
        assert_eq!(found, (0..N).map(|k| a[i / N * N + k] * b[k * N + i % N]).sum(), "element {i}");
    }
    println!("the {N} by {N} product is right on {device}");
    Ok(())
}
