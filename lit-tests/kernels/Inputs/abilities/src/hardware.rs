use kernels_device::{
    constant, hint, packed,
    prelude::*,
    target::{self, Api},
};

constant! {
    static WEIGHTS: [i32; 5] = [3, -1, 4, -1, 5];
}

pub fn portable(x: u32) -> [i32; 5] {
    let (unsigned, signed) = (x.to_le_bytes(), x.rotate_left(5).to_le_bytes().map(|byte| byte as i8));
    let mut weighted = 0i32;
    for i in 0..x as usize % 23 {
        hint::unroll_by::<4>();
        weighted += WEIGHTS[i % 5];
    }
    let reversed = match target::api() {
        // SAFETY: both instructions take and give 32 bits.
        Api::Cuda => unsafe { target::ptx!("brev.b32 %0, %2; mov.b32 %1, %%laneid;" as fn(u32) -> [u32; 2])(x)[0] },
        Api::Vulkan => unsafe { target::spirv!("BitReverse" as fn(u32) -> u32)(x) },
        _ => x.reverse_bits(),
    };
    let dots = [
        packed::dot_u8(unsigned, unsigned, u32::MAX) as i32,
        packed::dot_i8(signed, signed, -7),
        packed::dot_u8_i8(unsigned, signed, 1),
    ];
    [dots[0], dots[1], dots[2], weighted, core::hint::black_box(reversed) as i32]
}

#[kernel]
pub fn instructions(inputs: &[u32], mut out: Output<[i32; 5]>) {
    out.strided().for_each(|(i, own)| *own = portable(inputs[i]));
}

#[kernel]
pub fn about(mut out: Output<(u32, Option<bool>)>) {
    let ticks = target::clock().zip(target::clock()).map(|(first, second)| second.wrapping_sub(first) < 1 << 40);
    out.own().into_iter().for_each(|out| *out = (target::ptx_architecture(), ticks));
}

#[cfg(not(feature = "narrow-atomics"))]
#[kernel]
pub fn extremes(reals: &[kernels_device::atomic::AtomicF64]) {
    use core::sync::atomic::Ordering::Relaxed;

    let value = grid::thread().x as f64 - 0.25;
    reals[0].fetch_add(value, Relaxed);
    reals[1].fetch_min(value, Relaxed);
    reals[2].fetch_max(value, Relaxed);
}

pub fn methods(x: f32) -> [f32; 3] {
    [x.abs().log(3.0), x.div_euclid(-2.0), x.rem_euclid(-2.0)]
}

#[kernel]
pub fn floats(x: f32, mut out: Output<[f32; 3]>) {
    out.own().into_iter().for_each(|out| *out = methods(x));
}

/// Rounding the square would lose its last term.
fn residue(x: f32) -> f32 {
    x * x - (1.0 + 2.0 / 4096.0)
}

#[kernel]
pub fn exact(x: f32, mut out: Output<f32>) {
    out.own().into_iter().for_each(|out| *out = residue(x));
}

#[kernel(contract)]
pub fn fused(x: f32, mut out: Output<f32>) {
    out.own().into_iter().for_each(|out| *out = residue(x));
}
