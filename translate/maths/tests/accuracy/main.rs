//! Executes every function against the C library, on kind and hostile devices.
//!
//! `MATHS_SAMPLES` sets the number of random arguments, and `--nocapture` shows the worst errors.

#![allow(unsafe_code)]

mod exact_cases;
mod form;
mod host;
mod numbers;

use host::{Answer, Compiled, Device};
use llvm_spirv_maths::Operation;
use numbers::{Format, Random};
use spirv::OpenclStd100Op;

#[derive(Clone, Copy, PartialEq)]
enum Bound {
    Exact,
    Ulps(f64),
}

fn operation(name: &str) -> Operation {
    let mut all = (0..256).filter_map(OpenclStd100Op::from_u32);
    all.find(|operation| format!("{operation:?}") == name).map_or(Operation::Divide, Operation::Std)
}

macro_rules! bounds {
    ($($name:ident/$arity:literal: $bound:expr,)*) => {
        const NAMES: &[&str] = &[$(stringify!($name)),*];
        $(
            #[test]
            fn $name() {
                use Bound::*;
                Format::BOTH.into_iter().for_each(|format| check(stringify!($name), $arity, $bound, format));
            }
        )*
    };
}

bounds! {
    divide/2: Exact, sqrt/1: Exact, fma/3: Exact, fmod/2: Exact, remainder/2: Exact,
    ldexp/2: Exact, ilogb/1: Exact,
    acos/1: Ulps(4.0), asin/1: Ulps(4.0), atan/1: Ulps(5.0), atan2/2: Ulps(6.0),
    acosh/1: Ulps(4.0), asinh/1: Ulps(4.0), atanh/1: Ulps(5.0), cosh/1: Ulps(4.0), sinh/1: Ulps(4.0), tanh/1: Ulps(5.0),
    cos/1: Ulps(4.0), sin/1: Ulps(4.0), tan/1: Ulps(5.0), cospi/1: Ulps(4.0), sinpi/1: Ulps(4.0),
    exp/1: Ulps(3.0), exp2/1: Ulps(3.0), exp10/1: Ulps(3.0), expm1/1: Ulps(3.0),
    log/1: Ulps(3.0), log2/1: Ulps(3.0), log10/1: Ulps(3.0), log1p/1: Ulps(2.0),
    pow/2: Ulps(16.0), pown/2: Ulps(16.0), rootn/2: Ulps(16.0),
    cbrt/1: Ulps(2.0), hypot/2: Ulps(4.0), rsqrt/1: Ulps(2.0), fdim/2: Ulps(0.0),
    erf/1: Ulps(16.0), erfc/1: Ulps(16.0), lgamma/1: Ulps(16.0), tgamma/1: Ulps(16.0), logb/1: Exact,
}

/// Otherwise the hostile devices would prove nothing.
#[test]
fn the_device_model_flushes() {
    for format in Format::BOTH {
        let function = Compiled::new("fdim", operation("fdim"), format, false);
        for device in Device::ALL {
            assert_eq!(function.run([format.min_normal / 2.0, 0.0, 0.0], device) == 0.0, device.flushes());
        }
    }
}

fn takes_int(name: &str) -> bool {
    matches!(name, "ldexp" | "pown" | "rootn")
}

/// Every combination of special values.
fn special_arguments(name: &str, arity: usize, format: Format) -> Vec<[f64; 3]> {
    let specials = format.specials();
    let ints = [0, 1, -1, 2, -2, 3, -3, i32::MAX, i32::MIN].map(f64::from).to_vec();
    let seconds = if takes_int(name) { &ints } else { &specials };
    let mut all = vec![[format.hardest_angle(), 1.0, 1.0]];
    for &x in &specials {
        for &y in if arity > 1 { &seconds[..] } else { &[0.0] } {
            all.extend(if arity > 2 { &specials[..] } else { &[0.0] }.iter().map(|&z| [x, y, z]));
        }
    }
    all
}

fn check(name: &str, arity: usize, bound: Bound, format: Format) {
    let default = if bound == Bound::Exact { 20_000 } else { 3_000 };
    let samples = std::env::var("MATHS_SAMPLES").map_or(default, |text| text.parse().unwrap());
    let mut worst = 0f64;
    for has_fma in [false, true] {
        let function = Compiled::new(name, operation(name), format, has_fma);
        let mut random = Random::new(format);
        let randoms = (0..samples).map(|_| random.arguments(name));
        for arguments in special_arguments(name, arity, format).into_iter().chain(randoms) {
            for device in Device::ALL {
                let result = function.run(arguments, device);
                let error =
                    error(name, &function, arguments, result, format, bound != Bound::Exact && device.flushes());
                let limit = if let Bound::Ulps(limit) = bound { limit } else { 0.0 };
                assert!(
                    error <= limit,
                    "{name}{:?} in f{} is {result:?}, not {:?}, with has_fma = {has_fma} on {device:?}",
                    &arguments[..arity],
                    format.width,
                    function.judge(arguments, result),
                );
                worst = worst.max(error);
            }
        }
    }
    println!("{name} f{}: {worst:.2} ulp", format.width);
}

/// The error in ulp, which is infinite for a wrong special value. With `may_flush`, the least for any way to flush.
fn error(name: &str, function: &Compiled, arguments: [f64; 3], result: f64, format: Format, may_flush: bool) -> f64 {
    let is_subnormal = |x: f64| x != 0.0 && x.abs() < format.min_normal;
    let error_for = |arguments: [f64; 3]| {
        let Answer { nearest, ulps } = function.judge(arguments, result);
        if nearest.is_nan() || result.is_nan() {
            if nearest.is_nan() == result.is_nan() { 0.0 } else { f64::INFINITY }
        } else if may_flush && result == 0.0 && nearest != 0.0 && nearest.abs() <= format.min_normal {
            0.0
        } else if name == "lgamma" && arguments[0] < 0.0 && nearest.abs() < 1.0 {
            // Near its zeros on the negative axis, only the absolute error is bounded.
            (result - nearest).abs() / (format.step(1.0, 1) - 1.0)
        } else if nearest.is_sign_negative() != result.is_sign_negative() {
            f64::INFINITY
        } else if nearest.is_infinite() && result == nearest {
            0.0
        } else if nearest == 0.0 && result != 0.0 && ulps.fract() == 0.0 {
            // The truth is exactly zero.
            f64::INFINITY
        } else {
            ulps
        }
    };
    let mut least = error_for(arguments);
    if may_flush && arguments.into_iter().any(is_subnormal) {
        let [[x, x_flushed], [y, y_flushed], _] = arguments.map(|x| [x, if is_subnormal(x) { x * 0.0 } else { x }]);
        for flushed in [[x_flushed, y, 0.0], [x, y_flushed, 0.0], [x_flushed, y_flushed, 0.0]] {
            least = least.min(error_for(flushed));
        }
    }
    least
}
