//! Numbers that differ between the formats, and polynomials.

use crate::{code::Real, format::Format};

pub struct Table {
    pub float: &'static [f64],
    pub double: &'static [f64],
}

impl Table {
    pub fn entries<const N: usize>(&self, format: Format) -> [f64; N] {
        format.choose(self.float, self.double).try_into().expect("as many entries as were generated")
    }

    /// The polynomial with these coefficients, by Horner's rule.
    pub fn at<'a>(&self, x: Real<'a>) -> Real<'a> {
        let coefficients = x.body.format.choose(self.float, self.double).iter().rev();
        coefficients.map(|&c| x.body.real(c)).reduce(|sum, c| sum.mul_add(x, c)).expect("a coefficient")
    }

    /// `x + x^3 * polynomial(x^2)`.
    pub fn odd_series<'a>(&self, x: Real<'a>) -> Real<'a> {
        let square = x * x;
        x.mul_add(square * self.at(square), x)
    }
}
