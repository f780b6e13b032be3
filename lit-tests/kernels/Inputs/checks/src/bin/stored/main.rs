//! Runs the bundle that its argument names, on the device for that bundle or, with a second argument, on
//! `Device::best`.

#![allow(deprecated, reason = "it is a program of the first release")]

mod kernels;

use std::{env, fs};

use kernels_host::{Device, Grid, Result};

fn main() -> Result<()> {
    let bundle = fs::read(env::args().nth(1).unwrap()).unwrap();
    let device = if env::args().len() > 2 { Device::best()? } else { Device::best_for(&bundle)? };
    println!("chose {device}; exact division: {}", device.info().has_exact_division);
    let module = device.load(&bundle)?;
    println!("loaded on {device}");

    let (a, b): (Vec<f32>, Vec<f32>) = (1..=4096).map(|i| (i as f32 * 0.37, (i % 97 + 3) as f32 * 1.9)).unzip();
    let mut out = device.buffer(&vec![[0.0; 2]; a.len()])?;
    let (a_buffer, b_buffer, grid) = (device.buffer(&a)?, device.buffer(&b)?, Grid::covering(a.len(), 128));
    module.launch(kernels::divide, grid, (&a_buffer, &b_buffer, &mut out))?;
    if device.info().has_exact_division {
        assert!(out.to_vec()? == a.iter().zip(&b).map(|(a, b)| [a / b, a.sqrt()]).collect::<Vec<_>>());
    }

    let mut totals = device.buffer(&[0])?;
    module.launch(kernels::count, Grid::new(3, 64), (&mut totals,))?;
    println!("counted {}", totals.to_vec()?[0]);
    println!("{}", module.launch(kernels::count, Grid::new(1, 64), (&mut device.buffer(&[0; 0])?,)).unwrap_err());
    Ok(())
}
