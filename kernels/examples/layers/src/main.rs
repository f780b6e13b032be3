use kernels_device::{Real, f16};
use kernels_host::{Buffer, Device, Grid, Module, Result};
use layers::{ROWS_PER_BLOCK, TILE_THREADS, WIDE, multiply, multiply_tiles, softmax};

/// The factors are `ROWS` by `DEPTH` and `DEPTH` by `COLUMNS`.
const ROWS: usize = 37;
const DEPTH: usize = 70;
const COLUMNS: usize = 45;

/// Multiples of a quarter, so that each type holds them and every sum is exact in `f32`.
fn element(index: usize) -> f32 {
    (index * index % 13) as f32 / 4.0 - 1.5
}

fn matrix<T: Real>(device: &Device, len: usize) -> Result<Buffer<T>> {
    device.buffer(&(0..len).map(|index| T::from_f32(element(index))).collect::<Vec<_>>())
}

fn check_product<T: Real>(product: &Buffer<T>) -> Result<()> {
    for (i, found) in product.to_vec()?.into_iter().enumerate() {
        let sum = (0..DEPTH).map(|k| element(i / COLUMNS * DEPTH + k) * element(k * COLUMNS + i % COLUMNS)).sum();
        assert_eq!(found.to_f32(), T::from_f32(sum).to_f32(), "element {i}");
    }
    Ok(())
}

fn check_layers<T: Real>(module: &Module, tolerance: f32) -> Result<()> {
    let device = module.device();
    let (a, b) = (matrix::<T>(device, ROWS * DEPTH)?, matrix::<T>(device, DEPTH * COLUMNS)?);

    let mut product = device.filled(T::default(), ROWS * COLUMNS)?;
    let arguments = (a.as_rows(DEPTH), b.as_rows(COLUMNS), product.rows(COLUMNS));
    module.launch(multiply::<T, 16>, Grid::covering([COLUMNS, ROWS], [16, 16]), arguments)?;
    check_product(&product)?;

    let mut chances = device.filled(T::default(), a.len())?;
    let grid = Grid::new(ROWS.div_ceil(ROWS_PER_BLOCK), ROWS_PER_BLOCK * 32);
    module.launch(softmax::<T>, grid, (a.as_rows(DEPTH), chances.rows(DEPTH)))?;
    for (i, found) in chances.to_vec()?.into_iter().enumerate() {
        let total: f32 = (0..DEPTH).map(|column| element(i / DEPTH * DEPTH + column).exp()).sum();
        let (found, expected) = (found.to_f32(), element(i).exp() / total);
        assert!((found / expected - 1.0).abs() < tolerance, "chance {i} is {found}, not {expected}");
    }
    Ok(())
}

fn main() -> Result<()> {
    let kernels = kernels_host::kernels!();
    let device = Device::best_for(&kernels)?;
    let module = device.module(kernels)?;
    check_layers::<f32>(&module, 1e-4)?;
    check_layers::<f16>(&module, 1e-3)?;

    let (a, b) = (matrix(&device, ROWS * DEPTH)?, matrix(&device, DEPTH * COLUMNS)?);
    let mut product = device.zeroed(ROWS * COLUMNS)?;
    let grid = Grid::new([COLUMNS.div_ceil(WIDE), ROWS.div_ceil(WIDE)], TILE_THREADS);
    module.launch(multiply_tiles, grid, (a.as_rows(DEPTH), b.as_rows(COLUMNS), product.rows(COLUMNS)))?;
    check_product(&product)?;

    println!("softmax and the products are right on {device}");
    Ok(())
}
