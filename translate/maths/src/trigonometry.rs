//! The circular functions.

use std::f64::consts::PI;

use crate::{
    code::{Int, Real},
    coefficients::{COS, SIN},
    estimates::quotient,
    pair::Pair,
    reduction::reduce,
};

pub fn sin(x: Real) -> Real {
    let (rest, quadrant) = reduce(x.abs());
    sine_in_quadrant(rest, quadrant).times_sign_of(x)
}

pub fn cos(x: Real) -> Real {
    let (rest, quadrant) = reduce(x.abs());
    sine_in_quadrant(rest, quadrant + 1)
}

pub fn tan(x: Real) -> Real {
    let (rest, quadrant) = reduce(x.abs());
    let [sine, cosine] = sine_and_cosine(rest);
    let [top, bottom] = quadrant.has_bit(0).select([-cosine, sine], [sine, cosine]);
    quotient(top, bottom).times_sign_of(x).replace_if(x.is_tiny(), x)
}

pub fn sinpi(x: Real) -> Real {
    shifted_sinpi(x.abs(), 0).times_sign_of(x)
}

pub fn cospi(x: Real) -> Real {
    shifted_sinpi(x.abs(), 1)
}

/// The sine of `a` half turns and some quarter turns. A zero is positive.
fn shifted_sinpi(a: Real, quarters: i64) -> Real {
    let within_turn = (a * 0.5).floor().mul_add(-2.0, a);
    let (multiple, quadrant) = within_turn.nearest_multiple(2.0);
    sine_in_quadrant(Pair::from(multiple.mul_add(-0.5, within_turn) * PI), quadrant + quarters) + 0.0
}

fn sine_in_quadrant<'a>(rest: Pair<'a>, quadrant: Int<'a>) -> Real<'a> {
    let [sine, cosine] = sine_and_cosine(rest);
    let magnitude = quadrant.has_bit(0).select(cosine, sine);
    magnitude.replace_if(quadrant.has_bit(1), -magnitude)
}

fn sine_and_cosine(Pair { high, low }: Pair) -> [Real; 2] {
    let square = high * high;
    [high + high.mul_add(square * SIN.at(square), low), square.mul_add(COS.at(square), -high * low) + 1.0]
}
