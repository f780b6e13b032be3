//! Integer arithmetic: extremes, overflow, saturation and fixed point.

use Sign::{Signed, Unsigned};
use llvm::{
    IntPredicate::{self, Ne, Sgt, Slt, Ugt, Ult},
    Opcode, Type, Value,
};
use spirv::OpenclStd100Op as Std;

use super::{
    Emitter,
    builtins::{has_legal_ints, has_legal_length},
    emitter::{low_bits, rounded_width, width},
    table::{Row, Rule::*},
};

pub const ROWS: &[Row] = &[
    ("uadd.with.overflow", NativeIf(is_legal, &Binary(|e, a, b| pair(e, add_checked(e, Unsigned, a, b))))),
    ("usub.with.overflow", NativeIf(is_legal, &Binary(|e, a, b| pair(e, sub_checked(e, Unsigned, a, b))))),
    ("sadd.with.overflow", Binary(|e, a, b| pair(e, add_checked(e, Signed, a, b)))),
    ("ssub.with.overflow", Binary(|e, a, b| pair(e, sub_checked(e, Signed, a, b)))),
    ("smul.with.overflow", Binary(|e, a, b| pair(e, mul_checked(e, Signed, a, b)))),
    ("umul.with.overflow", Binary(|e, a, b| pair(e, mul_checked(e, Unsigned, a, b)))),
    ("abs", Unary(abs)),
    ("smax", Binary(|e, a, b| pick(e, Sgt, a, b))),
    ("smin", Binary(|e, a, b| pick(e, Slt, a, b))),
    ("umax", Binary(|e, a, b| pick(e, Ugt, a, b))),
    ("umin", Binary(|e, a, b| pick(e, Ult, a, b))),
    ("scmp", General(|e, ty, a| Ok(compare(e, [Slt, Sgt], ty, a[0], a[1])))),
    ("ucmp", General(|e, ty, a| Ok(compare(e, [Ult, Ugt], ty, a[0], a[1])))),
    ("sadd.sat", Binary(|e, a, b| add_saturating(e, Signed, a, b))),
    ("uadd.sat", Binary(|e, a, b| add_saturating(e, Unsigned, a, b))),
    ("ssub.sat", Binary(|e, a, b| sub_saturating(e, Signed, a, b))),
    ("usub.sat", Binary(|e, a, b| sub_saturating(e, Unsigned, a, b))),
    ("sshl.sat", Binary(|e, a, b| shl_saturating(e, Signed, a, b))),
    ("ushl.sat", Binary(|e, a, b| shl_saturating(e, Unsigned, a, b))),
    ("smul.fix", General(|e, ty, a| Ok(e.resize(fixed_product(e, Signed, a), ty, true)))),
    ("umul.fix", General(|e, ty, a| Ok(e.resize(fixed_product(e, Unsigned, a), ty, false)))),
    ("sdiv.fix", General(|e, ty, a| Ok(e.resize(fixed_quotient(e, Signed, a), ty, true)))),
    ("udiv.fix", General(|e, ty, a| Ok(e.resize(fixed_quotient(e, Unsigned, a), ty, false)))),
    ("smul.fix.sat", General(|e, ty, a| Ok(saturate(e, Signed, fixed_product(e, Signed, a), ty)))),
    ("umul.fix.sat", General(|e, ty, a| Ok(saturate(e, Unsigned, fixed_product(e, Unsigned, a), ty)))),
    ("sdiv.fix.sat", General(|e, ty, a| Ok(saturate(e, Signed, fixed_quotient(e, Signed, a), ty)))),
    ("udiv.fix.sat", General(|e, ty, a| Ok(saturate(e, Unsigned, fixed_quotient(e, Unsigned, a), ty)))),
];

/// How an operation reads its integers.
#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    Signed,
    Unsigned,
}

impl Sign {
    pub fn choose<T>(self, signed: T, unsigned: T) -> T {
        if self == Signed { signed } else { unsigned }
    }

    /// The greatest number of `bits` bits, as a constant of a type at least as wide.
    pub fn greatest(self, ty: Type<'_>, bits: u32) -> Value<'_> {
        low_bits(ty, bits - self.choose(1, 0))
    }

    fn shift_right(self) -> Opcode {
        self.choose(Opcode::AShr, Opcode::LShr)
    }
}

fn is_legal(call: Value<'_>) -> bool {
    let ty = call.operand(0).ty();
    has_legal_ints(ty) && has_legal_length(ty)
}

pub fn pair<'c>(e: &Emitter<'_, 'c>, members: [Value<'c>; 2]) -> Value<'c> {
    e.composite(e.context().structure(&members.map(Value::ty), false), &members)
}

/// `a` if it stands in this relation to `b`, and otherwise `b`.
pub fn pick<'c>(e: &Emitter<'_, 'c>, relation: IntPredicate, a: Value<'c>, b: Value<'c>) -> Value<'c> {
    e.select(e.icmp(relation, a, b), a, b)
}

pub fn abs<'c>(e: &Emitter<'_, 'c>, value: Value<'c>) -> Value<'c> {
    e.select(e.is(value, Slt, 0), e.neg(value), value)
}

fn compare<'c>(e: &Emitter<'_, 'c>, order: [IntPredicate; 2], ty: Type<'c>, a: Value<'c>, b: Value<'c>) -> Value<'c> {
    let [less, greater] = order.map(|predicate| e.resize(e.icmp(predicate, a, b), ty, false));
    e.sub(greater, less)
}

