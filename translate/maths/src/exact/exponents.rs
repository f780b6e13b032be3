//! Reading and changing the exponent.

use super::unpacked::Unpacked;
use crate::code::{Int, Real};

pub fn ldexp<'a>(x: Real<'a>, count: Int<'a>) -> Real<'a> {
    let (parts, beyond_range) = (Unpacked::new(x), 3 * x.body.format.bias());
    let exponent = parts.exponent + count.max(-beyond_range).min(beyond_range);
    let bits = Unpacked { exponent, ..parts }.pack(x.body.word(0)) | x.sign_bit();
    x.is_regular().select(bits.decode(), x)
}

pub fn ilogb(x: Real) -> Int {
    let exponent = x.is_finite().select(Unpacked::new(x).exponent, x.body.int(i32::MAX.into()));
    exponent.replace_if(x.is_zero(), i64::from(i32::MIN))
}

pub fn logb(x: Real) -> Real {
    x.is_finite().select(Unpacked::new(x).exponent.to_real(), x.abs()).replace_if(x.is_zero(), f64::NEG_INFINITY)
}
