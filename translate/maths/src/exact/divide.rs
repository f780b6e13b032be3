//! Division.

use super::unpacked::Unpacked;
use crate::{code::Real, estimates::close_reciprocal, format::two_to};

/// All operands share the division of significands. Only unpacking and packing have a slow path.
pub fn divide<'a>(x: Real<'a>, y: Real<'a>) -> Real<'a> {
    let format = x.body.format;
    let are_normal = x.is_normal() & y.is_normal();
    let [a, b] = are_normal.branch(|| [x, y].map(Unpacked::normal), || [x, y].map(Unpacked::new));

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

    let is_ordinary = are_normal & exponent.is_within(1 - format.bias(), format.bias() + 1);
    let magnitude = is_ordinary.branch(
        || quotient.pack_normal(),
        || {
            let (top, bottom, infinity) = (x.magnitude_bits(), y.magnitude_bits(), format.infinity_bits());
            let special = top.gt(bottom).select(top.constant(infinity), top.constant(0));
            let special = special.replace_if(top.eq(bottom) | x.is_unordered_with(y), !format.sign_bit());
            let excess = residual.replace_if(rounds_up, residual - divisor).max(-1).min(1);
            (x.is_regular() & y.is_regular()).select(quotient.pack(excess), special)
        },
    );
    (magnitude | (x.bits() ^ y.bits()) & format.sign_bit()).decode()
}
