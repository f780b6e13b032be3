//! Integers.

use llvm::Opcode;

use super::{Body, Bool, Like, Real, Values};

scalar! {
    /// An `i32` or an `i64`, whose arithmetic wraps. Comparisons are signed unless their names say otherwise, `>>`
    /// shifts zeros in, and `/` is unsigned. A *word* is as wide as the function's format.
    Int
}

operators!(Int: Add add = add, Sub sub = sub, Mul mul = mul, Div div = udiv);
operators!(Int: BitAnd bitand = and, BitOr bitor = or, BitXor bitxor = xor, Shl shl = shl, Shr shr = lshr);

impl<'a> Like<Int<'a>> for i64 {
    fn like(self, peer: Int<'a>) -> Int<'a> {
        peer.constant(self)
    }
}

impl std::ops::Neg for Int<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.constant(0) - self
    }
}

impl<'a> Int<'a> {
    comparisons!(icmp, IntPredicate: eq = Eq, ne = Ne, lt = Slt, gt = Sgt, ge = Sge);
    comparisons!(icmp, IntPredicate: unsigned_lt = Ult, unsigned_ge = Uge);

    /// A constant of the same width.
    pub fn constant(self, value: i64) -> Self {
        self.with(self.value.ty().const_signed(value))
    }

    pub fn replace_if(self, condition: Bool<'a>, other: impl Like<Self>) -> Self {
        condition.select(other.like(self), self)
    }

    pub fn min(self, other: impl Like<Self>) -> Self {
        self.replace_if(self.gt(other), other)
    }

    pub fn max(self, other: impl Like<Self>) -> Self {
        self.replace_if(self.lt(other), other)
    }

    /// Whether `start <= self < end`.
    pub fn is_within(self, start: i64, end: i64) -> Bool<'a> {
        (self - start).unsigned_lt(end - start)
    }

    pub fn has_bit(self, index: i64) -> Bool<'a> {
        (self & (1 << index)).ne(0)
    }

    pub fn signed_shr(self, count: i64) -> Self {
        self.with(self.body.builder().ashr(self.value, self.constant(count).value))
    }

    pub fn leading_zeros(self) -> Self {
        let zero_is_poison = self.value.context().const_bool(false);
        self.with(self.body.builder().intrinsic("llvm.ctlz", &[self.value.ty()], &[self.value, zero_is_poison]))
    }

    fn resize(self, width: i64, signed: bool) -> Self {
        self.with(self.body.builder().resize(self.value, self.body.int_type(width), signed))
    }

    pub fn to_i32(self) -> Self {
        self.resize(32, true)
    }

    pub fn zero_extend(self) -> Self {
        self.resize(64, false)
    }

    /// Zero-extends or truncates.
    pub fn to_unsigned_word(self) -> Self {
        self.resize(self.body.format.width(), false)
    }

    pub fn to_word(self) -> Self {
        self.resize(self.body.format.width(), true)
    }

    /// The nearest number to this signed integer.
    pub fn to_real(self) -> Real<'a> {
        self.cast(Opcode::SIToFP)
    }

    /// The number that this word encodes.
    pub fn decode(self) -> Real<'a> {
        self.cast(Opcode::BitCast)
    }

    fn cast(self, opcode: Opcode) -> Real<'a> {
        Real { body: self.body, value: self.body.builder().cast(opcode, self.value, self.body.real_type()) }
    }

    /// `2^self`, for the exponent of a normal number.
    pub fn power_of_two(self) -> Real<'a> {
        let format = self.body.format;
        ((self + format.bias()).to_word() << format.fraction_bits()).decode()
    }
}

impl<'a> Bool<'a> {
    /// 0 or 1.
    pub fn to_word(self) -> Int<'a> {
        self.select(self.body.word(1), self.body.word(0))
    }

    pub fn to_i32(self) -> Int<'a> {
        self.select(self.body.int(1), self.body.int(0))
    }
}
