//! Writes the picture to the file that the argument names, if there is one.

use std::{env, error::Error, fs::File};

use glam::{Vec2, Vec3};
use kernels_host::{Device, Grid};
use path_tracer::{Camera, Material, Sphere, pixel, render};

const WIDTH: usize = 120;
const HEIGHT: usize = 68;

fn main() -> Result<(), Box<dyn Error>> {
    let sphere = |centre: [f32; 3], radius, material| Sphere { centre: centre.into(), radius, material };
    let spheres = [
        sphere([0.0, -20.5, 0.0], 20.0, Material::Diffuse(Vec3::new(0.6, 0.6, 0.5))),
        sphere([-0.6, 0.0, 0.0], 0.5, Material::Diffuse(Vec3::new(0.8, 0.2, 0.2))),
        sphere([0.6, 0.0, 0.0], 0.5, Material::Metal { tint: Vec3::splat(0.9), fuzz: 0.1 }),
        sphere([0.0, 2.0, 1.0], 0.8, Material::Light(4.0)),
    ];
    let camera = Camera { eye: Vec3::new(0.0, 0.1, 2.2), size: Vec2::new(WIDTH as f32, HEIGHT as f32), samples: 8 };

    let kernels = kernels_host::kernels!();
    let device = Device::best_for(&kernels)?;
    let mut image = device.filled(Vec3::ZERO, WIDTH * HEIGHT)?;
    let arguments = (&device.buffer(&spheres)?, camera, image.rows(WIDTH));
    device.module(kernels)?.launch(render, Grid::covering([WIDTH, HEIGHT], [8, 8]), arguments)?;
    let image = image.to_vec()?;

    // A division that is rounded otherwise can send a path elsewhere.
    let expected = |i: usize| pixel(&spheres, camera, (i % WIDTH) as u32, (i / WIDTH) as u32);
    let different = (0..image.len()).filter(|i| !image[*i].abs_diff_eq(expected(*i), 1e-3)).count();
    let allowed = if device.info().has_exact_division { 0 } else { image.len() / 200 };
    assert!(different <= allowed, "{different} pixels differ from the host's");

    if let Some(path) = env::args().nth(1) {
        let bytes = image.iter().flat_map(|colour| colour.to_array()).map(|light| (light.sqrt() * 255.0) as u8);
        let mut encoder = png::Encoder::new(File::create(path)?, WIDTH as u32, HEIGHT as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header()?.write_image_data(&bytes.collect::<Vec<_>>())?;
    }
    println!("the picture is right on {device}");
    Ok(())
}
