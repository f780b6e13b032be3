//! Conversions that round or saturate, and tests of floats.

use crate::operations::{
    Neighbours,
    Sign::{self, Signed, Unsigned},
    clamp_to_int, compute, saturate, width,
};
use intrinsics::friendly::{Modifiers, Name};
use llvm::{
    FloatPredicate::{Oge, Olt, Uno},
    IntPredicate::{Slt, Ugt, Ult},
    Opcode::{self, Add, And, LShr, Or, Shl},
    Type, Value,
};
use spirv::{FPRoundingMode, Op};

use super::{
    Site, by_lane, core, expanded,
    integers::{greater, lesser},
    maths::{intrinsic, resized, widened},
};

/// The classes of `llvm.is.fpclass` that pass each test.
const CLASSES: [(Op, u32); 4] = [(Op::IsNan, 0x3), (Op::IsInf, 0x204), (Op::IsFinite, 0x1f8), (Op::IsNormal, 0x108)];

pub(super) fn lower<'c>(e: &Site<'_, 'c>, name: &Name, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let (op, Modifiers { saturated, rounding }) = (core(name)?, name.modifiers);
    let each = |shape, rule: &dyn Fn(Type<'c>, Value<'c>) -> Value<'c>| {
        by_lane(e, shape, arguments, |ty, a, _| Some(rule(ty, a[0])))
    };
    // A true lane of a vector has all bits set.
    let truth = |holds, ty| e.resize(holds, ty, e.site().ty().is_vector());
    let sign = if matches!(op, Op::ConvertFToS | Op::ConvertSToF | Op::SConvert) { Signed } else { Unsigned };
    match op {
        Op::ConvertFToS | Op::ConvertFToU => each("nf", &|ty, value| {
            let rounded = match rounding {
                Some(FPRoundingMode::RTE) => intrinsic(e, "rint", &[value]),
                Some(FPRoundingMode::RTP) => intrinsic(e, "ceil", &[value]),
                Some(FPRoundingMode::RTN) => intrinsic(e, "floor", &[value]),
                Some(FPRoundingMode::RTZ) | None => value,
            };
            let number =
                if saturated { e.select(e.fcmp(Uno, value, value), value.ty().zero(), rounded) } else { rounded };
            clamp_to_int(e, sign, widened(e, number), ty)
        }),
        Op::ConvertSToF | Op::ConvertUToF => each("fi", &|ty, value| to_float(e, sign, value, ty, rounding)),
        Op::FConvert => each("xf", &|ty, value| if ty.is_float() { narrowed(e, value, ty, rounding) } else { value }),
        Op::SConvert | Op::UConvert if saturated => each("ni", &|ty, value| saturate(e, sign, value, ty)),
        Op::SConvert | Op::UConvert => each("ni", &|ty, value| e.resize(value, ty, sign == Signed)),
        Op::SatConvertSToU => {
            each("ni", &|ty, value| saturate(e, Unsigned, greater(e, Signed, value, value.ty().zero()), ty))
        }
        Op::SatConvertUToS => each("ni", &|ty, value| {
            lesser(e, Unsigned, saturate(e, Unsigned, value, ty), Signed.greatest(ty, width(ty)))
        }),
        Op::ConvertFToBF16INTEL => each("nf", &|_, value| to_bfloat_bits(e, value)),
        Op::ConvertBF16ToFINTEL => {
            each("fn", &|ty, bits| e.bitcast(e.by(Shl, super::word(e, bits), 16u32), e.singles(ty)))
        }
        Op::SignBitSet => {
            each("nf", &|ty, value| truth(e.is(e.bitcast(value, e.ints(value.ty(), width(value.ty()))), Slt, 0), ty))
        }
        Op::IsNan | Op::IsInf | Op::IsFinite | Op::IsNormal => by_lane(e, "nf", arguments, |ty, a, _| {
            let classes = e.context().const_i32(CLASSES.iter().find(|row| row.0 == op)?.1);
            Some(truth(compute(e, "is.fpclass", e.context().bool(), &[a[0], classes]).ok()?, ty))
        }),
        _ => None,
    }
}

pub(super) fn narrowed<'c>(
    e: &Site<'_, 'c>,
    value: Value<'c>,
    ty: Type<'c>,
    rounding: Option<FPRoundingMode>,
) -> Value<'c> {
    match rounding.filter(|mode| *mode != FPRoundingMode::RTE && width(ty) < width(value.ty())) {
        Some(mode) => Neighbours::of(e, value, ty).towards(e, mode, e.fcmp(Olt, value, value.ty().zero())),
        None => resized(e, value, ty),
    }
}

fn to_float<'c>(
    e: &Site<'_, 'c>,
    sign: Sign,
    value: Value<'c>,
    ty: Type<'c>,
    rounding: Option<FPRoundingMode>,
) -> Value<'c> {
    let nearest = e.cast(sign.choose(Opcode::SIToFP, Opcode::UIToFP), value, ty);
    let Some(mode) = rounding.filter(|mode| *mode != FPRoundingMode::RTE) else { return nearest };
    let wanted = if sign == Signed { expanded(e, "abs", &[value]) } else { value };
    let size = widened(e, expanded(e, "fabs", &[nearest]));
    let is_past_all = e.fcmp(Oge, size, size.ty().const_float(2f64.powi(width(value.ty()) as i32)));
    let found = clamp_to_int(e, Unsigned, size, value.ty());
    let neighbours =
        Neighbours::around(e, nearest, e.or(is_past_all, e.icmp(Ugt, found, wanted)), e.icmp(Ult, found, wanted));
    neighbours.towards(e, mode, e.fcmp(Olt, nearest, ty.zero()))
}

/// Rounds to nearest, with ties to even.
fn to_bfloat_bits<'c>(e: &Site<'_, 'c>, value: Value<'c>) -> Value<'c> {
    let bits = e.bitcast(resized(e, value, e.singles(value.ty())), e.context().int(32));
    let rounded = e.add(e.by(Add, bits, 0x7fffu32), e.by(And, e.by(LShr, bits, 16u32), 1u32));
    let result = e.select(e.fcmp(Uno, value, value), e.by(Or, bits, 0x40_0000u32), rounded);
    e.resize(e.by(LShr, result, 16u32), e.context().int(16), false)
}
