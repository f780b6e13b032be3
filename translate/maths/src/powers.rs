//! Powers, as `e^(y ln |x|)` with the product in twice the precision.

use crate::{
    code::{Bool, Int, Real},
    exponentials::exp_of_pair,
    format::two_to,
    logarithms::log_as_pair,
    pair::Pair,
};

pub fn pow<'a>(x: Real<'a>, y: Real<'a>) -> Real<'a> {
    // Beyond this, the power of any number but 1 overflows or vanishes.
    let clamped = y.clamp_magnitude(two_to(x.body.format.precision() + 12));
    let magnitude = exp_of_pair(log_as_pair(x.abs()) * Pair::from(clamped));
    let (is_integer, half) = (y.floor().eq(y), y * 0.5);
    with_special_cases(x, magnitude, y.lt(0.0), is_integer & half.floor().ne(half))
        .replace_if(x.lt(0.0) & x.is_finite() & !is_integer | y.is_nan(), f64::NAN)
        .replace_if(y.eq(0.0) | x.eq(1.0), 1.0)
}

pub fn pown<'a>(x: Real<'a>, n: Int<'a>) -> Real<'a> {
    let magnitude = exp_of_pair(log_as_pair(x.abs()) * exactly(n));
    with_special_cases(x, magnitude, n.lt(0), n.has_bit(0)).replace_if(n.eq(0), 1.0)
}

pub fn rootn<'a>(x: Real<'a>, n: Int<'a>) -> Real<'a> {
    let (magnitude, is_odd) = (exp_of_pair(log_as_pair(x.abs()) / exactly(n)), n.has_bit(0));
    with_special_cases(x, magnitude, n.lt(0), is_odd).replace_if(n.eq(0) | x.lt(0.0) & !is_odd, f64::NAN)
}

/// `float` holds only 24 bits of an integer.
fn exactly(n: Int) -> Pair {
    Pair::ordered_sum((n & !0xff).to_real(), (n & 0xff).to_real())
}

/// Deals with the base's sign, and a base of zero, infinity or NaN. The conditions describe the exponent.
fn with_special_cases<'a>(x: Real<'a>, magnitude: Real<'a>, is_negative: Bool<'a>, is_odd: Bool<'a>) -> Real<'a> {
    let is_zero = x.eq(0.0);
    let extreme = (is_zero ^ is_negative).select(x.body.real(0.0), x.body.real(f64::INFINITY));
    let magnitude = magnitude.replace_if(is_zero | !x.is_finite(), extreme);
    magnitude.replace_if(is_odd, magnitude.times_sign_of(x)).replace_if(x.is_nan(), x)
}
