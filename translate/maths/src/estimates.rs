//! Quotients and roots, refined from the device's estimates.
//!
//! Divisors and radicands must be *moderate*: in the normal range of `float`, even in a function for `double`.

use crate::{
    code::{Like, Real},
    format::two_to,
};

/// Newton's steps toward `1 / x`. Each doubles the estimate's 21 good bits, as far as the format allows.
pub fn reciprocal(x: Real, steps: u32) -> Real {
    (0..steps).fold(x.estimate_reciprocal(), |y, _| (-x).mul_add(y, 1.0).mul_add(y, y))
}

/// `1 / x` to a few ulp.
pub fn close_reciprocal(x: Real) -> Real {
    reciprocal(x, x.body.format.choose(0, 2))
}

/// Steps toward the square root of a positive number, each of which adds 20 good bits to the estimate's 20. Also gives
/// an estimate of the root's derivative.
pub fn root_and_slope(x: Real, steps: u32) -> (Real, Real) {
    let estimate = x.estimate_root();
    let slope = (estimate + estimate).estimate_reciprocal();
    ((0..steps).fold(estimate, |root, _| (-root).mul_add(root, x).mul_add(slope, root)), slope)
}

/// `x / y` to 1.5 ulp.
pub fn quotient<'a>(x: impl Like<Real<'a>>, y: Real<'a>) -> Real<'a> {
    let (x, inverse) = (x.like(y), reciprocal(y, y.body.format.choose(0, 1)));
    let estimate = x * inverse;
    (-estimate).mul_add(y, x).mul_add(inverse, estimate)
}

/// The square root to 1 ulp, of zero too.
pub fn root(x: Real) -> Real {
    root_and_slope(x, x.body.format.choose(1, 2)).0.replace_if(x.eq(0.0), x)
}

/// Caps a positive divisor whose quotient no longer matters when it is huge.
pub fn moderated(x: Real) -> Real {
    x.at_most(two_to(64))
}
