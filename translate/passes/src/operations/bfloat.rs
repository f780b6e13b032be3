//! Arithmetic on `bfloat`, through `float`. That has over twice the digits, so rounding twice does no harm.

use common::Features;
use llvm::{
    FloatPredicate,
    IntPredicate::{Slt, Ugt, Ult},
    Opcode::{self, *},
    Type, Value,
};

use super::{
    Emitter,
    conversions::{Neighbours, to_int_saturating},
    emitter::width,
    floats::to_bits,
    integers::{Sign::Unsigned, abs},
};

/// Gives the type and its conversions, but no arithmetic.
pub fn lower(e: &Emitter<'_, '_>) {
    let (site, ty, first) = (e.site(), e.site().ty(), e.site().operand(0));
    let opcode = e.opcode();
    if e.has(Features::BFLOAT) && opcode.is_cast() {
        return;
    }
    e.finish(Some(match opcode {
        FNeg => e.bitcast(e.by(Xor, to_bits(e, first), 0x8000u32), ty),
        FCmp => e.flagged(e.fcmp(site.float_predicate(), widen(e, first), widen(e, site.operand(1)))),
        FPExt | FPToUI | FPToSI => e.cast(opcode, widen(e, first), ty),
        FPTrunc if width(first.ty()) == 32 => narrow(e, first, ty),
        FPTrunc => narrow(e, Neighbours::of(e, first, e.singles(ty)).odd(e), ty),
        UIToFP | SIToFP => narrow(e, from_integer(e, opcode, first), ty),
        _ => narrow(e, e.flagged(e.binary(opcode, widen(e, first), widen(e, site.operand(1)))), ty),
    }));
}

fn widen<'c>(e: &Emitter<'_, 'c>, value: Value<'c>) -> Value<'c> {
    let ty = value.ty();
    if e.has(Features::BFLOAT) {
        return e.cast(FPExt, value, e.singles(ty));
    }
    e.bitcast(e.by(Shl, e.resize(to_bits(e, value), e.ints(ty, 32), false), 16u32), e.singles(ty))
}

/// Rounds a `float` to nearest, with ties to even.
fn narrow<'c>(e: &Emitter<'_, 'c>, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
    if e.has(Features::BFLOAT) {
        return e.cast(FPTrunc, value, ty);
    }
    let bits = to_bits(e, value);
    let rounded = e.add(e.by(Add, bits, 0x7fffu32), e.by(And, e.by(LShr, bits, 16u32), 1u32));
    let bits = e.select(e.fcmp(FloatPredicate::Uno, value, value), e.by(Or, bits, 1u32 << 22), rounded);
    e.bitcast(e.resize(e.by(LShr, bits, 16u32), e.ints(ty, 16), false), ty)
}

/// A `float` that rounds to the same `bfloat` as the integer does.
fn from_integer<'c>(e: &Emitter<'_, 'c>, opcode: Opcode, value: Value<'c>) -> Value<'c> {
    let floats = e.singles(value.ty());
    if width(value.ty()) <= f32::MANTISSA_DIGITS {
        return e.cast(opcode, value, floats);
    }
    let size = if opcode == SIToFP { abs(e, value) } else { value };
    let nearest = e.cast(UIToFP, size, floats);
    let found = to_int_saturating(e, Unsigned, nearest, size.ty());
    let odd = Neighbours::around(e, nearest, e.icmp(Ugt, found, size), e.icmp(Ult, found, size)).odd(e);
    if opcode == SIToFP { e.select(e.is(value, Slt, 0), e.fneg(odd), odd) } else { odd }
}
