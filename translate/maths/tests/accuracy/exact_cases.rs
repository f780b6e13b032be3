//! Results that users expect to be exact, though no bound promises it.

use crate::{
    host::{Compiled, Device},
    numbers::Format,
    operation,
};

/// Each case is two arguments and the result. Those that a format cannot hold as normal numbers are skipped for it.
fn check(name: &str, cases: impl IntoIterator<Item = [f64; 3]>) {
    let cases: Vec<_> = cases.into_iter().collect();
    for (format, has_fma) in Format::BOTH.into_iter().flat_map(|format| [(format, false), (format, true)]) {
        let function = Compiled::new(name, operation(name), format, has_fma);
        let fits = |x: &f64| *x == 0.0 || format.step(*x, 0) == *x && x.abs() >= format.min_normal;
        for &[x, y, expected] in cases.iter().filter(|case| case.iter().all(fits)) {
            for device in Device::ALL.repeat(4) {
                assert_eq!(function.run([x, y, 0.0], device), expected, "{name}({x}, {y}) in f{}", format.width);
            }
        }
    }
}

/// `[n, base^n]` while that is exact in `double`.
fn powers(base: u128) -> impl Iterator<Item = [f64; 2]> {
    let exact = (0..64).map_while(move |n| base.checked_pow(n).filter(|&power| power as f64 as u128 == power));
    exact.zip(0..).map(|(power, n)| [f64::from(n), power as f64])
}

#[test]
fn at_zero_and_one() {
    for name in ["exp", "cos", "cosh", "cospi", "erfc"] {
        check(name, [[0.0, 0.0, 1.0]]);
    }
    for name in ["log", "acos", "acosh", "lgamma"] {
        check(name, [[1.0, 0.0, 0.0]]);
    }
}

#[test]
fn powers_of_the_base() {
    let twos = || (-1022..1024).map(|n| [f64::from(n), 2f64.powi(n)]);
    check("exp2", twos().map(|[n, power]| [n, 0.0, power]));
    check("log2", twos().map(|[n, power]| [power, 0.0, n]));
    check("exp10", powers(10).map(|[n, power]| [n, 0.0, power]));
    check("log10", powers(10).map(|[n, power]| [power, 0.0, n]));
}

#[test]
fn integer_powers_and_roots() {
    let all = || (2..40).flat_map(|base| powers(base).map(move |[n, power]| [base as f64, n, power]));
    let firsts = (-300..300).map(|n| 1.2345f64.powi(n)).flat_map(|x| [x, f64::from(x as f32)]).map(|x| [x, 1.0, x]);
    check("pow", all().chain(firsts));
    check("pown", all());
    check("rootn", all().filter(|case| case[1] > 0.0).map(|[base, n, power]| [power, n, base]));
    check("cbrt", (1..256).map(f64::from).map(|n| [n * n * n, 0.0, n]));
    check("rsqrt", (-20..20).map(|n| [4f64.powi(n), 0.0, 2f64.powi(-n)]));
    let triples = (2..30).flat_map(|m| (1..m).map(move |n| [m * m - n * n, 2 * m * n, m * m + n * n].map(f64::from)));
    check("hypot", triples);
}

#[test]
fn factorials() {
    check("tgamma", (1..23).map(|n| [f64::from(n), 0.0, (1..n).map(f64::from).product()]));
}
