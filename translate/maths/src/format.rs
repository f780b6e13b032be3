//! The two floating-point formats.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Float,
    Double,
}

impl Format {
    pub fn of(ty: llvm::Type) -> Option<Self> {
        [Self::Float, Self::Double].into_iter().find(|format| ty.context().float(format.width() as u32) == Some(ty))
    }

    pub fn choose<T>(self, float: T, double: T) -> T {
        match self {
            Self::Float => float,
            Self::Double => double,
        }
    }

    pub fn width(self) -> i64 {
        self.choose(32, 64)
    }

    /// The bits of a significand, with the leading one.
    pub fn precision(self) -> i64 {
        self.choose(24, 53)
    }

    pub fn fraction_bits(self) -> i64 {
        self.precision() - 1
    }

    /// Also the exponent of the largest finite number.
    pub fn bias(self) -> i64 {
        self.choose(127, 1023)
    }

    pub fn sign_bit(self) -> i64 {
        -1 << (self.width() - 1)
    }

    /// The leading one of a significand, and the encoding of the smallest normal number.
    pub fn leading_bit(self) -> i64 {
        1 << self.fraction_bits()
    }

    /// The encoding of a normal power of two.
    pub fn power_bits(self, exponent: i64) -> i64 {
        (exponent + self.bias()) << self.fraction_bits()
    }

    pub fn infinity_bits(self) -> i64 {
        self.power_bits(self.bias() + 1)
    }
}

/// `2^exponent`, for the exponent of a normal `double`.
pub fn two_to(exponent: i64) -> f64 {
    f64::from_bits(Format::Double.power_bits(exponent) as u64)
}
