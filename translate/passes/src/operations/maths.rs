//! The functions of C's maths library.

use common::{Features, Result};
use intrinsics::friendly::Modifiers;
use llvm::{
    FloatPredicate,
    IntPredicate::{Ne, Slt},
    Opcode, Type, TypeKind, Value,
};
use spirv::{Op, OpenclStd100Op as Std};

use super::{
    Emitter,
    builtins::has_bfloats,
    conversions::{Neighbours, to_int_saturating},
    emitter::width,
    floats::{copy_sign, without_sign},
    integers::{Sign::Signed, abs, pair, saturate},
    table::{Row, Rule::*},
};

pub const ROWS: &[Row] = &[
    ("acos", Library(Std::acos)),
    ("asin", Library(Std::asin)),
    ("atan", Library(Std::atan)),
    ("atan2", Library(Std::atan2)),
    ("ceil", Library(Std::ceil)),
    ("cos", Library(Std::cos)),
    ("cosh", Library(Std::cosh)),
    ("exp", Library(Std::exp)),
    ("exp10", Library(Std::exp10)),
    ("exp2", Library(Std::exp2)),
    ("floor", Library(Std::floor)),
    ("log", Library(Std::log)),
    ("log10", Library(Std::log10)),
    ("log2", Library(Std::log2)),
    ("nearbyint", Library(Std::rint)),
    ("pow", Library(Std::pow)),
    ("rint", Library(Std::rint)),
    ("round", Library(Std::round)),
    ("roundeven", Library(Std::rint)),
    ("sin", Library(Std::sin)),
    ("sinh", Library(Std::sinh)),
    ("sqrt", Library(Std::sqrt)),
    ("tan", Library(Std::tan)),
    ("tanh", Library(Std::tanh)),
    ("trunc", Library(Std::trunc)),
    ("fma", General(fused_multiply_add)),
    ("fmuladd", General(multiply_add)),
    ("ldexp", General(|e, ty, a| e.maths(Std::ldexp, ty, &[a[0], exponent(e, a[1], ty)]))),
    ("powi", Binary(integer_power)),
    ("modf", General(|e, _, a| Ok(pair(e, fraction_and_whole(e, a[0])?)))),
    ("sincos", General(|e, _, a| both(e, [Std::sin, Std::cos], a[0]))),
    ("sincospi", General(|e, _, a| both(e, [Std::sinpi, Std::cospi], a[0]))),
    ("lrint", General(|e, ty, a| round_to_int(e, Std::rint, ty, a[0]))),
    ("llrint", General(|e, ty, a| round_to_int(e, Std::rint, ty, a[0]))),
    ("lround", General(|e, ty, a| round_to_int(e, Std::round, ty, a[0]))),
    ("llround", General(|e, ty, a| round_to_int(e, Std::round, ty, a[0]))),
];

