//! Times two examples beside the same algorithms in OpenCL C, or in CUDA C on an NVIDIA GPU.
//! The first argument is the number of rounds. A second, `small`, only checks that the two agree.

mod rival;

use std::{env, time::Instant};

use benchmark::{BLOCK, TILE, multiply, sum};
use kernels_host::{Device, Grid};
use rival::Launch;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Runs the two in turn, so that both meet the same noise, and prints the best time of each. Returns C's output.
fn race(device: &Device, launch: &Launch, mut rust: impl FnMut() -> kernels_host::Result<()>) -> Result<Vec<u32>> {
    let rounds: u32 = env::args().nth(1).map_or(Ok(50), |text| text.parse())?;
    rival::run(device.info(), launch, |c| {
        let (mut ours, mut theirs) = (f64::MAX, f64::MAX);
        for _ in 0..=rounds {
            let start = Instant::now();
            rust()?;
            let middle = Instant::now();
            c()?;
            theirs = theirs.min(middle.elapsed().as_secs_f64() * 1e3);
            ours = ours.min((middle - start).as_secs_f64() * 1e3);
        }
        println!("{:<9} Rust {ours:8.3} ms   C {theirs:8.3} ms   ratio {:.2}", launch.name, ours / theirs);
        Ok(())
    })
}

fn main() -> Result<()> {
    let kernels = kernels_host::kernels!();
    let device = Device::best_for(&kernels)?;
    let module = device.module(kernels)?;
    let (count, n) = match env::args().nth(2).as_deref() {
        None if device.info().is_gpu => (1 << 26, 2048),
        None => (1 << 20, 256),
        Some("small") => (1 << 10, 32),
        Some(other) => return Err(format!("the second argument may be `small`, not `{other}`").into()),
    };
    println!("on {device}: a sum of {count} numbers, and a product of size {n}");

    let (values, zeros): (Vec<u32>, _) = ((0..count as u32).map(|i| i % 1000).collect(), vec![0; count / BLOCK]);
    let (input, mut sums) = (device.buffer(&values)?, device.buffer(&zeros)?);
    let (blocks, block) = ([zeros.len(), 1], [BLOCK, 1]);
    let launch = Launch { name: "sum", buffers: &[&values, &zeros], n: count as u32, blocks, block };
    let expected = race(&device, &launch, || module.launch(sum, Grid::new(blocks, block), (&input, &mut sums)))?;
    assert!(sums.to_vec()? == expected, "the sums differ");

    let bits = |values: &[f32]| values.iter().map(|value| value.to_bits()).collect::<Vec<_>>();
    let values: Vec<f32> = (0..n * n).map(|i| (i % 13) as f32).collect();
    let (a, b, mut product) = (device.buffer(&values)?, device.buffer(&values)?, device.buffer(&values)?);
    let (blocks, block, words) = ([n / TILE; 2], [TILE; 2], bits(&values));
    let launch = Launch { name: "multiply", buffers: &[&words[..]; 3], n: n as u32, blocks, block };
    let rust = || module.launch(multiply, Grid::new(blocks, block), (&a, &b, product.rows(n)));
    let expected = race(&device, &launch, rust)?;
    assert!(bits(&product.to_vec()?) == expected, "the products differ");
    Ok(())
}
