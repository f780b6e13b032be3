//! Exponentials, as `2^k * e^r` with `|r|` up to `ln(2) / 2`.

use std::f64::consts::LOG2_E;

use crate::{
    code::{Int, Real},
    coefficients::{EXP, LN_2, LN_2_PIECES, LN_10},
    format::Format,
    pair::Pair,
};

pub fn exp(x: Real) -> Real {
    scaled_exp(x, 0)
}

/// `2^shift * e^x`, which overflows only if the product does.
pub fn scaled_exp(x: Real, shift: i64) -> Real {
    let (r, k) = reduce(x.clamp_magnitude(saturating_exponent(x.body.format) * LN_2.0));
    scale(reduced_expm1(r) + 1.0, k + shift)
}

pub fn exp2(x: Real) -> Real {
    let x = x.clamp_magnitude(saturating_exponent(x.body.format));
    let (nearest, k) = x.nearest_multiple(1.0);
    scale(reduced_expm1((x - nearest) * LN_2.0) + 1.0, k)
}

pub fn exp10(x: Real) -> Real {
    exp_of_pair(Pair::from(x.clamp_magnitude(saturating_exponent(x.body.format))) * LN_10)
}

pub fn expm1(x: Real) -> Real {
    let format = x.body.format;
    let least = -(format.precision() + 2) as f64 * LN_2.0;
    let (r, k) = reduce(x.replace_if(x.lt(least), least).at_most((format.bias() + 1) as f64 * LN_2.0 + 0.25));
    let reduced = reduced_expm1(r);
    // `2^k` may overflow where the result does not.
    let half_power = (k - 1).power_of_two();
    let result = half_power.mul_add(reduced, half_power - 0.5) * 2.0;
    result.replace_if(k.eq(0), reduced).replace_if(x.eq(0.0), x)
}

/// The error before the last rounding is under half an ulp, so a result that the format can hold is exact.
pub fn exp_of_pair(x: Pair) -> Real {
    let (fraction, k) = exp_parts(x);
    scale(fraction, k)
}

/// `e^x` as a number near 1 and an exponent for [`scale`].
pub fn exp_parts(x: Pair) -> (Real, Int) {
    let body = x.high.body;
    let limit = saturating_exponent(body.format) * LN_2.0;
    let (high, low) = (x.high.clamp_magnitude(limit), x.low.replace_if(x.high.abs().gt(limit), 0.0));
    let (nearest, k) = high.nearest_multiple(LOG2_E);
    let [ln_2_high, ln_2_low] = LN_2_PIECES.entries(body.format);
    let r = Pair::sum(nearest.mul_add(-ln_2_high, high), nearest.mul_add(-ln_2_low, low));
    let leading = Pair::ordered_sum(body.real(1.0), r.high);
    let tail = (r.high * r.high).mul_add(EXP.at(r.high), r.low.mul_add(leading.high, leading.low));
    (leading.high + tail, k)
}

/// `x * 2^k`, in two steps since the power alone may be out of range.
pub fn scale<'a>(x: Real<'a>, k: Int<'a>) -> Real<'a> {
    let half = k.signed_shr(1);
    x * half.power_of_two() * (k - half).power_of_two()
}

/// Two to this overflows, and its reciprocal rounds to zero.
fn saturating_exponent(format: Format) -> f64 {
    (format.bias() + format.precision() + 4) as f64
}

fn reduce(x: Real) -> (Real, Int) {
    let (nearest, k) = x.nearest_multiple(LOG2_E);
    let [ln_2_high, ln_2_low] = LN_2_PIECES.entries(x.body.format);
    (nearest.mul_add(-ln_2_low, nearest.mul_add(-ln_2_high, x)), k)
}

fn reduced_expm1(r: Real) -> Real {
    (r * r).mul_add(EXP.at(r), r)
}
