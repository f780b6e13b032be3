use core::sync::atomic::{AtomicI64, AtomicU32, Ordering::*};

use kernels_device::{
    atomic::{self, AtomicF32},
    prelude::*,
    println,
};

#[derive(Clone, Copy, Debug, PartialEq, Plain)]
pub enum Shape {
    Dot,
    Box { width: u8, area: f64 },
}

/// rustc reorders these fields, and pads them.
#[derive(Clone, Copy, Debug, PartialEq, Plain)]
#[cfg_attr(feature = "other-layout", repr(C))]
pub struct Mixed {
    pub small: u8,
    pub wide: u128,
    pub flag: bool,
    pub half: i16,
    pub shape: Shape,
    pub letter: Option<char>,
}

#[derive(Clone, Copy, Debug, PartialEq, Plain)]
#[repr(align(32))]
pub struct Aligned<T>(pub [T; 3]);

pub type Echo = Pair<Pair<Mixed, Aligned<f32>>, Pair<u8, i64>>;

#[derive(Clone, Copy, Debug, PartialEq, Plain)]
pub struct Pair<A, B>(pub A, pub B);

#[kernel]
pub fn echo(byte: u8, _nothing: (), mixed: Mixed, aligned: Aligned<f32>, more: &[Mixed], mut out: Output<Echo>) {
    let Some(out) = out.own() else { return };
    let mixed = more.get(grid::thread().x).map_or(mixed, |other| Mixed { half: mixed.half, ..*other });
    *out = Pair(Pair(mixed, aligned), Pair(byte, mixed.wide as i64 + i64::from(mixed.half)));
}

#[kernel]
pub fn positions(mut out: Output<[Xyz; 6]>) {
    if let Some(out) = out.own() {
        *out = [block::thread(), block::size(), grid::block(), grid::blocks(), grid::thread(), grid::size()];
    }
}

/// Two dynamic arrays and a static one, none of which may overlap.
#[kernel]
pub fn reverse(bytes: Shared<u8>, longs: Shared<u64>, mut out: Output<[u64; 3]>) {
    let (words, t) = (shared![u32; 64], block::thread().x);
    bytes.set(t, t as u8);
    longs.set(t, (t as u64) << 40);
    words.set(t, !(t as u32));
    block::sync();
    let other = block::size().x - 1 - t;
    out.own().into_iter().for_each(|out| *out = [bytes.get(other).into(), longs.get(other), words.get(other).into()]);
}

/// rustc's own optimiser would copy the barrier into both arms of the first branch.
#[kernel(block = 64)]
pub fn divergent(mut out: Output<u32>) {
    let (cells, t) = (shared![u32; 64], block::thread().x);
    let own = if t % 3 == 0 { Some(t as u32) } else { None };
    cells.set(t, 1000 + t as u32);
    block::sync();
    let value = match own {
        Some(own) => own + cells.get(63 - t),
        None => cells.get((t + 1) % 64),
    };
    out.own().into_iter().for_each(|out| *out = value);
}

#[kernel]
pub fn warps(mut out: Output<[u64; 8]>) {
    let t = grid::thread().x as u64;
    let results = [
        warp::shuffle(t << 33 | 1, 37),
        warp::shuffle_up(t as u8, 3).map_or(999, u64::from),
        warp::shuffle_down(t as f64, 2).unwrap_or(999.0) as u64,
        warp::shuffle_xor(-(t as i16), 5) as u64,
        warp::ballot(t % 3 == 0).into(),
        u64::from(warp::any(t == 40)) * 2 + u64::from(warp::all(t < 70)),
        warp::sum(t),
        warp::reduce(t as u32 ^ 9, u32::max).into(),
    ];
    out.own().into_iter().for_each(|out| *out = results);
}

#[kernel]
pub fn atomics(words: &[AtomicU32], longs: &[AtomicI64], reals: &[AtomicF32]) {
    let t = grid::thread().x as u32;
    words[0].fetch_add(t, SeqCst);
    words[1].scoped(Scope::Device).fetch_max(t << 24, AcqRel);
    words[2].scoped(Scope::System).fetch_xor(t * t, Release);
    let counter = words[3].scoped(Scope::Device);
    let mut seen = counter.load(Acquire);
    while let Err(newer) = counter.compare_exchange(seen, seen + 2, AcqRel) {
        seen = newer;
    }
    atomic::fence(Release, Scope::Block);
    words[4].scoped(Scope::Device).store(7, Relaxed);
    longs[0].scoped(Scope::Device).fetch_min(-i64::from(t) << 32, Relaxed);
    longs[1].fetch_sub(1 << 33, Relaxed);
    reals[0].fetch_add(0.5, Relaxed);
}

macro_rules! all_maths {
    ($x:expr) => {{
        let x = $x;
        [
            x.sqrt(),
            x.cbrt(),
            (x * 9.0).floor(),
            (x * 9.0).ceil(),
            (x * -9.0).trunc(),
            (x * 10.0).round(),
            (x * 10.0).round_ties_even(),
            x.mul_add(3.0, 1.0),
            x.hypot(2.0),
            x.powf(1.5),
            x.exp(),
            x.exp2(),
            x.exp_m1(),
            x.ln(),
            x.ln_1p(),
            x.log2(),
            x.log10(),
            x.sin(),
            x.cos(),
            x.tan(),
            x.asin(),
            x.acos(),
            x.atan(),
            x.atan2(-2.0),
            x.sinh(),
            x.cosh(),
            x.tanh(),
            x.asinh(),
            (x + 1.0).acosh(),
            x.atanh(),
            (x - 3.0).fract(),
            x.sin_cos().1,
            (x + 1.0).powi(-5),
        ]
    }};
}

pub fn evaluate(x: f64) -> Pair<[f32; 33], [f64; 33]> {
    Pair(all_maths!(x as f32), all_maths!(x))
}

#[kernel]
pub fn maths(x: f64, mut out: Output<Pair<[f32; 33], [f64; 33]>>) {
    out.own().into_iter().for_each(|out| *out = evaluate(x));
}

#[kernel]
pub fn greet(shape: Option<u8>) {
    if grid::thread().x % 8 == 5 {
        println!("thread {:>3} has {shape:?}", grid::thread().x);
    }
}

/// A block of these has more than a usual thread's stack.
#[kernel]
pub fn tally(count: usize, mut out: Output<u32>) {
    let (mut bins, t) = ([0; 4096], grid::thread().x);
    (0..count).for_each(|step| bins[(step * 7 + t) % 4096] += step as u32);
    out.own().into_iter().for_each(|out| *out = bins[(t + 14) % 4096]);
}
