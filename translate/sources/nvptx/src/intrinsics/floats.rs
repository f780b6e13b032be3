//! The functions of floating-point numbers that NVIDIA defines more closely than OpenCL does.

use std::f64::consts::FRAC_1_SQRT_2;

use llvm::{FloatPredicate, IntPredicate, Opcode, Value};
use passes::operations::width;
use spirv::{FPRoundingMode as Rounding, Op, OpenclStd100Op as Std};

use super::Site;

impl<'c> Site<'_, 'c> {
    /// `converted`, or the least integer if the argument is NaN. Only from 32 bits to 32 does PTX give OpenCL's 0.
    pub(super) fn with_ptx_nan(&self, converted: Value<'c>) -> Value<'c> {
        let (real, ty) = (self.arguments[0], converted.ty());
        if width(real.ty()) == 32 && width(ty) == 32 {
            return converted;
        }
        self.select(self.fcmp(FloatPredicate::Uno, real, real), ty.const_int(1 << (width(ty) - 1)), converted)
    }

    pub(super) fn to_integer(&self, op: Op, rounding: Option<Rounding>) -> Value<'c> {
        let real = self.arguments[0];
        let whole = match rounding {
            Some(Rounding::RTE) => self.builtin(Std::rint, real.ty(), &[real]),
            Some(Rounding::RTP) => self.builtin(Std::ceil, real.ty(), &[real]),
            Some(Rounding::RTN) => self.builtin(Std::floor, real.ty(), &[real]),
            _ => real,
        };
        let name = if op == Op::ConvertFToS { "llvm.fptosi.sat" } else { "llvm.fptoui.sat" };
        self.intrinsic(name, &[self.call.ty(), real.ty()], &[whole])
    }

    pub(super) fn exponent(&self) -> Value<'c> {
        let real = self.arguments[0];
        let is_zero_or_nan = self.fcmp(FloatPredicate::Ueq, real, real.ty().zero());
        self.select(is_zero_or_nan, self.int(1 << 31), self.builtin(Std::ilogb, self.call.ty(), &[real]))
    }

    pub(super) fn saturate(&self) -> Value<'c> {
        let (real, ty) = (self.arguments[0], self.call.ty());
        let capped = self.builtin(Std::fmin, ty, &[real, ty.const_float(1.0)]);
        self.select(self.fcmp(FloatPredicate::Ogt, real, ty.zero()), capped, ty.zero())
    }

    /// It reads and writes the upper word only.
    pub(super) fn coarse_reciprocal(&self, root: bool) -> Value<'c> {
        let (ty, long) = (self.call.ty(), self.context().int(64));
        let coarse = |real| {
            let bits = self.bitcast(real, long);
            let is_tiny = self.is(self.by(Opcode::And, bits, f64::INFINITY.to_bits()), IntPredicate::Eq, 0);
            let kept = self.and(bits, self.select(is_tiny, long.const_int(1 << 63), long.const_int(!0 << 32)));
            self.select(self.fcmp(FloatPredicate::Uno, real, real), real, self.bitcast(kept, ty))
        };
        let real = coarse(self.arguments[0]);
        coarse(if root { self.builtin(Std::rsqrt, ty, &[real]) } else { self.fdiv(ty.const_float(1.0), real) })
    }

    pub(super) fn length(&self, inverse: bool) -> Value<'c> {
        let ty = self.call.ty();
        let length = self.arguments[1..]
            .iter()
            .fold(self.arguments[0], |length, side| self.builtin(Std::hypot, ty, &[length, *side]));
        if inverse { self.fdiv(ty.const_float(1.0), length) } else { length }
    }

    /// `erfc(-x / sqrt(2)) / 2`. Far in the tail, the rounding of that argument is amplified, and so is corrected for.
    pub(super) fn normal_distribution(&self) -> Value<'c> {
        /// What `1 / sqrt(2)` is more than its nearest `double`.
        const REST: f64 = -4.833_646_656_726_457e-17;
        let (x, ty) = (self.fneg(self.arguments[0]), self.call.ty());
        let high = if width(ty) == 32 { f64::from(FRAC_1_SQRT_2 as f32) } else { FRAC_1_SQRT_2 };
        let [high, low] = [high, (FRAC_1_SQRT_2 - high) + REST].map(|part| ty.const_float(part));
        let scaled = self.fmul(x, high);
        let lost = self.fadd(self.builtin(Std::fma, ty, &[x, high, self.fneg(scaled)]), self.fmul(x, low));
        let half = self.fmul(self.builtin(Std::erfc, ty, &[scaled]), ty.const_float(0.5));
        let corrected = self.fsub(half, self.fmul(self.fmul(self.fadd(scaled, scaled), lost), half));
        let is_above = |value, bound| self.fcmp(FloatPredicate::Ogt, value, ty.const_float(bound));
        self.select(self.and(is_above(scaled, 1.0), is_above(half, 0.0)), corrected, half)
    }

    /// No `float` has a result so near to a tie that the roundings in `double` would matter.
    pub(super) fn nearest_rsqrt(&self) -> Value<'c> {
        let double = self.context().float(64).unwrap_or(self.call.ty());
        let root = self.builtin(Std::sqrt, double, &[self.cast(Opcode::FPExt, self.arguments[0], double)]);
        self.cast(Opcode::FPTrunc, self.fdiv(double.const_float(1.0), root), self.call.ty())
    }
}
