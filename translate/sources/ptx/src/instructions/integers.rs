//! Integer arithmetic, with its carries.

use common::Result;
use llvm::{IntPredicate, Opcode, Value};
use ptx_text::{Class, Type};

use crate::body::Site;

/// The sum or difference, with `.sat`, and with the carry that `.cc` writes and the opcodes that end in `c` read.
///
/// To a subtraction, the flag is the opposite of the borrow. The manual says otherwise, but nvcc's division of 128-bit
/// numbers reads it so with `addc`. The two differ only in a chain that both adds and subtracts.
fn accumulate<'c>(site: &Site<'_, '_, 'c>, opcode: Opcode, a: Value<'c>, b: Value<'c>) -> Value<'c> {
    let adds = opcode == Opcode::Add;
    if a.ty().int_width() == Some(32) && site.has("sat") {
        return site.apply(if adds { "llvm.sadd.sat" } else { "llvm.ssub.sat" }, &[a, b]);
    }
    let step = |a, b| {
        let result = site.binary(opcode, a, b);
        (
            result,
            move || if adds { site.icmp(IntPredicate::Ult, result, a) } else { site.icmp(IntPredicate::Ult, a, b) },
        )
    };
    let as_flag = |carry| if adds { carry } else { site.not(carry) };
    let (partial, first_carries) = step(a, b);
    if !site.opcode().ends_with('c') {
        if site.has("cc") {
            site.store(as_flag(first_carries()), site.carry(), 1);
        }
        return partial;
    }
    let carry = as_flag(site.load(site.context().bool(), site.carry(), 1));
    let (result, second_carries) = step(partial, site.resize(carry, a.ty(), false));
    if site.has("cc") {
        site.store(as_flag(site.or(first_carries(), second_carries())), site.carry(), 1);
    }
    result
}

fn plain_or_packed(site: &Site<'_, '_, '_>) -> Result<Type> {
    site.require(Some(site.ty()?).filter(|ty| matches!(ty.class, Class::Signed | Class::Unsigned)))
}

pub fn add_or_subtract(site: &Site<'_, '_, '_>) -> Result<()> {
    let opcode = if site.opcode().starts_with("add") { Opcode::Add } else { Opcode::Sub };
    site.set_by_lane(plain_or_packed(site)?, |[a, b]| Ok(accumulate(site, opcode, a, b)))
}

/// The part of the first two sources' product that `.lo`, `.hi` or `.wide` asks for.
fn product<'c>(site: &Site<'_, '_, 'c>) -> Result<Value<'c>> {
    let (ty, part) = (site.integer_type()?, site.require(site.one_of(&["lo", "hi", "wide"]))?);
    let [a, b] = site.sources(ty)?;
    let factor_width = if site.opcode().ends_with("24") { 24 } else { ty.width };
    if part == "lo" && factor_width == ty.width {
        return Ok(site.mul(a, b));
    }
    let widened = |factor| site.to_width(site.to_width(factor, factor_width, false), 2 * ty.width, ty.is_signed());
    let whole = site.mul(widened(a), widened(b));
    Ok(match part {
        "wide" => whole,
        "hi" => site.resize(site.by(Opcode::LShr, whole, (2 * factor_width).saturating_sub(ty.width)), a.ty(), false),
        _ => site.resize(whole, a.ty(), false),
    })
}

pub fn multiply(site: &Site<'_, '_, '_>) -> Result<()> {
    site.set(product(site)?)
}

pub fn multiply_add(site: &Site<'_, '_, '_>) -> Result<()> {
    let product = product(site)?;
    let addend = site.read(3, Type::new(Class::Bits, site.require(product.ty().int_width())?))?;
    site.set(accumulate(site, Opcode::Add, product, addend))
}

/// Neither a divisor of zero nor an overflow traps. The first gives an unspecified value, here all ones.
pub fn divide(site: &Site<'_, '_, '_>) -> Result<()> {
    let ty = site.integer_type()?;
    let [a, b] = site.sources(ty)?;
    let is_zero = site.is(b, IntPredicate::Eq, 0u32);
    let mut is_special = is_zero;
    if ty.is_signed() {
        let is_least = site.is(a, IntPredicate::Eq, 1u64 << (ty.width - 1));
        is_special = site.or(is_zero, site.and(is_least, site.icmp(IntPredicate::Eq, b, b.ty().all_ones())));
    }
    let opcode = match (site.opcode(), ty.is_signed()) {
        ("div", true) => Opcode::SDiv,
        ("div", false) => Opcode::UDiv,
        (_, true) => Opcode::SRem,
        (_, false) => Opcode::URem,
    };
    let result = site.binary(opcode, a, site.select(is_special, b.ty().const_int(1), b));
    site.set(site.select(is_zero, a.ty().all_ones(), result))
}

pub fn change_sign(site: &Site<'_, '_, '_>) -> Result<()> {
    let [a] = site.sources(site.integer_type()?)?;
    let never_poison = site.context().const_bool(false);
    site.set(if site.opcode() == "abs" { site.apply("llvm.abs", &[a, never_poison]) } else { site.neg(a) })
}

pub fn extreme(site: &Site<'_, '_, '_>) -> Result<()> {
    let (ty, clamps) = (plain_or_packed(site)?, site.has("relu"));
    let name = format!("llvm.{}{}", if ty.is_signed() { 's' } else { 'u' }, site.opcode());
    site.set_by_lane(ty, |[a, b]| {
        let result = site.apply(&name, &[a, b]);
        Ok(if clamps { site.apply("llvm.smax", &[result, a.ty().zero()]) } else { result })
    })
}

pub fn add_difference(site: &Site<'_, '_, '_>) -> Result<()> {
    let ty = site.integer_type()?;
    let [a, b, c] = site.sources(ty)?;
    let is_less = site.icmp(if ty.is_signed() { IntPredicate::Slt } else { IntPredicate::Ult }, a, b);
    site.set(site.add(c, site.select(is_less, site.sub(b, a), site.sub(a, b))))
}

/// `dp4a` multiplies bytes by bytes, and `dp2a` halves by the low or the high two bytes.
pub fn dot_product(site: &Site<'_, '_, '_>) -> Result<()> {
    let (a_type, b_type) = (site.integer_type()?, site.integer_type()?);
    let (terms, first_byte) = match site.opcode() {
        "dp4a" => (4, 0),
        _ => (2, site.require(site.lookup(&[("lo", 0), ("hi", 2)]))?),
    };
    let [a, b, mut sum] = site.sources(Type::B32)?;
    for term in 0..terms {
        let left = site.to_width(site.part(a, term, 32 / terms), 32, a_type.is_signed());
        let right = site.to_width(site.part(b, first_byte + term, 8), 32, b_type.is_signed());
        sum = site.add(sum, site.mul(left, right));
    }
    site.set(sum)
}
