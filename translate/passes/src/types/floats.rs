//! Conversions between floating-point numbers and integers that are held in limbs.

use common::{Error, Result};
use llvm::{
    IntPredicate,
    Opcode::{Add, FPToSI, FPToUI, LShr, Or, SIToFP, Shl, Sub, UIToFP},
    Type, TypeKind, Value,
};

use super::{
    bits::same_size_integer,
    limbs::{self, Arithmetic, Limbs},
};

struct Format {
    fraction_bits: u64,
    exponent_bits: u32,
    bias: u64,
}

impl Format {
    fn of(ty: Type<'_>) -> Result<Self> {
        let (fraction_bits, exponent_bits) = match ty.kind() {
            TypeKind::Half => (10, 5),
            TypeKind::BFloat => (7, 8),
            TypeKind::Float => (23, 8),
            TypeKind::Double => (52, 11),
            _ => return Err(Error::unsupported(format!("a device has no type {ty}")).with_help("use double")),
        };
        Ok(Self { fraction_bits, exponent_bits, bias: (1 << (exponent_bits - 1)) - 1 })
    }
}

/// Converts the top 64 bits and scales the result, which is exact. Their lowest bit is set if any bit below them is,
/// so the one rounding goes the right way.
pub fn from_integer<'c>(
    math: Arithmetic<'_, 'c>,
    limbs: &[Value<'c>],
    ty: Type<'c>,
    signed: bool,
) -> Result<Value<'c>> {
    let builder = math.0;
    if let [only] = limbs {
        return Ok(builder.cast(if signed { SIToFP } else { UIToFP }, *only, ty));
    }
    let (format, word) = (Format::of(ty)?, limbs[0].ty());
    let sign = if signed { math.sign(limbs) } else { word.zero() };
    let magnitude = math.apply_sign(limbs, sign);
    let scale = math.excess(math.bit_length(&magnitude), 64);
    let top = math.shift(LShr, &magnitude, scale)[0];
    let is_inexact =
        math.compare(IntPredicate::Ne, &math.shift(Shl, &limbs::widened(top, limbs.len()), scale), &magnitude);
    let rounded = builder.cast(UIToFP, math.op(Or, top, builder.resize(is_inexact, word, false)), ty);
    // A scale that is cut short still overflows, since `top` is then at least 2^63.
    let exponent = math.by(Add, math.min(scale, format.bias), format.bias);
    let factor =
        math.by(Shl, math.op(Or, math.by(Shl, sign, format.exponent_bits.into()), exponent), format.fraction_bits);
    Ok(builder.fmul(rounded, builder.bitcast(builder.resize(factor, same_size_integer(ty), false), ty)))
}

/// The spare bits of the result are not cleared.
pub fn to_integer<'c>(math: Arithmetic<'_, 'c>, number: Value<'c>, width: u32, signed: bool) -> Result<Limbs<'c>> {
    let (builder, word) = (math.0, limbs::limb_type(number.context(), width));
    if limbs::count(width) == 1 {
        return Ok(vec![builder.cast(if signed { FPToSI } else { FPToUI }, number, word)]);
    }
    let format = Format::of(number.ty())?;
    let bits = builder.resize(builder.bitcast(number, same_size_integer(number.ty())), word, true);
    let exponent = math.low_bits(math.by(LShr, bits, format.fraction_bits), format.exponent_bits);
    let significand = math.by(Or, math.low_bits(bits, format.fraction_bits as u32), 1 << format.fraction_bits);
    // At this exponent the significand is the value.
    let unit = format.bias + format.fraction_bits;
    let shortfall = math.op(Sub, word.const_int(unit), math.min(exponent, unit));
    let whole = math.op(LShr, significand, math.min(shortfall, 63));
    let magnitude = math.shift(Shl, &limbs::widened(whole, limbs::count(width)), math.excess(exponent, unit));
    Ok(if signed { math.apply_sign(&magnitude, math.sign(&[bits])) } else { magnitude })
}
