//! The inverses of the circular functions.

use crate::{
    Operation,
    code::{Bool, Real},
    coefficients::{ASIN, ATAN, HALF_PI},
    estimates::{moderated, quotient, root},
    pair::Pair,
};

pub fn asin(x: Real) -> Real {
    let (is_outer, angle) = reduced_asin(x.abs());
    angle.replace_if(is_outer, quarter_turns_minus(1.0, angle + angle)).times_sign_of(x)
}

pub fn acos(x: Real) -> Real {
    let (is_outer, angle) = reduced_asin(x.abs());
    let outer = x.lt(0.0).select(quarter_turns_minus(2.0, angle + angle), angle + angle);
    is_outer.select(outer, quarter_turns_minus(1.0, angle.times_sign_of(x)))
}

/// Whether `a` is above 1/2. If so, also `acos(a) / 2`, and otherwise `asin(a)`.
fn reduced_asin(a: Real) -> (Bool, Real) {
    let (is_outer, haversine) = (a.gt(0.5), a.mul_add(-0.5, 0.5));
    let [sine, square] = is_outer.select([root(haversine), haversine], [a, a * a]);
    (is_outer, sine.mul_add(square * ASIN.at(square), sine).replace_if(a.gt(1.0), f64::NAN))
}

pub fn atan(x: Real) -> Real {
    let a = x.abs();
    let is_steep = a.gt(1.0);
    let angle = ATAN.odd_series(a.replace_if(is_steep, quotient(1.0, moderated(a))));
    angle.replace_if(is_steep, quarter_turns_minus(1.0, angle)).times_sign_of(x)
}

pub fn atan2<'a>(y: Real<'a>, x: Real<'a>) -> Real<'a> {
    let is_steep = y.magnitude_bits().gt(x.magnitude_bits());
    let [smaller, larger] = is_steep.select([x.abs(), y.abs()], [y.abs(), x.abs()]);
    let slope = x.body.call(Operation::Divide, [smaller, larger]);
    let angle = ATAN.odd_series(slope.replace_if(smaller.eq(f64::INFINITY), 1.0).replace_if(larger.is_zero(), 0.0));
    let flat = angle.replace_if(x.bits().lt(0), quarter_turns_minus(2.0, angle));
    let result = is_steep.select(quarter_turns_minus(1.0, angle.times_sign_of(x)), flat);
    result.times_sign_of(y).replace_if(x.is_unordered_with(y), f64::NAN)
}

fn quarter_turns_minus(turns: f64, angle: Real) -> Real {
    let half_pi = Pair::constant(angle.body, HALF_PI);
    half_pi.high * turns - (angle - half_pi.low * turns)
}
