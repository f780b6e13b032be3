//! The hyperbolic functions and their inverses.

use spirv::OpenclStd100Op;

use crate::{
    Operation,
    code::Real,
    coefficients::{LN_2, SINH, TANH},
    estimates::{moderated, quotient, root},
    exponentials::{exp, scaled_exp},
    format::two_to,
};

pub fn sinh(x: Real) -> Real {
    let a = x.abs();
    let (rising, falling) = half_exponentials(a);
    a.lt(1.0).select(SINH.odd_series(a), rising - falling).times_sign_of(x)
}

pub fn cosh(x: Real) -> Real {
    let (rising, falling) = half_exponentials(x.abs());
    rising + falling
}

pub fn tanh(x: Real) -> Real {
    let a = x.abs();
    let large = 1.0 - quotient(2.0, moderated(exp(a + a) + 1.0));
    a.lt(0.625).select(TANH.odd_series(a), large).times_sign_of(x)
}

/// `e^a / 2` and `e^-a / 2`.
fn half_exponentials(a: Real) -> (Real, Real) {
    let rising = scaled_exp(a, -1);
    (rising, quotient(0.25, moderated(rising)))
}

pub fn asinh(x: Real) -> Real {
    let a = x.abs();
    let square = a * a;
    inverse(a, a + quotient(square, root(square + 1.0) + 1.0)).times_sign_of(x)
}

pub fn acosh(x: Real) -> Real {
    let excess = x - 1.0;
    inverse(x, excess + root(excess.mul_add(excess, excess + excess))).replace_if(x.lt(1.0), f64::NAN)
}

/// `ln(1 + argument)`, or `ln(2a)` where `a` is so large that the two agree and the argument may have overflowed.
fn inverse<'a>(a: Real<'a>, argument: Real<'a>) -> Real<'a> {
    let is_large = a.gt(two_to(a.body.format.precision()));
    let logarithm = log1p(is_large.select(a, argument));
    logarithm.replace_if(is_large, logarithm + LN_2.0)
}

pub fn atanh(x: Real) -> Real {
    let a = x.abs();
    let result = log1p((a + quotient(a * a, 1.0 - a)) * 2.0) * 0.5;
    result.replace_if(a.eq(1.0), f64::INFINITY).replace_if(a.gt(1.0), f64::NAN).times_sign_of(x)
}

fn log1p(x: Real) -> Real {
    x.body.call(Operation::Std(OpenclStd100Op::log1p), x)
}
