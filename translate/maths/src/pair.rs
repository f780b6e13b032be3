//! Numbers of twice the format's precision, as unevaluated sums.

use crate::{
    code::{Body, Like, Real, Values},
    estimates::close_reciprocal,
};

/// A number as the sum of two `double`s.
#[derive(Clone, Copy)]
pub struct Constant(pub f64, pub f64);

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

    /// The exact sum, provided that `large` is a multiple of the last place of `small`.
    pub fn ordered_sum(large: Real<'a>, small: Real<'a>) -> Self {
        let high = large + small;
        Self { high, low: small - (high - large) }
    }

    pub fn constant(body: &'a Body<'a>, Constant(high, low): Constant) -> Self {
        let rounded = body.format.choose(f64::from(high as f32), high);
        Self { high: body.real(rounded), low: body.real((high - rounded) + low) }
    }

    pub fn rounded(self) -> Real<'a> {
        self.high + self.low
    }

    /// Makes `high` the nearest number to the sum.
    pub fn normalised(self) -> Self {
        Self::ordered_sum(self.high, self.low)
    }

    /// Adds a term whose own rounding error does not matter.
    pub fn plus_small(self, small: Real<'a>) -> Self {
        Self { low: self.low + small, ..self }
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

impl<'a> Like<Pair<'a>> for Pair<'a> {
    fn like(self, _: Self) -> Self {
        self
    }
}

impl<'a> Like<Pair<'a>> for Constant {
    fn like(self, peer: Pair<'a>) -> Pair<'a> {
        Pair::constant(peer.high.body, self)
    }
}

impl<'a> From<Real<'a>> for Pair<'a> {
    fn from(high: Real<'a>) -> Self {
        Self { high, low: high.body.real(0.0) }
    }
}

impl std::ops::Neg for Pair<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        Self { high: -self.high, low: -self.low }
    }
}

impl<T: Like<Self>> std::ops::Add<T> for Pair<'_> {
    type Output = Self;

    fn add(self, other: T) -> Self {
        let other = other.like(self);
        Self::sum(self.high, other.high).plus_small(self.low + other.low).normalised()
    }
}

impl<T: Like<Self>> std::ops::Mul<T> for Pair<'_> {
    type Output = Self;

    fn mul(self, other: T) -> Self {
        let other = other.like(self);
        let Self { high, low } = Self::product(self.high, other.high);
        Self { high, low: self.high.mul_add(other.low, self.low.mul_add(other.high, low)) }
    }
}

/// The divisor must be [moderate](crate::estimates).
impl std::ops::Div for Pair<'_> {
    type Output = Self;

    fn div(self, divisor: Self) -> Self {
        let inverse = close_reciprocal(divisor.high);
        let estimate = self.high * inverse;
        let product = Self::product(estimate, divisor.high);
        let residual = (-estimate).mul_add(divisor.low, ((self.high - product.high) - product.low) + self.low);
        Self::ordered_sum(estimate, residual * inverse)
    }
}
