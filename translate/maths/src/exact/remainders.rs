//! The remainders of division.

use spirv::OpenclStd100Op;

use super::unpacked::Unpacked;
use crate::{
    Operation,
    code::{Int, Real},
    estimates::close_reciprocal,
};

pub fn fmod<'a>(x: Real<'a>, y: Real<'a>) -> Real<'a> {
    reduce(x, y, |division| division.remainder)
}

pub fn remainder<'a>(x: Real<'a>, y: Real<'a>) -> Real<'a> {
    reduce(x, y, |Division { remainder, quotient, divisor }| {
        // A tie goes to the even quotient.
        remainder.replace_if(((remainder << 1) + (quotient & 1)).gt(divisor), remainder - divisor)
    })
}

/// A division of words that rounds down. Only the quotient's low bits are kept.
struct Division<'a> {
    remainder: Int<'a>,
    quotient: Int<'a>,
    divisor: Int<'a>,
}

fn reduce<'a>(x: Real<'a>, y: Real<'a>, choose: fn(Division<'a>) -> Int<'a>) -> Real<'a> {
    let (a, b) = (Unpacked::new(x), Unpacked::new(y));
    // The unit is half an ulp of `y`, since an `x` in the binade below may be nearer to `y` than to zero.
    let (divisor, exponent) = (b.significand << 1, b.exponent - 1);
    (x.is_regular() & y.is_regular() & a.exponent.ge(exponent)).branch(
        || {
            let units = choose(long_division(a.significand, a.exponent - exponent, divisor)).to_real();
            let scale = exponent - x.body.format.fraction_bits();
            x.body.call(Operation::Std(OpenclStd100Op::ldexp), (units.times_sign_of(x), scale))
        },
        || x.replace_if(!x.is_finite() | y.is_zero() | y.is_nan(), f64::NAN),
    )
}

/// Divides `dividend << shift`, for a dividend below the divisor.
fn long_division<'a>(dividend: Int<'a>, shift: Int<'a>, divisor: Int<'a>) -> Division<'a> {
    let body = dividend.body;
    let inverse = close_reciprocal(divisor.to_real());
    // A digit is short enough to be estimated within 3/4, so the signed remainder stays below the divisor.
    let digit_bits = body.format.precision() - 6;
    let [remainder, quotient, _] = body.repeat_while(
        [dividend, body.word(0), shift],
        |[_, _, shift]| shift.gt(0),
        |[remainder, _, shift]| {
            let step = shift.min(digit_bits);
            let digit = (remainder.to_real() * inverse * step.power_of_two()).rint().to_word();
            [(remainder << step.to_word()) - digit * divisor, digit, shift - step]
        },
    );
    let overshot = remainder.lt(0);
    let remainder = remainder.replace_if(overshot, remainder + divisor);
    Division { remainder, quotient: quotient - overshot.to_word(), divisor }
}
