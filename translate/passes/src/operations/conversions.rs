//! Conversions that saturate or that round in a given direction.

use common::Faults;
use common::{Error, Result};
use intrinsics::friendly::Modifiers;
use llvm::{
    FloatPredicate::{Oge, Ogt, Ole, Olt, Uno},
    IntPredicate, Opcode, Type, Value,
};
use spirv::{FPRoundingMode, Op};

use super::{
    Emitter,
    builtins::has_short_floats,
    emitter::{rounded_width, width},
    floats::{to_bits, without_sign},
    integers::{
        Sign::{self, Signed, Unsigned},
        saturate,
    },
    table::{Row, Rule::*},
};

pub const ROWS: &[Row] = &[
    ("fptosi.sat", General(|e, ty, a| Ok(to_int_saturating(e, Signed, a[0], ty)))),
    ("fptoui.sat", General(|e, ty, a| Ok(to_int_saturating(e, Unsigned, a[0], ty)))),
    ("fptrunc.round", General(|e, ty, a| Ok(narrow(e, a[0], ty, Rounding::named(a[1])?)))),
    ("convert.to.fp16", General(|e, ty, a| Ok(e.bitcast(convert(e, a[0], half(e)), ty)))),
    ("convert.from.fp16", General(|e, ty, a| Ok(convert(e, e.bitcast(a[0], half(e)), ty)))),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    /// The device's own, which is to nearest even.
    Dynamic,
    NearestAway,
    Stated(FPRoundingMode),
}

impl Rounding {
    /// Reads an argument such as `metadata !"round.upward"`.
    pub fn named(argument: Value<'_>) -> Result<Self> {
        Ok(match argument.to_metadata().bytes().unwrap_or_default() {
            b"round.dynamic" => Self::Dynamic,
            b"round.tonearest" => Self::Stated(FPRoundingMode::RTE),
            b"round.tonearestaway" => Self::NearestAway,
            b"round.towardzero" => Self::Stated(FPRoundingMode::RTZ),
            b"round.upward" => Self::Stated(FPRoundingMode::RTP),
            b"round.downward" => Self::Stated(FPRoundingMode::RTN),
            _ => return Err(Error::invalid("the rounding mode is not one of LLVM's")),
        })
    }
}

pub fn rounded(mode: FPRoundingMode) -> Modifiers {
    Modifiers { saturated: false, rounding: Some(mode) }
}

fn half<'c>(e: &Emitter<'_, 'c>) -> Type<'c> {
    e.context().float(16).expect("half has 16 bits")
}

/// Converts between any two floating-point types.
fn convert<'c>(e: &Emitter<'_, 'c>, mut value: Value<'c>, ty: Type<'c>) -> Value<'c> {
    if width(value.ty()) == width(ty) && value.ty() != ty {
        value = e.cast(Opcode::FPExt, value, e.singles(ty));
    }
    e.cast(if width(ty) < width(value.ty()) { Opcode::FPTrunc } else { Opcode::FPExt }, value, ty)
}

/// Gives the nearest integer to a number that is out of range, and 0 for a NaN.
pub fn to_int_saturating<'c>(e: &Emitter<'_, 'c>, sign: Sign, mut value: Value<'c>, ty: Type<'c>) -> Value<'c> {
    if has_short_floats(value.ty()) {
        value = e.cast(Opcode::FPExt, value, e.singles(ty));
    }
    let bits = width(ty);
    if bits > 64 || e.target().avoids(Faults::SATURATED_NAN) {
        value = e.select(e.fcmp(Uno, value, value), value.ty().zero(), value);
    }
    if bits <= 64 && !e.target().avoids(Faults::SATURATION) {
        let (op, saturated) =
            (sign.choose(Op::ConvertFToS, Op::ConvertFToU), Modifiers { saturated: true, rounding: None });
        return saturate(e, sign, e.builtin(op, saturated, e.ints(ty, rounded_width(bits)), &[value]), ty);
    }
    clamp_to_int(e, sign, value, ty)
}

