//! The square root.

use super::{
    rounding::{corrected, residual},
    unpacked::Unpacked,
};
use crate::{code::Real, estimates::root_and_slope, format::two_to};

pub fn sqrt(x: Real) -> Real {
    let format = x.body.format;
    // Here the estimates are valid and the residual is normal.
    let is_ordinary = x.bits().is_within(format.power_bits(format.choose(-76, -126)), format.power_bits(126));
    let (estimate, slope) = root_and_slope(x, format.choose(0, 2));
    let (root, is_certain) = corrected(estimate, residual(estimate, estimate, x) * slope);
    (is_ordinary & is_certain).branch(|| root, || sqrt_in_integers(x))
}

fn sqrt_in_integers(x: Real) -> Real {
    let (format, unpacked) = (x.body.format, Unpacked::new(x));
    let radicand = unpacked.significand << (unpacked.exponent & 1).to_word();
    let (estimate, slope) = root_and_slope(radicand.to_real() * two_to(format.fraction_bits()), format.choose(0, 2));
    let estimate = estimate.to_word();
    // The square wraps, but its distance from that of a close root is small.
    let square = radicand << format.fraction_bits();
    // The correction is wrong only very near an integer, so it leads to the nearest root or the one below.
    let root = estimate + ((square - estimate * estimate).to_real() * slope).floor().to_i32().to_word();
    // (root + 1/2)^2 = root^2 + root + 1/4.
    let significand = root + (square - root * root).gt(root).to_word();
    let result = Unpacked { significand, exponent: unpacked.exponent.signed_shr(1) }.pack_normal().decode();

    let special = x.replace_if(x.bits().unsigned_ge(format.sign_bit() + 1), f64::NAN);
    x.bits().is_within(1, format.infinity_bits()).select(result, special)
}
