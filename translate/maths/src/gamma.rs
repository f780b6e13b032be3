//! The gamma function, through its logarithm in twice the precision.

use std::f64::consts::PI;

use spirv::OpenclStd100Op;

use crate::{
    Operation,
    code::{Bool, Real},
    coefficients::{HALF_LN_2_PI, LGAMMA, STIRLING},
    estimates::quotient,
    exponentials::exp_of_pair,
    format::two_to,
    logarithms::log_as_pair,
    pair::Pair,
};

pub fn tgamma(x: Real) -> Real {
    is_near_zero(x).branch(
        || x.body.call(Operation::Divide, [x.body.real(1.0), x]),
        || {
            let sine = call(OpenclStd100Op::sinpi, x);
            let magnitude = exp_of_pair(log_gamma(x.at_most(largest_argument(x)), sine));
            magnitude.replace_if(x.lt(0.0), magnitude.times_sign_of(sine)).replace_if(is_pole(x), f64::NAN)
        },
    )
}

pub fn lgamma(x: Real) -> Real {
    let (a, is_near_one) = (x.abs(), (x - 1.0).abs().lt(0.25));
    let beside_zeros = || {
        let t = is_near_one.select(x - 1.0, x - 2.0);
        t.mul_add(LGAMMA.at(t), 0.0 - call(OpenclStd100Op::log1p, is_near_one.select(t, x.body.real(0.0))))
    };
    let at_extremes = || {
        let logarithm = call(OpenclStd100Op::log, a);
        is_near_zero(x).select(-logarithm, a * (logarithm - 1.0))
    };
    let elsewhere = || log_gamma(x, call(OpenclStd100Op::sinpi, x)).rounded();
    let is_extreme = is_near_zero(x) | a.gt(largest_argument(x));
    let result =
        (is_near_one | (x - 2.0).abs().lt(0.25)).branch(beside_zeros, || is_extreme.branch(at_extremes, elsewhere));
    result.replace_if(is_pole(x), f64::INFINITY)
}

/// Whether `Γ(x)` rounds as `1 / x` does.
fn is_near_zero(x: Real) -> Bool {
    x.abs().lt(two_to(-x.body.format.precision() - 2))
}

/// Beyond this, `ln Γ(x)` rounds as `x (ln x - 1)` does.
fn largest_argument(x: Real) -> f64 {
    two_to(x.body.format.precision() + 2)
}

fn is_pole(x: Real) -> Bool {
    x.lt(0.0) & x.floor().eq(x)
}

/// `ln |Γ(x)|`, given `sin(πx)`.
///
/// With `a = |x|` and `z = a + n`, `Γ(a) = Γ(z) / (a * rising)`, and `|Γ(-a)| = π / (a |sin πa| Γ(a))`.
fn log_gamma<'a>(x: Real<'a>, sine: Real<'a>) -> Pair<'a> {
    let (body, a, is_negative) = (x.body, x.abs(), x.lt(0.0));
    let one = body.real(1.0);
    let (rising, n) = body.repeat_while(
        (Pair::from(one), one),
        |(_, n)| (a + n).lt(8.0),
        |(rising, n)| (rising * Pair::sum(a, n), n + 1.0),
    );
    let divisor = rising * Pair::from(is_negative.select(quotient(PI, sine.abs()), a));
    let result = stirling(Pair::sum(a, n)) + -log_of_pair(divisor);
    is_negative.select(-result, result)
}

/// `ln Γ(z)` for `z` of 8 or more.
fn stirling(z: Pair) -> Pair {
    let body = z.high.body;
    let inverse = quotient(1.0, z.high);
    let main = (z + Pair::from(body.real(-0.5))) * log_of_pair(z) + -z;
    main + Pair::constant(body, HALF_LN_2_PI).plus_small(inverse * STIRLING.at(inverse * inverse))
}

fn log_of_pair(x: Pair) -> Pair {
    log_as_pair(x.high).plus_small(x.low * x.high.estimate_reciprocal())
}

fn call(operation: OpenclStd100Op, x: Real) -> Real {
    x.body.call(Operation::Std(operation), x)
}
