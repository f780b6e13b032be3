//! Times kernels beside the same algorithms in OpenCL C, or in CUDA C on an NVIDIA GPU, and then launches themselves.
//! The first argument is the number of rounds. A second, `small`, only checks that the two agree.

mod rival;

use std::{env, time::Instant};

use benchmark::{BLOCK, PATCH, TILE, multiply, multiply_patches, saxpy, step, sum};
use kernels_host::{Api, Buffer, Device, Grid, Module};
use rival::Launch;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn rounds() -> Result<u32> {
    Ok(env::args().nth(1).map_or(Ok(50), |text| text.parse())?)
}

/// Runs the two in turn, so that both meet the same noise, and prints the best time of each. Returns C's output.
fn race(device: &Device, launch: &Launch, mut rust: impl FnMut() -> kernels_host::Result<()>) -> Result<Vec<u32>> {
    let rounds = rounds()?;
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
        println!("{:<16} Rust {ours:8.3} ms   C {theirs:8.3} ms   ratio {:.2}", launch.name, ours / theirs);
        Ok(())
    })
}

fn agree(name: &str, ours: Buffer<f32>, theirs: &[u32]) -> Result<()> {
    assert!(ours.cast::<u32>()?.to_vec()? == theirs, "the results of `{name}` differ");
    Ok(())
}

/// Small whole numbers, so that every result is exact.
fn numbers(len: usize) -> (Vec<f32>, Vec<u32>) {
    (0..len).map(|i| (i % 13) as f32).map(|value| (value, value.to_bits())).unzip()
}

fn race_lists(module: &Module, count: usize) -> Result<()> {
    let (device, (values, words)) = (module.device(), numbers(count));
    let (blocks, block) = ([count / BLOCK, 1], [BLOCK, 1]);
    let (grid, x, mut y) = (Grid::new(blocks, block), device.buffer(&values)?, device.buffer(&values)?);
    let launch =
        Launch { name: "saxpy", buffers: &[&words[..]; 2], values: &[count as u32, 2f32.to_bits()], blocks, block };
    let expected = race(device, &launch, || module.launch(saxpy, grid, (2.0, &x, &mut y)))?;
    agree(launch.name, y, &expected)?;

    let (values, zeros): (Vec<u32>, _) = ((0..count as u32).map(|i| i % 1000).collect(), vec![0; count / BLOCK]);
    let (input, mut sums) = (device.buffer(&values)?, device.buffer(&zeros)?);
    let launch = Launch { name: "sum", buffers: &[&values, &zeros], values: &[count as u32], blocks, block };
    let expected = race(device, &launch, || module.launch(sum, grid, (&input, &mut sums)))?;
    agree(launch.name, sums.cast()?, &expected)
}

fn race_matrices(module: &Module, n: usize) -> Result<()> {
    let (device, (values, words)) = (module.device(), numbers(n * n));
    let (a, b, mut out) = (device.buffer(&values)?, device.buffer(&values)?, device.buffer(&values)?);
    let (blocks, block, size) = ([n / TILE; 2], [TILE; 2], n as u32);
    let launch = Launch { name: "multiply", buffers: &[&words[..]; 3], values: &[size], blocks, block };
    let expected = race(device, &launch, || module.launch(multiply, Grid::new(blocks, block), (&a, &b, out.rows(n))))?;
    agree(launch.name, out, &expected)?;

    let (launch, mut out) =
        (Launch { name: "multiply_patches", blocks: [n / TILE / PATCH; 2], ..launch }, device.buffer(&values)?);
    let grid = Grid::new(launch.blocks, block);
    let expected =
        race(device, &launch, || module.launch(multiply_patches, grid, (a.as_rows(n), b.as_rows(n), out.rows(n))))?;
    agree(launch.name, out, &expected)?;

    let launch = Launch { name: "stencil", buffers: &[&words[..]; 2], values: &[size; 2], blocks, block };
    let (grid, mut out) = (Grid::new(blocks, block), device.buffer(&values)?);
    let expected = race(device, &launch, || module.launch(step, grid, (a.as_rows(n), out.rows(n))))?;
    agree(launch.name, out, &expected)
}

/// `saxpy` can panic, and `sum` cannot. With one element and one block, the launch is nearly all of the time.
fn time_launches(module: &Module) -> Result<()> {
    let (device, grid, launches) = (module.device(), Grid::new(1, BLOCK), 20 * rounds()?.max(1));
    let (x, mut y) = (device.filled(0.0, 1)?, device.filled(0.0, 1)?);
    let (values, mut sums, queue) = (device.filled(0, 1)?, device.filled(0, 1)?, device.queue()?);
    for (how, batch) in [("waited for", 1), ("queued", 20)] {
        let mut times = [Vec::new(), Vec::new()];
        for turn in 0..2 * launches as usize / batch {
            let start = Instant::now();
            for _ in 0..batch {
                match turn % 2 {
                    0 => queue.launch(module, saxpy, grid, (2.0, &x, &mut y))?,
                    _ => queue.launch(module, sum, grid, (&values, &mut sums))?,
                }
            }
            queue.wait()?;
            times[turn % 2].push(start.elapsed().as_secs_f64() * 1e6 / batch as f64);
        }
        let [checked, plain] =
            times.map(|mut all| *all.select_nth_unstable_by((launches as usize / batch) / 2, f64::total_cmp).1);
        println!(
            "a launch, {how:<10} can panic {checked:6.1} µs   cannot {plain:6.1} µs   ratio {:.2}",
            checked / plain
        );
    }
    Ok(())
}

fn main() -> Result<()> {
    let kernels = kernels_host::kernels!();
    let device = Device::best_for(&kernels)?;
    let module = device.module(kernels)?;
    let (count, n) = match env::args().nth(2).as_deref() {
        None if device.info().is_gpu => (1 << 26, 2048),
        None => (1 << 20, 256),
        Some("small") => (1 << 10, 64),
        Some(other) => return Err(format!("the second argument may be `small`, not `{other}`").into()),
    };
    println!("on {device}: lists of {count} numbers, and matrices of size {n}");
    // Vulkan's drivers compile no C.
    if device.info().api != Api::Vulkan {
        race_lists(&module, count)?;
        race_matrices(&module, n)?;
    }
    time_launches(&module)
}
