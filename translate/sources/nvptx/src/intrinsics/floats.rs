//! The functions of floating-point numbers that NVIDIA defines more closely than OpenCL does.

use llvm::{FloatPredicate, Opcode, Value};
use passes::operations::width;
use spirv::OpenclStd100Op as Std;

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

    /// No `float` has a result so near to a tie that the roundings in `double` would matter.
    pub(super) fn nearest_rsqrt(&self) -> Value<'c> {
        let double = self.context().float(64).unwrap_or(self.call.ty());
        let root = self.builtin(Std::sqrt, double, &[self.cast(Opcode::FPExt, self.arguments[0], double)]);
        self.cast(Opcode::FPTrunc, self.fdiv(double.const_float(1.0), root), self.call.ty())
    }
}
