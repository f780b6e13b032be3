use std::{env, error::Error, fs::File};

use kernels_host::{Device, Grid};
use mandelbrot::{View, draw};

const WIDTH: usize = 750;
const HEIGHT: usize = 600;

fn main() -> Result<(), Box<dyn Error>> {
    let view = View { left: -2.2, top: 1.2, pixel_size: 0.004, most_steps: 200 };

    let kernels = kernels_host::kernels!();
    let device = Device::best_for(&kernels)?;
    let module = device.module(kernels)?;
    let mut image = device.buffer(&vec![[0; 3]; WIDTH * HEIGHT])?;
    module.launch(draw, Grid::covering([WIDTH, HEIGHT], [16, 16]), (view, image.rows(WIDTH)))?;

    // Nothing is fused or approximated, so even the chaotic edge is the host's.
    let pixels = image.to_vec()?;
    for (i, found) in pixels.iter().enumerate() {
        assert_eq!(*found, view.colour(i % WIDTH, i / WIDTH), "pixel {i}");
    }

    let path = env::args().nth(1).unwrap_or("mandelbrot.png".into());
    let mut encoder = png::Encoder::new(File::create(&path)?, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(pixels.as_flattened())?;
    println!("the pixels of {path} are right on {device}");
    Ok(())
}