/// Resizes to `ty`, giving its nearest number to a value that does not fit.
pub fn saturate<'c>(e: &Emitter<'_, 'c>, sign: Sign, mut value: Value<'c>, ty: Type<'c>) -> Value<'c> {
    if width(ty) < width(value.ty()) {
        let greatest = sign.greatest(value.ty(), width(ty));
        value = pick(e, sign.choose(Slt, Ult), value, greatest);
        if sign == Signed {
            value = pick(e, Sgt, value, e.not(greatest));
        }
    }
    e.resize(value, ty, sign == Signed)
}

pub fn add_checked<'c>(e: &Emitter<'_, 'c>, sign: Sign, a: Value<'c>, b: Value<'c>) -> [Value<'c>; 2] {
    let sum = e.add(a, b);
    match sign {
        Signed => [sum, e.is(e.and(e.xor(sum, a), e.xor(sum, b)), Slt, 0)],
        Unsigned => [sum, e.icmp(Ult, sum, a)],
    }
}

pub fn sub_checked<'c>(e: &Emitter<'_, 'c>, sign: Sign, a: Value<'c>, b: Value<'c>) -> [Value<'c>; 2] {
    let difference = e.sub(a, b);
    match sign {
        Signed => [difference, e.is(e.and(e.xor(a, b), e.xor(difference, a)), Slt, 0)],
        Unsigned => [difference, e.icmp(Ult, a, b)],
    }
}

fn mul_checked<'c>(e: &Emitter<'_, 'c>, sign: Sign, a: Value<'c>, b: Value<'c>) -> [Value<'c>; 2] {
    if let Some(high) = e.try_library(sign.choose(Std::s_mul_hi, Std::u_mul_hi), &[a, b]) {
        let low = e.mul(a, b);
        let extension = if sign == Signed { e.by(Opcode::AShr, low, width(a.ty()) - 1) } else { a.ty().zero() };
        return [low, e.icmp(Ne, high, extension)];
    }
    let product = e.mul(doubled(e, sign, a), doubled(e, sign, b));
    let low = e.resize(product, a.ty(), false);
    [low, e.icmp(Ne, product, doubled(e, sign, low))]
}

/// The same number in at least twice the bits.
fn doubled<'c>(e: &Emitter<'_, 'c>, sign: Sign, value: Value<'c>) -> Value<'c> {
    e.resize(value, e.ints(value.ty(), rounded_width(2 * width(value.ty()))), sign == Signed)
}

/// The end of the range that lies on `value`'s side of zero.
fn limit_towards<'c>(e: &Emitter<'_, 'c>, sign: Sign, value: Value<'c>) -> Value<'c> {
    let bits = width(value.ty());
    let greatest = sign.greatest(value.ty(), bits);
    if sign == Signed { e.xor(e.by(Opcode::AShr, value, bits - 1), greatest) } else { greatest }
}

pub fn add_saturating<'c>(e: &Emitter<'_, 'c>, sign: Sign, a: Value<'c>, b: Value<'c>) -> Value<'c> {
    e.try_library(sign.choose(Std::s_add_sat, Std::u_add_sat), &[a, b]).unwrap_or_else(|| {
        let [sum, overflows] = add_checked(e, sign, a, b);
        e.select(overflows, limit_towards(e, sign, a), sum)
    })
}

pub fn sub_saturating<'c>(e: &Emitter<'_, 'c>, sign: Sign, a: Value<'c>, b: Value<'c>) -> Value<'c> {
    e.try_library(sign.choose(Std::s_sub_sat, Std::u_sub_sat), &[a, b]).unwrap_or_else(|| {
        let [difference, overflows] = sub_checked(e, sign, a, b);
        e.select(overflows, if sign == Signed { limit_towards(e, sign, a) } else { a.ty().zero() }, difference)
    })
}

fn shl_saturating<'c>(e: &Emitter<'_, 'c>, sign: Sign, value: Value<'c>, amount: Value<'c>) -> Value<'c> {
    let shifted = e.shl(value, amount);
    let overflows = e.icmp(Ne, e.binary(sign.shift_right(), shifted, amount), value);
    e.select(overflows, limit_towards(e, sign, value), shifted)
}

/// Rounds down, as LLVM's code generators do. The result has twice the bits.
fn fixed_product<'c>(e: &Emitter<'_, 'c>, sign: Sign, arguments: &[Value<'c>]) -> Value<'c> {
    let product = e.mul(doubled(e, sign, arguments[0]), doubled(e, sign, arguments[1]));
    e.by(sign.shift_right(), product, arguments[2].as_u64().unwrap_or(0))
}

/// Rounds down, as LLVM's code generators do. The result has twice the bits.
fn fixed_quotient<'c>(e: &Emitter<'_, 'c>, sign: Sign, arguments: &[Value<'c>]) -> Value<'c> {
    let dividend = e.by(Opcode::Shl, doubled(e, sign, arguments[0]), arguments[2].as_u64().unwrap_or(0));
    let divisor = doubled(e, sign, arguments[1]);
    if sign == Unsigned {
        return e.udiv(dividend, divisor);
    }
    let quotient = e.sdiv(dividend, divisor);
    let inexact = e.icmp(Ne, e.mul(quotient, divisor), dividend);
    let rounded_up = e.and(inexact, e.is(e.xor(dividend, divisor), Slt, 0));
    e.sub(quotient, e.resize(rounded_up, quotient.ty(), false))
}
