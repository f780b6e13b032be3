//! Floating-point numbers.

use llvm::{FastMath, Opcode};

use super::{Body, Bool, Int, Like, Values};
use crate::format::two_to;

scalar! {
    /// A number of the function's format. Arithmetic and comparisons may take a subnormal number for zero, whereas
    /// what goes through `bits` is exact. Only `ne` is true of a NaN.
    Real
}

operators!(Real: Add add = fadd, Sub sub = fsub, Mul mul = fmul);

impl<'a> Like<Real<'a>> for f64 {
    fn like(self, peer: Real<'a>) -> Real<'a> {
        peer.body.real(self)
    }
}

impl<'a> std::ops::Sub<Real<'a>> for f64 {
    type Output = Real<'a>;

    fn sub(self, other: Real<'a>) -> Real<'a> {
        self.like(other) - other
    }
}

impl std::ops::Neg for Real<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.with(self.body.builder().fneg(self.value))
    }
}

impl<'a> Real<'a> {
    comparisons!(fcmp, FloatPredicate: eq = Oeq, ne = Une, lt = Olt, gt = Ogt, is_unordered_with = Uno);

    pub fn is_nan(self) -> Bool<'a> {
        self.is_unordered_with(self)
    }

    pub fn replace_if(self, condition: Bool<'a>, other: impl Like<Self>) -> Self {
        condition.select(other.like(self), self)
    }

    /// Keeps a NaN.
    pub fn at_most(self, limit: f64) -> Self {
        self.replace_if(self.gt(limit), limit)
    }

    /// Keeps a NaN.
    pub fn clamp_magnitude(self, limit: f64) -> Self {
        self.replace_if(self.lt(-limit), -limit).at_most(limit)
    }

    /// Whether the square is negligible beside 1.
    pub fn is_tiny(self) -> Bool<'a> {
        self.abs().lt(two_to(-self.body.format.precision() / 2 - 2))
    }

    /// The integer nearest to `self * factor`, which must be below `2^(p - 2)`, and its low bits as an `i32`. Unlike a
    /// conversion, this is not poison for a NaN.
    pub fn nearest_multiple(self, factor: f64) -> (Self, Int<'a>) {
        let shifter = self.body.real(1.5 * two_to(self.body.format.fraction_bits()));
        let shifted = self.mul_add(factor, shifter);
        (shifted - shifter, shifted.bits().to_i32() - shifter.bits().to_i32())
    }

    fn intrinsic(self, name: &str, others: &[Self]) -> Self {
        let arguments: Vec<_> = [self].iter().chain(others).map(|argument| argument.value).collect();
        self.with(self.body.builder().intrinsic(name, &[self.value.ty()], &arguments))
    }

    pub fn abs(self) -> Self {
        self.intrinsic("llvm.fabs", &[])
    }

    pub fn floor(self) -> Self {
        self.intrinsic("llvm.floor", &[])
    }

    pub fn rint(self) -> Self {
        self.intrinsic("llvm.rint", &[])
    }

    /// Rounds once or twice, as the device likes.
    pub fn mul_add(self, factor: impl Like<Self>, addend: impl Like<Self>) -> Self {
        self.intrinsic("llvm.fmuladd", &[factor.like(self), addend.like(self)])
    }

    /// Rounds once.
    pub fn fused_mul_add(self, factor: Self, addend: Self) -> Self {
        assert!(self.body.library.has_fma);
        self.intrinsic("llvm.fma", &[factor, addend])
    }

    /// `1 / self` to 2.5 ulp of `float`, for a magnitude from `2^-126` to `2^126`.
    pub fn estimate_reciprocal(self) -> Self {
        let estimate = self.body.builder().fdiv(self.body.real(1.0).value, self.value);
        estimate.add_fast_math(FastMath::ARCP | FastMath::AFN);
        self.with(estimate)
    }

    /// The square root to 5 ulp of `float`, for a positive number in the normal range of `float`.
    pub fn estimate_root(self) -> Self {
        let estimate = self.intrinsic("llvm.sqrt", &[]);
        estimate.value.add_fast_math(FastMath::AFN);
        estimate
    }

    fn cast(self, opcode: Opcode, width: i64) -> Int<'a> {
        Int { body: self.body, value: self.body.builder().cast(opcode, self.value, self.body.int_type(width)) }
    }

    /// Rounds toward zero. The result must fit.
    pub fn to_word(self) -> Int<'a> {
        self.cast(Opcode::FPToSI, self.body.format.width())
    }

    /// Rounds toward zero. The result must fit.
    pub fn to_i32(self) -> Int<'a> {
        self.cast(Opcode::FPToSI, 32)
    }

    pub fn bits(self) -> Int<'a> {
        self.cast(Opcode::BitCast, self.body.format.width())
    }

    pub fn magnitude_bits(self) -> Int<'a> {
        self.bits() & !self.body.format.sign_bit()
    }

    pub fn sign_bit(self) -> Int<'a> {
        self.bits() & self.body.format.sign_bit()
    }

    /// Negates this if `other` has its sign bit set.
    pub fn times_sign_of(self, other: Self) -> Self {
        (self.bits() ^ other.sign_bit()).decode()
    }
}
