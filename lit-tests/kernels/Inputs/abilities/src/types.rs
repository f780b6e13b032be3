use kernels_device::{Pod, bf16, f16, prelude::*};

/// As another crate might define it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Foreign(pub u16, pub [u8; 2], pub f32);

// SAFETY: it is made of numbers, and has no padding.
unsafe impl bytemuck::Zeroable for Foreign {}
// SAFETY: the same.
unsafe impl bytemuck::Pod for Foreign {}

#[derive(Clone, Copy, Debug, PartialEq, Plain)]
pub enum Item {
    Nothing,
    Letter(char, Option<bool>),
    Wrapped { foreign: Foreign, wide: (u8, i128) },
}

#[kernel]
pub fn foreign(extra: Foreign, inputs: &[Foreign], mut out: Output<Foreign>) {
    let staged = shared![Pod<Foreign>; 1];
    staged.set(0, Pod(extra));
    out.strided().for_each(|(i, own)| *own = Foreign(staged.get(0).0.0, inputs[i].1, extra.2 * inputs[i].2));
}

fn stage<T: Plain, const N: usize>() -> Shared<T> {
    shared![T; N]
}

#[derive(Clone, Copy, Plain)]
struct Metres(f32);

#[derive(Clone, Copy, Plain)]
struct Seconds(f32);

/// Types with one layout get arrays of their own.
#[kernel]
pub fn alike(out: Scatter<Foreign>) {
    stage::<Metres, 4>().set(0, Metres(1.0));
    stage::<Seconds, 4>().set(0, Seconds(2.0));
    out.set_pod(1, Foreign(1, [2, 3], stage::<Metres, 4>().get(0).0));
}

/// Also reads what was never written, which must give some valid value.
#[kernel(block = N)]
pub fn reverse<T: Plain + PartialEq, const N: usize>(mut values: Output<T>) {
    let (staged, other, t) = (stage::<T, N>(), stage::<T, 9>(), block::thread().x);
    let unwritten = other.get(t);
    values.own().into_iter().for_each(|own| staged.set(t, *own));
    block::sync();
    if core::hint::black_box(unwritten == unwritten) || size_of::<T>() == 16 {
        values.own().into_iter().for_each(|own| *own = stage::<T, N>().get(N - 1 - t));
    }
}

instances!(reverse::<Item, 3>, reverse::<[f32; 4], 2>);

pub fn in_halves(x: f32) -> (f16, bf16, f32) {
    let (half, brain) = (f16::from_f32(x), bf16::from_f32(x));
    (half * f16::from_f32(0.3) + half, brain * brain, half.to_f32() + brain.to_f32())
}

#[kernel]
pub fn halves(inputs: &[f32], mut out: Output<(f16, bf16, f32)>) {
    out.strided().for_each(|(i, own)| *own = in_halves(inputs[i]));
}
