//! Numbers of twice the format's precision, as unevaluated sums.

use crate::code::{Body, Real, Values};

/// `high + low`, where `low` is much the smaller.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub high: Real<'a>,
    pub low: Real<'a>,
}

impl<'a> Values<'a> for Pair<'a> {
    fn flatten(self) -> Vec<llvm::Value<'a>> {
        [self.high, self.low].flatten()
    }

    fn gather(body: &'a Body<'a>, values: &mut impl Iterator<Item = llvm::Value<'a>>) -> Self {
        let [high, low] = Values::gather(body, values);
        Self { high, low }
    }
}

impl<'a> Pair<'a> {
    /// The exact sum, by Knuth's method.
    pub fn sum(a: Real<'a>, b: Real<'a>) -> Self {
        let high = a + b;
        let share_of_b = high - a;
        Self { high, low: (a - (high - share_of_b)) + (b - share_of_b) }
    }

    /// The exact product, by Dekker's method, provided that the operands' last bits and their product are normal.
    pub fn product(a: Real<'a>, b: Real<'a>) -> Self {
        let high = a * b;
        if a.body.library.has_fma {
            return Self { high, low: a.fused_mul_add(b, -high) };
        }
        let (a, b) = (Self::halves(a), Self::halves(b));
        // Each step is exact, so fusing it changes nothing.
        let terms = [(a.high, b.high), (a.high, b.low), (a.low, b.high), (a.low, b.low)];
        Self { high, low: terms.into_iter().fold(-high, |sum, (a, b)| a.mul_add(b, sum)) }
    }

    /// Two parts of at most `p / 2` bits each.
    fn halves(x: Real<'a>) -> Self {
        let unit = 1 << ((x.body.format.precision() + 1) / 2);
        let high = ((x.bits() + unit / 2) & -unit).decode();
        Self { high, low: x - high }
    }
}
