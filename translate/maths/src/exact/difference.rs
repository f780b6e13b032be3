//! The positive difference.

use crate::code::Real;

/// As exact as the device's subtraction, so subnormal numbers may be flushed.
pub fn fdim<'a>(x: Real<'a>, y: Real<'a>) -> Real<'a> {
    (x.gt(y) | x.is_unordered_with(y)).select(x - y, x.body.real(0.0))
}
