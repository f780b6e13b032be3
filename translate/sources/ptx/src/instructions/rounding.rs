//! Conversions in each rounding mode. LLVM's casts round to nearest; the others are made exact from those.

use llvm::{FloatPredicate, IntPredicate, Opcode, Type, TypeKind, Value};

use crate::body::Site;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    Nearest,
    Zero,
    Down,
    Up,
}

/// The modifiers, which NVVM's intrinsics use in their names too.
pub const ROUNDINGS: &[(&str, Rounding)] =
    &[("rn", Rounding::Nearest), ("rz", Rounding::Zero), ("rm", Rounding::Down), ("rp", Rounding::Up)];

/// The layout of a floating-point type.
#[derive(Clone, Copy)]
pub struct Format {
    pub width: u32,
    pub fraction_bits: u32,
}

impl Format {
    pub fn of(ty: Type<'_>) -> Self {
        let (width, fraction_bits) = match ty.kind() {
            TypeKind::Half => (16, 10),
            TypeKind::BFloat => (16, 7),
            TypeKind::Float => (32, 23),
            _ => (64, 52),
        };
        Self { width, fraction_bits }
    }

    pub fn sign(self) -> u64 {
        1 << (self.width - 1)
    }

    pub fn least_normal(self) -> u64 {
        1 << self.fraction_bits
    }

    pub fn infinity(self) -> u64 {
        self.sign() - self.least_normal()
    }
}

pub fn single<'c>(site: &Site<'_, '_, 'c>) -> Type<'c> {
    site.llvm_type(ptx_text::Type::F32)
}

/// A 16-bit number as a `float`, and any other as it is.
pub fn widened<'c>(site: &Site<'_, '_, 'c>, value: Value<'c>) -> Value<'c> {
    if value.ty().width() == Some(16) { site.cast(Opcode::FPExt, value, single(site)) } else { value }
}

fn is_negative<'c>(site: &Site<'_, '_, 'c>, bits: Value<'c>) -> Value<'c> {
    site.is(bits, IntPredicate::Slt, 0u32)
}

/// Whether an inexact result is to be the neighbour that is further from zero.
fn rounds_away<'c>(site: &Site<'_, '_, 'c>, rounding: Rounding, is_negative: Value<'c>) -> Value<'c> {
    match rounding {
        Rounding::Down => is_negative,
        Rounding::Up => site.not(is_negative),
        Rounding::Zero | Rounding::Nearest => site.context().const_bool(false),
    }
}

/// Converts to a narrower floating-point type. The nearest number is at most one step from the right one.
pub fn narrowed<'c>(site: &Site<'_, '_, 'c>, value: Value<'c>, ty: Type<'c>, rounding: Rounding) -> Value<'c> {
    let nearest = site.cast(Opcode::FPTrunc, value, ty);
    if rounding == Rounding::Nearest {
        return nearest;
    }
    let [wanted, found] =
        [value, site.cast(Opcode::FPExt, nearest, value.ty())].map(|it| site.apply("llvm.fabs", &[it]));
    let bits = site.bits(nearest);
    let away = rounds_away(site, rounding, is_negative(site, bits));
    let is_short = site.and(away, site.fcmp(FloatPredicate::Olt, found, wanted));
    let is_beyond = site.and(site.not(away), site.fcmp(FloatPredicate::Ogt, found, wanted));
    let step = |condition| site.resize(condition, bits.ty(), false);
    site.bitcast(site.sub(site.add(bits, step(is_short)), step(is_beyond)), ty)
}

pub fn integer_to_float<'c>(
    site: &Site<'_, '_, 'c>,
    value: Value<'c>,
    is_signed: bool,
    ty: Type<'c>,
    rounding: Rounding,
) -> Value<'c> {
    let is_narrow = ty.width() == Some(16);
    if rounding == Rounding::Nearest && !is_narrow {
        return site.cast(if is_signed { Opcode::SIToFP } else { Opcode::UIToFP }, value, ty);
    }
    let (context, wide) = (site.context(), if is_narrow { single(site) } else { ty });
    let (format, value) = (Format::of(wide), site.to_width(value, 64, is_signed));
    let negative = if is_signed { is_negative(site, value) } else { context.const_bool(false) };
    let magnitude = site.select(negative, site.neg(value), value);

    // The bits that fit convert exactly.
    let zeros = site.apply("llvm.ctlz", &[site.by(Opcode::Or, magnitude, 1u32), context.const_bool(false)]);
    let lost = site.and(magnitude, site.lshr(value.ty().const_int(u64::MAX >> (format.fraction_bits + 1)), zeros));
    let truncated = site.bits(site.cast(Opcode::UIToFP, site.sub(magnitude, lost), wide));
    let is_inexact = site.is(lost, IntPredicate::Ne, 0u32);
    let as_bit = |condition| site.resize(condition, truncated.ty(), false);
    let rounded = match is_narrow {
        // Rounding to odd keeps all that a second rounding needs.
        true => site.or(truncated, as_bit(is_inexact)),
        false => site.add(truncated, as_bit(site.and(is_inexact, rounds_away(site, rounding, negative)))),
    };
    let result = site.bitcast(site.or(rounded, site.by(Opcode::Shl, as_bit(negative), format.width - 1)), wide);
    if is_narrow { narrowed(site, result, ty, rounding) } else { result }
}
