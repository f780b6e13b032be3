//! Each thread colours one pixel of the Mandelbrot set.

#![no_std]

use kernels_device::prelude::*;

#[derive(Clone, Copy, Plain)]
pub struct View {
    pub left: f32,
    pub top: f32,
    pub pixel_size: f32,
    pub most_steps: u16,
}

impl View {
    pub fn colour(&self, column: usize, row: usize) -> [u8; 3] {
        let (real, imaginary) = (self.left + column as f32 * self.pixel_size, self.top - row as f32 * self.pixel_size);
        let (mut x, mut y) = (0.0, 0.0);
        for step in 0..self.most_steps {
            (x, y) = (x * x - y * y + real, 2.0 * x * y + imaginary);
            if x * x + y * y > 4.0 {
                return [4, 9, 20].map(|rate| step.saturating_mul(rate).min(255) as u8);
            }
        }
        [0; 3]
    }
}

#[kernel]
pub fn draw(view: View, mut image: Output2d<[u8; 3]>) {
    if let Some(pixel) = image.own() {
        *pixel = view.colour(grid::thread().x, grid::thread().y);
    }
}