/// `to_int_saturating` in plain instructions.
pub fn clamp_to_int<'c>(e: &Emitter<'_, 'c>, sign: Sign, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
    let bits = width(ty);
    // A power of two is exact, or else infinite.
    let (floats, greatest) = (value.ty(), sign.greatest(ty, bits));
    let bound = 2f64.powi((bits - sign.choose(1, 0)) as i32);
    let too_high = e.fcmp(Oge, value, floats.const_float(bound));
    let too_low = e.fcmp(Ole, value, floats.const_float(sign.choose(-bound, 0.0)));
    let is_outside = e.or(too_high, too_low);
    let inside = e.cast(sign.choose(Opcode::FPToSI, Opcode::FPToUI), e.select(is_outside, floats.zero(), value), ty);
    e.select(too_high, greatest, e.select(too_low, e.not(greatest), inside))
}

/// `fptrunc` with a rounding mode.
pub fn narrow<'c>(e: &Emitter<'_, 'c>, value: Value<'c>, ty: Type<'c>, rounding: Rounding) -> Value<'c> {
    match rounding {
        Rounding::Stated(mode) if !has_short_floats(ty) => e.builtin(Op::FConvert, rounded(mode), ty, &[value]),
        Rounding::Dynamic | Rounding::Stated(FPRoundingMode::RTE) => e.flagged(e.cast(Opcode::FPTrunc, value, ty)),
        Rounding::Stated(mode) => Neighbours::of(e, value, ty).towards(e, mode, e.fcmp(Olt, value, value.ty().zero())),
        Rounding::NearestAway => {
            let Neighbours { nearest, inner, outer } = Neighbours::of(e, value, ty);
            let distance = |to| without_sign(e, e.fsub(e.cast(Opcode::FPExt, to, value.ty()), value));
            e.select(e.fcmp(Ole, distance(outer), distance(inner)), outer, nearest)
        }
    }
}

/// The numbers of a narrow type on both sides of a value. All are the same if it is one of them.
pub struct Neighbours<'c> {
    nearest: Value<'c>,
    /// Towards zero.
    inner: Value<'c>,
    outer: Value<'c>,
}

impl<'c> Neighbours<'c> {
    pub fn of(e: &Emitter<'_, 'c>, value: Value<'c>, ty: Type<'c>) -> Self {
        let nearest = e.cast(Opcode::FPTrunc, value, ty);
        let (found, wanted) = (without_sign(e, e.cast(Opcode::FPExt, nearest, value.ty())), without_sign(e, value));
        Self::around(e, nearest, e.fcmp(Ogt, found, wanted), e.fcmp(Olt, found, wanted))
    }

    pub fn around(e: &Emitter<'_, 'c>, nearest: Value<'c>, is_outer: Value<'c>, is_inner: Value<'c>) -> Self {
        let bits = to_bits(e, nearest);
        let step = |opcode, when| e.bitcast(e.binary(opcode, bits, e.resize(when, bits.ty(), false)), nearest.ty());
        Self { nearest, inner: step(Opcode::Sub, is_outer), outer: step(Opcode::Add, is_inner) }
    }

    pub fn towards(&self, e: &Emitter<'_, 'c>, mode: FPRoundingMode, is_negative: Value<'c>) -> Value<'c> {
        match mode {
            FPRoundingMode::RTE => self.nearest,
            FPRoundingMode::RTZ => self.inner,
            FPRoundingMode::RTP => e.select(is_negative, self.inner, self.outer),
            FPRoundingMode::RTN => e.select(is_negative, self.outer, self.inner),
        }
    }

    /// The one whose last bit is set, if they differ. Rounding it again gives what rounding the value once would.
    pub fn odd(&self, e: &Emitter<'_, 'c>) -> Value<'c> {
        let last_bit = e.by(Opcode::And, to_bits(e, self.outer), 1u32);
        e.select(e.is(last_bit, IntPredicate::Ne, 0), self.outer, self.inner)
    }
}
