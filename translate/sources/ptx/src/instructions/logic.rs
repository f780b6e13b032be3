//! Bitwise operations and shifts.

use common::Result;
use llvm::{IntPredicate, Opcode, Value};
use ptx_text::Type;

use crate::body::Site;

/// How an instruction joins its result with another predicate.
pub const BOOLEAN_OPERATIONS: &[(&str, Opcode)] = &[("and", Opcode::And), ("or", Opcode::Or), ("xor", Opcode::Xor)];

fn bits_or_predicate(site: &Site<'_, '_, '_>) -> Result<Type> {
    if site.has("pred") { Ok(Type::PREDICATE) } else { site.integer_type() }
}

pub fn binary(site: &Site<'_, '_, '_>, opcode: Opcode) -> Result<()> {
    let [a, b] = site.sources(bits_or_predicate(site)?)?;
    site.set(site.binary(opcode, a, b))
}

pub fn negate(site: &Site<'_, '_, '_>) -> Result<()> {
    let [a] = site.sources(bits_or_predicate(site)?)?;
    site.set(match site.opcode() {
        "cnot" => site.resize(site.is(a, IntPredicate::Eq, 0u32), a.ty(), false),
        _ => site.not(a),
    })
}

/// Bit `4a + 2b + c` of the table is the result for those three bits.
pub fn look_up(site: &Site<'_, '_, '_>) -> Result<()> {
    let [a, b, c, table] = site.sources(site.integer_type()?)?;
    let table = site.require(table.as_u64())?;
    let mut result = a.ty().zero();
    for row in (0..8).filter(|row| table >> row & 1 != 0) {
        let factor = |value, bit| if row & bit != 0 { value } else { site.not(value) };
        result = site.or(result, site.and(site.and(factor(a, 4), factor(b, 2)), factor(c, 1)));
    }
    let Some(opcode) = site.lookup(BOOLEAN_OPERATIONS) else { return site.set(result) };
    let other = site.read(5, Type::PREDICATE)?;
    site.set_pair(result, || site.binary(opcode, site.is(result, IntPredicate::Ne, 0u32), other))
}

/// A shift by any 32-bit amount. One of the whole width or more shifts every bit out.
pub fn clamped_shift<'c>(site: &Site<'_, '_, 'c>, opcode: Opcode, value: Value<'c>, amount: Value<'c>) -> Value<'c> {
    let (ty, width) = (value.ty(), value.ty().int_width().expect("an integer"));
    let fits = site.is(amount, IntPredicate::Ult, width);
    let greatest = amount.ty().const_int((width - 1).into());
    let shifted = site.binary(opcode, value, site.resize(site.select(fits, amount, greatest), ty, false));
    if opcode == Opcode::AShr || fits.as_u64() == Some(1) { shifted } else { site.select(fits, shifted, ty.zero()) }
}

pub fn shift(site: &Site<'_, '_, '_>) -> Result<()> {
    let ty = site.integer_type()?;
    let opcode = match site.opcode() {
        "shl" => Opcode::Shl,
        _ if ty.is_signed() => Opcode::AShr,
        _ => Opcode::LShr,
    };
    site.set(clamped_shift(site, opcode, site.read(1, ty)?, site.read(2, Type::B32)?))
}

/// A count of bits, limited as `.wrap` or `.clamp` says.
pub fn limited<'c>(site: &Site<'_, '_, 'c>, mode: &str, count: Value<'c>) -> Value<'c> {
    match mode {
        "wrap" => site.by(Opcode::And, count, 31u32),
        _ => site.apply("llvm.umin", &[count, count.ty().const_int(32)]),
    }
}

pub fn limit_mode<'t>(site: &Site<'_, 't, '_>) -> Result<&'t str> {
    site.require(site.one_of(&["wrap", "clamp"]))
}

pub fn funnel_shift(site: &Site<'_, '_, '_>) -> Result<()> {
    let (is_left, mode) = (site.require(site.one_of(&["l", "r"]))? == "l", limit_mode(site)?);
    site.require(site.one_of(&["b32"]))?;
    let [low, high, amount] = site.sources(Type::B32)?;
    let wrapped = site.apply(if is_left { "llvm.fshl" } else { "llvm.fshr" }, &[high, low, amount]);
    site.set(match mode {
        "wrap" => wrapped,
        _ => site.select(site.is(amount, IntPredicate::Ult, 32u32), wrapped, if is_left { low } else { high }),
    })
}
