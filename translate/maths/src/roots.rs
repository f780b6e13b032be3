//! The roots that need not be correctly rounded.

use crate::{
    code::Real,
    coefficients::CBRT,
    estimates::{quotient, root},
    exact::Unpacked,
    pair::Pair,
};

pub fn rsqrt(x: Real) -> Real {
    let parts = Unpacked::new(x);
    let reduced = parts.fraction() * (parts.exponent & 1).power_of_two();
    let estimate = reduced.estimate_root().estimate_reciprocal();
    let refined =
        (0..x.body.format.choose(1, 2)).fold(estimate, |y, _| (-reduced * y).mul_add(y, 1.0).mul_add(y * 0.5, y));
    let result = refined.replace_if(reduced.eq(1.0), 1.0) * (-parts.exponent.signed_shr(1)).power_of_two();
    result
        .replace_if(x.eq(f64::INFINITY), 0.0)
        .replace_if(x.bits().lt(0) | x.is_nan(), f64::NAN)
        .replace_if(x.is_zero(), x.body.real(f64::INFINITY).times_sign_of(x))
}

pub fn cbrt(x: Real) -> Real {
    const CBRT_2: f64 = 1.259_921;
    let (body, parts) = (x.body, Unpacked::new(x));
    // The offset keeps the dividend positive.
    let offset = body.format.bias();
    let exponent = (parts.exponent + 3 * offset) / 3 - offset;
    let leftover = parts.exponent - exponent * 3;
    let reduced = parts.fraction() * leftover.power_of_two();

    let factor = body.real(1.0).replace_if(leftover.eq(1), CBRT_2).replace_if(leftover.eq(2), CBRT_2 * CBRT_2);
    let y = (0..body.format.choose(0, 1)).fold(CBRT.at(parts.fraction()) * factor, |y, _| {
        (y * y).mul_add(-y, reduced).mul_add((y * y * 3.0).estimate_reciprocal(), y)
    });
    // The last of Newton's steps has an exact residual, so that a perfect cube gives its root.
    let square = Pair::product(y, y);
    let cube = square * Pair::from(y);
    let y = y + quotient((reduced - cube.high) - cube.low, square.high * 3.0);
    x.is_regular().select((y * exponent.power_of_two()).times_sign_of(x), x)
}

pub fn hypot<'a>(x: Real<'a>, y: Real<'a>) -> Real<'a> {
    let format = x.body.format;
    let larger = x.magnitude_bits().max(y.magnitude_bits());
    let exponent = ((larger >> format.fraction_bits()).to_i32() - format.bias()).max(1 - format.bias());
    let exponent = exponent.min(format.bias() - 1);
    let [a, b] = [x, y].map(|side| side * (-exponent).power_of_two());
    let result = root(a.mul_add(a, b * b)) * exponent.power_of_two();
    result.replace_if(x.abs().eq(f64::INFINITY) | y.abs().eq(f64::INFINITY), f64::INFINITY)
}