fn fused_multiply_add<'c>(e: &Emitter<'_, 'c>, ty: Type<'c>, arguments: &[Value<'c>]) -> Result<Value<'c>> {
    if e.has(Features::FMA) && !has_bfloats(ty) {
        return Ok(e.builtin(Op::FmaKHR, Modifiers::default(), ty, arguments));
    }
    if ty.scalar().kind() != TypeKind::Half {
        return e.maths(Std::fma, ty, arguments);
    }
    // The product of two halves is exact as a float. The sum is rounded to odd, by its error from Knuth's two-sum.
    let [a, b, addend] = [0, 1, 2].map(|index| e.cast(Opcode::FPExt, arguments[index], e.singles(ty)));
    let product = e.fmul(a, b);
    let sum = e.fadd(product, addend);
    let absorbed = e.fsub(sum, product);
    let error = e.fadd(e.fsub(product, e.fsub(sum, absorbed)), e.fsub(addend, absorbed));
    let outwards = e.fmul(error, sum);
    let [is_outer, is_inner] =
        [FloatPredicate::Olt, FloatPredicate::Ogt].map(|it| e.fcmp(it, outwards, sum.ty().zero()));
    Ok(e.cast(Opcode::FPTrunc, Neighbours::around(e, sum, is_outer, is_inner).odd(e), ty))
}

fn multiply_add<'c>(e: &Emitter<'_, 'c>, ty: Type<'c>, arguments: &[Value<'c>]) -> Result<Value<'c>> {
    if e.has(Features::MAD | Features::MATHS_LIBRARY) {
        return e.maths(Std::mad, ty, arguments);
    }
    Ok(e.flagged(e.fadd(e.flagged(e.fmul(arguments[0], arguments[1])), arguments[2])))
}

/// The exponent as OpenCL.std takes it. Beyond 16 bits every result is zero or infinite, and libraries overflow.
fn exponent<'c>(e: &Emitter<'_, 'c>, value: Value<'c>, like: Type<'c>) -> Value<'c> {
    let clamped = saturate(e, Signed, value, e.ints(value.ty(), 16));
    e.spread(e.resize(clamped, e.ints(value.ty(), 32), true), like)
}

/// Squares and multiplies in the order of compiler-rt and LLVM's code generators, so that the bits agree with theirs.
fn integer_power<'c>(e: &Emitter<'_, 'c>, base: Value<'c>, exponent: Value<'c>) -> Value<'c> {
    let (ty, one) = (base.ty(), base.ty().const_float(1.0));
    if let Some(exponent) = exponent.as_i64() {
        let (mut square, mut product, count) = (base, None, exponent.unsigned_abs());
        for bit in 0..u64::BITS - count.leading_zeros() {
            if bit != 0 {
                square = e.flagged(e.fmul(square, square));
            }
            if count >> bit & 1 != 0 {
                product = Some(product.map_or(square, |product| e.flagged(e.fmul(product, square))));
            }
        }
        let product = product.unwrap_or(one);
        return if exponent < 0 { e.flagged(e.fdiv(one, product)) } else { product };
    }
    if exponent.ty().is_vector() {
        let lanes = e.lanes_of(base).into_iter().zip(e.lanes_of(exponent));
        return e.composite(ty, &lanes.map(|(base, exponent)| integer_power(e, base, exponent)).collect::<Vec<_>>());
    }
    let exponent = e.resize(exponent, e.context().int(width(exponent.ty()).max(32)), true);
    e.helper("powi", ty, &[base, exponent], |e, a| {
        let [product, ..] = e.repeat_while(
            [one, a[0], abs(e, a[1])],
            |[.., count]| e.is(count, Ne, 0),
            |[product, square, count]| {
                let is_odd = e.is(e.by(Opcode::And, count, 1u32), Ne, 0);
                let product = e.select(is_odd, e.fmul(product, square), product);
                [product, e.fmul(square, square), e.by(Opcode::LShr, count, 1u32)]
            },
        );
        Some(e.select(e.is(a[1], Slt, 0), e.fdiv(one, product), product))
    })
}

pub fn fraction_and_whole<'c>(e: &Emitter<'_, 'c>, value: Value<'c>) -> Result<[Value<'c>; 2]> {
    let (ty, whole) = (value.ty(), e.maths(Std::trunc, value.ty(), &[value])?);
    let is_infinite = e.fcmp(FloatPredicate::Oeq, without_sign(e, value), ty.const_float(f64::INFINITY));
    Ok([copy_sign(e, e.select(is_infinite, ty.zero(), e.fsub(value, whole)), value), whole])
}

fn both<'c>(e: &Emitter<'_, 'c>, [first, second]: [Std; 2], value: Value<'c>) -> Result<Value<'c>> {
    Ok(pair(e, [e.maths(first, value.ty(), &[value])?, e.maths(second, value.ty(), &[value])?]))
}

/// A result out of range is unspecified but not poison, so a plain conversion would not do.
fn round_to_int<'c>(e: &Emitter<'_, 'c>, rounding: Std, ty: Type<'c>, value: Value<'c>) -> Result<Value<'c>> {
    Ok(to_int_saturating(e, Signed, e.maths(rounding, value.ty(), &[value])?, ty))
}
