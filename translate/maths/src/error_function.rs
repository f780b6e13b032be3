//! The error function and its complement.

use crate::{
    code::Real,
    coefficients::{ERF, ERFC},
    estimates::quotient,
    exponentials::{exp_parts, scale},
    pair::Pair,
};

pub fn erf(x: Real) -> Real {
    let a = x.abs();

    a.lt(1.0).branch(|| a * ERF.at(a * a), || 1.0 - upper_tail(a)).times_sign_of(x)
}

pub fn erfc(x: Real) -> Real {
    let tail = upper_tail(x.abs());
    tail.replace_if(x.lt(0.0), 2.0 - tail).replace_if(x.eq(0.0), 1.0)
}

/// `erfc(a)` for `a` that is not negative.
fn upper_tail(a: Real) -> Real {
    // The result is zero well before the polynomial's range ends.
    let a = a.at_most(30.0);
    let (fraction, exponent) = exp_parts(-Pair::product(a, a));
    scale(quotient(ERFC.at(quotient(a - 3.0, a + 3.0)) * fraction, a + 3.0), exponent)
}
