//! Counting bits, and moving fields and bytes about.

use common::Result;
use llvm::{IntPredicate, Opcode, Value};
use ptx_text::Type;

use super::logic::{clamped_shift, limit_mode, limited};
use crate::body::Site;

/// The selectors of `prmt`'s modes, for each value of the third source's two low bits, as its default mode spells them.
const PERMUTATIONS: &[(&str, [u64; 4])] = &[
    ("f4e", [0x3210, 0x4321, 0x5432, 0x6543]),
    ("b4e", [0x5670, 0x6701, 0x7012, 0x0123]),
    ("rc8", [0x0000, 0x1111, 0x2222, 0x3333]),
    ("ecl", [0x3210, 0x3211, 0x3222, 0x3333]),
    ("ecr", [0x0000, 0x1110, 0x2210, 0x3210]),
    ("rc16", [0x1010, 0x3232, 0x1010, 0x3232]),
];

fn leading_zeros<'c>(site: &Site<'_, '_, 'c>, value: Value<'c>) -> Value<'c> {
    site.to_width(site.apply("llvm.ctlz", &[value, site.context().const_bool(false)]), 32, false)
}

pub fn count(site: &Site<'_, '_, '_>) -> Result<()> {
    let [a] = site.sources(site.integer_type()?)?;
    site.set(match site.opcode() {
        "clz" => leading_zeros(site, a),
        _ => site.to_width(site.apply("llvm.ctpop", &[a]), 32, false),
    })
}

pub fn reverse(site: &Site<'_, '_, '_>) -> Result<()> {
    site.set(site.apply("llvm.bitreverse", &site.sources::<1>(site.integer_type()?)?))
}

/// The highest bit that differs from the sign, or all ones if there is none.
pub fn find_highest(site: &Site<'_, '_, '_>) -> Result<()> {
    let ty = site.integer_type()?;
    let [mut a] = site.sources(ty)?;
    if ty.is_signed() {
        a = site.xor(a, site.by(Opcode::AShr, a, ty.width - 1));
    }
    let zeros = leading_zeros(site, a);
    site.set(match site.has("shiftamt") {
        true => site.select(site.is(a, IntPredicate::Eq, 0u32), zeros.ty().all_ones(), zeros),
        false => site.sub(site.context().const_i32(ty.width - 1), zeros),
    })
}

pub fn find_nth(site: &Site<'_, '_, '_>) -> Result<()> {
    site.require(site.one_of(&["b32"]))?;
    site.set(site.intrinsic("llvm.nvvm.fns", &[], &site.sources::<3>(Type::B32)?))
}

/// An integer of this type whose lowest `count` bits are set.
fn low_bits<'c>(site: &Site<'_, '_, 'c>, ty: llvm::Type<'c>, count: Value<'c>) -> Value<'c> {
    site.not(clamped_shift(site, Opcode::Shl, ty.all_ones(), count))
}

/// The lowest `length` bits, extended.
fn extended<'c>(site: &Site<'_, '_, 'c>, value: Value<'c>, length: Value<'c>, ty: Type) -> Value<'c> {
    let field = site.and(value, low_bits(site, value.ty(), length));
    if !ty.is_signed() {
        return field;
    }
    // A length of zero wraps to a shift that leaves no sign bit.
    let sign = clamped_shift(site, Opcode::Shl, value.ty().const_int(1), site.by(Opcode::Sub, length, 1u32));
    site.sub(site.xor(field, sign), sign)
}

/// Only the low byte of a position or a length counts.
fn position_and_length<'c>(site: &Site<'_, '_, 'c>, first: usize) -> Result<[Value<'c>; 2]> {
    Ok([site.read(first, Type::B32)?, site.read(first + 1, Type::B32)?].map(|it| site.by(Opcode::And, it, 0xffu32)))
}

pub fn extract(site: &Site<'_, '_, '_>) -> Result<()> {
    let (ty, [position, length]) = (site.integer_type()?, position_and_length(site, 2)?);
    let shift = if ty.is_signed() { Opcode::AShr } else { Opcode::LShr };
    site.set(extended(site, clamped_shift(site, shift, site.read(1, ty)?, position), length, ty))
}

pub fn insert(site: &Site<'_, '_, '_>) -> Result<()> {
    let ([field, rest], [position, length]) = (site.sources(site.integer_type()?)?, position_and_length(site, 3)?);
    let placed = |value| clamped_shift(site, Opcode::Shl, value, position);
    let mask = placed(low_bits(site, field.ty(), length));
    site.set(site.or(site.and(placed(field), mask), site.and(rest, site.not(mask))))
}

pub fn mask(site: &Site<'_, '_, '_>) -> Result<()> {
    site.require(site.one_of(&["b32"]))?;
    let mode = limit_mode(site)?;
    let [position, length] = site.sources(Type::B32)?.map(|count| limited(site, mode, count));
    site.set(clamped_shift(site, Opcode::Shl, low_bits(site, length.ty(), length), position))
}

pub fn extend(site: &Site<'_, '_, '_>) -> Result<()> {
    let (ty, mode) = (site.integer_type()?, limit_mode(site)?);
    site.set(extended(site, site.read(1, ty)?, limited(site, mode, site.read(2, Type::B32)?), ty))
}

/// Each four bits of the selector pick one of eight bytes, and with their highest bit spread its sign.
pub fn permute(site: &Site<'_, '_, '_>) -> Result<()> {
    site.require(site.one_of(&["b32"]))?;
    let [low, high, mut selector] = site.sources(Type::B32)?;
    let bytes = site.join(&[low, high]);
    let at =
        |whole, index, width: u32| site.lshr(whole, site.resize(site.by(Opcode::Mul, index, width), bytes.ty(), false));
    if let Some(rows) = site.lookup(PERMUTATIONS) {
        let table = bytes.ty().const_int(rows.iter().rfold(0, |table, row| table << 16 | row));
        selector = site.to_width(at(table, site.by(Opcode::And, selector, 3u32), 16), 32, false);
    }
    let picked = [0u32, 1, 2, 3].map(|index| {
        let control = site.by(Opcode::LShr, selector, 4 * index);
        let byte = site.to_width(at(bytes, site.by(Opcode::And, control, 7u32), 8), 8, false);
        let copies = site.is(site.by(Opcode::And, control, 8u32), IntPredicate::Eq, 0u32);
        match copies.as_u64() {
            Some(1) => byte,
            _ => site.select(copies, byte, site.by(Opcode::AShr, byte, 7u32)),
        }
    });
    site.set(site.join(&picked))
}
