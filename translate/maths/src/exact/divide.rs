//! Division.

use super::{
    rounding::{corrected, residual},
    unpacked::Unpacked,
};
use crate::{code::Real, estimates::close_reciprocal, format::two_to};

pub fn divide<'a>(x: Real<'a>, y: Real<'a>) -> Real<'a> {
    let format = x.body.format;
    // Within these exponents the estimate is valid, nothing overflows, and an excess that matters is normal.
    let divisor_range = format.choose(48, 125);
    let dividend_range = format.bias() - divisor_range - format.precision() - 5;
    let is_within = |value: Real<'a>, range: i64| {
        value.magnitude_bits().is_within(format.power_bits(-range), format.power_bits(range))
    };

    let inverse = close_reciprocal(y);
    let estimate = x * inverse;
    let (quotient, is_certain) = corrected(estimate, residual(estimate, y, x) * inverse);
    let is_zero = x.is_zero();
    let is_done = is_within(y, divisor_range) & (is_within(x, dividend_range) & is_certain | is_zero);
    // Correcting a zero could change its sign.
    is_done.branch(|| is_zero.select(estimate, quotient), || divide_in_integers(x, y))
}

fn divide_in_integers<'a>(x: Real<'a>, y: Real<'a>) -> Real<'a> {
    let (format, a, b) = (x.body.format, Unpacked::new(x), Unpacked::new(y));
    // The quotient of the significands is kept in [1, 2).
    let is_smaller = a.significand.lt(b.significand);
    let (dividend, divisor) = (a.significand << is_smaller.to_word(), b.significand);
    let exponent = a.exponent - b.exponent - is_smaller.to_i32();

    let inverse = close_reciprocal(divisor.to_real());
    let estimate = (dividend.to_real() * inverse * two_to(format.fraction_bits())).to_word();
    // Both terms wrap, but their difference is a few divisors at most.
    let residual = (dividend << format.fraction_bits()) - estimate * divisor;
    // The correction is wrong only very near an integer, so it leads to the nearest quotient or the one below.
    let correction = (residual.to_real() * inverse).floor().to_i32().to_word();
    let residual = residual - correction * divisor;
    let rounds_up = (residual << 1).gt(divisor);
    let quotient = Unpacked { significand: estimate + correction + rounds_up.to_word(), exponent };
    let excess = residual.replace_if(rounds_up, residual - divisor).max(-1).min(1);

    let (top, bottom) = (x.magnitude_bits(), y.magnitude_bits());
    let special = top.gt(bottom).select(top.constant(format.infinity_bits()), top.constant(0));
    let special = special.replace_if(top.eq(bottom) | x.is_unordered_with(y), !format.sign_bit());
    let magnitude = (x.is_regular() & y.is_regular()).select(quotient.pack(excess), special);
    (magnitude | (x.bits() ^ y.bits()) & format.sign_bit()).decode()
}
