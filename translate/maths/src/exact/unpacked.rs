//! Magnitudes as integers: classifying them, taking them apart, and putting them together again.

use crate::code::{Bool, Int, Real};

impl<'a> Real<'a> {
    pub fn is_zero(self) -> Bool<'a> {
        self.magnitude_bits().eq(0)
    }

    pub fn is_finite(self) -> Bool<'a> {
        self.magnitude_bits().lt(self.body.format.infinity_bits())
    }

    /// Finite and not zero.
    pub fn is_regular(self) -> Bool<'a> {
        self.magnitude_bits().is_within(1, self.body.format.infinity_bits())
    }
}

/// The magnitude `significand * 2^(exponent - (p - 1))`.
#[derive(Clone, Copy)]
pub struct Unpacked<'a> {
    /// A word of `p` bits, with the leading one set.
    pub significand: Int<'a>,
    /// An `i32`, which may be out of the format's range.
    pub exponent: Int<'a>,
}

impl<'a> Unpacked<'a> {
    /// For a normal number.
    pub fn normal(x: Real<'a>) -> Self {
        Self::of_bits(x.magnitude_bits())
    }

    /// For any regular number. Zero comes out as a number below all those, and infinity and NaN as numbers above them.
    pub fn new(x: Real<'a>) -> Self {
        let (format, bits) = (x.body.format, x.magnitude_bits());
        let shift = (bits.leading_zeros().to_i32() - (format.width() - format.precision())).max(0);
        let shifted = Self::of_bits(bits << shift.to_word());
        Self { exponent: shifted.exponent - shift, ..shifted }
    }

    fn of_bits(bits: Int<'a>) -> Self {
        let format = bits.body.format;
        Self {
            significand: bits & (format.leading_bit() - 1) | format.leading_bit(),
            exponent: (bits >> format.fraction_bits()).to_i32() - format.bias(),
        }
    }

    /// The significand as a number in [1, 2).
    pub fn fraction(self) -> Real<'a> {
        Self { exponent: self.exponent.constant(0), ..self }.pack_normal().decode()
    }

    /// The encoding, if the exponent is in the normal range. A significand that was rounded up to `2^p` carries.
    pub fn pack_normal(self) -> Int<'a> {
        let format = self.exponent.body.format;
        ((self.exponent + (format.bias() - 1)).to_word() << format.fraction_bits()) + self.significand
    }

    /// The encoding, with overflow and gradual underflow.
    ///
    /// The significand is already rounded to nearest. `excess`, a word, is 1, 0 or -1 as the true magnitude is above,
    /// at or below it, which settles what would otherwise look like a tie in a subnormal result.
    pub fn pack(self, excess: Int<'a>) -> Int<'a> {
        let format = excess.body.format;
        let exponent = self.exponent.max(1 - format.bias());
        let shift = ((exponent - self.exponent).min(format.precision() + 2) + 2).to_word();
        let extended = (self.significand << 2) + excess;
        let below_half = (excess.constant(1) << (shift - 1)) - 1;
        let significand = (extended + below_half + (extended >> shift & 1)) >> shift;
        let bits = Self { significand, exponent }.pack_normal();
        bits.replace_if(exponent.gt(format.bias()), format.infinity_bits())
    }
}
