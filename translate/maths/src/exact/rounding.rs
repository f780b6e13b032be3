//! The short way to a correctly rounded quotient or root, which settles nearly all cases.

use crate::{
    code::{Bool, Real},
    format::two_to,
    pair::Pair,
};

/// `a * b - near` with a single rounding, for a product within a factor of two of `near`.
pub fn residual<'a>(a: Real<'a>, b: Real<'a>, near: Real<'a>) -> Real<'a> {
    if a.body.library.has_fma {
        return a.fused_mul_add(b, -near);
    }
    let product = Pair::product(a, b);
    (product.high - near) + product.low
}

/// `estimate - excess`, and whether it is sure to be rounded correctly although `excess` has only 19 good bits.
///
/// This is Ziv's test. With an excess of a few ulp, about one result in 50,000 is too near a tie to pass.
pub fn corrected<'a>(estimate: Real<'a>, excess: Real<'a>) -> (Real<'a>, Bool<'a>) {
    let [one_end, other_end] = [-1.0, 1.0].map(|side| excess.mul_add(side * two_to(-18) - 1.0, estimate));
    (one_end, one_end.eq(other_end))
}
