//! Logarithms, from `x = 2^k * (1 + f)` and `ln(1 + f) = 2 atanh(s)`, where `s = f / (2 + f)`.

use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E};

use crate::{
    code::Real,
    coefficients::{LN_2_PIECES, LOG, LOG_PAIR, LOG10_2, LOG10_E, TWO_THIRDS},
    estimates::{moderated, quotient},
    format::two_to,
    pair::Pair,
};

pub fn log(x: Real) -> Real {
    let (k, f) = reduce(x);
    with_special_cases(x, assemble(k, f, tail(f)))
}

pub fn log2(x: Real) -> Real {
    let (k, f) = reduce(x);
    with_special_cases(x, k + f.mul_add(LOG2_E, tail(f) * LOG2_E))
}

/// It works in pairs so that powers of ten give integers.
pub fn log10(x: Real) -> Real {
    let (k, f) = reduce(x);
    with_special_cases(x, (Pair::from(k) * LOG10_2 + Pair::ordered_sum(f, tail(f)) * LOG10_E).high)
}

pub fn log1p(x: Real) -> Real {
    let sum = Pair::sum(x, x.body.real(1.0));
    let (k, f) = reduce_normal(sum.high);
    let correction = sum.low * moderated(sum.high).estimate_reciprocal();
    let [f, correction] = k.eq(0.0).select([x, x.body.real(0.0)], [f, correction]);
    with_special_cases(sum.high, assemble(k, f, tail(f) + correction)).replace_if(x.eq(0.0), x)
}

/// The logarithm of a positive, finite number, to about `p + 11` bits.
pub fn log_as_pair(x: Real) -> Pair {
    let (body, (k, f)) = (x.body, reduce(x));
    let s = Pair::from(f) / Pair::ordered_sum(body.real(2.0), f);
    let square = s * s;
    let factor = Pair::constant(body, TWO_THIRDS);
    let factor = Pair::ordered_sum(factor.high, square.high.mul_add(LOG_PAIR.at(square.high), factor.low));
    let cubic = s * square * factor;
    let series = Pair::ordered_sum(s.high * 2.0, cubic.high).plus_small(s.low.mul_add(2.0, cubic.low));
    let [ln_2_high, ln_2_low] = LN_2_PIECES.entries(body.format);
    Pair::ordered_sum(k * ln_2_high, series.high).plus_small(k.mul_add(ln_2_low, series.low)).normalised()
}

/// `k` and `f`, with `1 + f` from `1 / √2` to `√2`.
fn reduce(x: Real) -> (Real, Real) {
    let format = x.body.format;
    let is_subnormal = x.lt(two_to(1 - format.bias()));
    // A subnormal number's encoding counts the least of them. Converting it cannot flush, as multiplying could.
    let (k, f) = reduce_normal(x.replace_if(is_subnormal, x.bits().to_real()));
    (k.replace_if(is_subnormal, k - (format.bias() + format.fraction_bits() - 1) as f64), f)
}

fn reduce_normal(x: Real) -> (Real, Real) {
    let fraction_bits = x.body.format.fraction_bits();
    let k = (x.bits() - x.body.real(FRAC_1_SQRT_2).bits()).signed_shr(fraction_bits);
    (k.to_i32().to_real(), (x.bits() - (k << fraction_bits)).decode() - 1.0)
}

/// `ln(1 + f) - f`. Since `2s = f - sf`, the error of `s` reaches only this small term.
fn tail(f: Real) -> Real {
    let s = quotient(f, f + 2.0);
    let square = s * s;
    s * square.mul_add(LOG.at(square), -f)
}

fn assemble<'a>(k: Real<'a>, f: Real<'a>, tail: Real<'a>) -> Real<'a> {
    let [ln_2_high, ln_2_low] = LN_2_PIECES.entries(k.body.format);
    k.mul_add(ln_2_high, f + k.mul_add(ln_2_low, tail))
}

fn with_special_cases<'a>(x: Real<'a>, result: Real<'a>) -> Real<'a> {
    x.lt(f64::INFINITY).select(result, x).replace_if(x.lt(0.0), f64::NAN).replace_if(x.eq(0.0), f64::NEG_INFINITY)
}
