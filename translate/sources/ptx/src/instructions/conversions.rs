//! `cvt`

use common::Result;
use llvm::{FloatPredicate, IntPredicate, Opcode, Value};
use ptx_text::{Class, Type};

use super::{
    floats::Modes,
    minifloats,
    rounding::{Format, ROUNDINGS, integer_to_float, narrowed, single, widened},
};
use crate::body::Site;

const TO_INTEGRAL: &[(&str, &str)] =
    &[("rni", "llvm.roundeven"), ("rzi", "llvm.trunc"), ("rmi", "llvm.floor"), ("rpi", "llvm.ceil")];

/// The fields that `cvt.pack` writes, each with its width and whether it is signed.
const PACKED_FIELDS: &[(&str, (u32, bool))] = &[
    ("u2", (2, false)),
    ("s2", (2, true)),
    ("u4", (4, false)),
    ("s4", (4, true)),
    ("u8", (8, false)),
    ("s8", (8, true)),
    ("u16", (16, false)),
    ("s16", (16, true)),
];

pub fn convert(site: &Site<'_, '_, '_>) -> Result<()> {
    if site.has("pack") {
        return pack(site);
    }
    if site.has("tf32") {
        return to_tensor_float(site);
    }
    if let Some(format) = site.lookup(minifloats::FORMATS) {
        return minifloats::convert(site, format);
    }
    let (to, from) = (site.ty()?, site.ty()?);
    if to.is_float() && to.lanes == 2 && from == Type::F32 {
        let ([high, low], convert) = (site.sources(from)?, between_floats(site, to.lane(), from)?);
        return site.set(site.join(&[convert(low), convert(high)]));
    }
    let is_plain = |ty: Type| ty.lanes == 1 && !matches!(ty.class, Class::Predicate | Class::Bits);
    site.require((is_plain(to) && is_plain(from)).then_some(()))?;
    let value = site.read(1, from)?;
    let result = match (from.is_float(), to.is_float()) {
        (false, false) if site.has("sat") => saturated(site, value, from, to),
        (false, false) => site.to_width(value, to.width, from.is_signed()),
        (false, true) => {
            let rounding = site.require(site.lookup(ROUNDINGS))?;
            let modes = Modes { flushes: false, ..Modes::all(site) };
            modes.output(site, integer_to_float(site, value, from.is_signed(), site.llvm_type(to), rounding))
        }
        (true, false) => float_to_integer(site, value, to)?,
        (true, true) => between_floats(site, to, from)?(value),
    };
    site.assign(site.operand(0)?, result, to.is_signed())
}

fn greatest(ty: Type) -> u64 {
    u64::MAX >> (64 - ty.width + u32::from(ty.is_signed()))
}

fn saturated<'c>(site: &Site<'_, '_, 'c>, mut value: Value<'c>, from: Type, to: Type) -> Value<'c> {
    let ty = value.ty();
    if from.is_signed() && (!to.is_signed() || to.width < from.width) {
        let least = if to.is_signed() { ty.const_int(!greatest(to)) } else { ty.zero() };
        value = site.apply("llvm.smax", &[value, least]);
    }
    if greatest(to) < greatest(from) {
        let name = if from.is_signed() { "llvm.smin" } else { "llvm.umin" };
        value = site.apply(name, &[value, ty.const_int(greatest(to))]);
    }
    site.to_width(value, to.width, from.is_signed())
}

/// It always saturates. A NaN gives zero, but only the highest bit if either type has 64 bits.
fn float_to_integer<'c>(site: &Site<'_, '_, 'c>, value: Value<'c>, to: Type) -> Result<Value<'c>> {
    site.has("sat");
    let modes = Modes { flushes: site.has("ftz") && value.ty() == single(site), ..Modes::default() };
    let (value, ty) = (widened(site, modes.input(site, value)), site.llvm_type(to));
    let integral = match site.require(site.lookup(TO_INTEGRAL))? {
        "llvm.trunc" => value,
        name => site.apply(name, &[value]),
    };
    let name = if to.is_signed() { "llvm.fptosi.sat" } else { "llvm.fptoui.sat" };
    let result = site.intrinsic(name, &[ty, value.ty()], &[integral]);
    if to.width < 64 && value.ty() == single(site) {
        return Ok(result);
    }
    Ok(site.select(site.fcmp(FloatPredicate::Uno, value, value), ty.const_int(1 << (to.width - 1)), result))
}

/// `.ftz` touches only the side that is a `float`.
fn between_floats<'s, 'c>(
    site: &'s Site<'_, '_, 'c>,
    to: Type,
    from: Type,
) -> Result<Box<dyn Fn(Value<'c>) -> Value<'c> + 's>> {
    let (modes, stays_finite, ty) = (Modes::all(site), site.has("satfinite"), site.llvm_type(to));
    let to_integral = if to == from { site.lookup(TO_INTEGRAL) } else { None };
    let rounding = match site.lookup(ROUNDINGS) {
        None if to.width < from.width => return Err(site.no_such_form()),
        rounding => rounding.unwrap_or(super::rounding::Rounding::Nearest),
    };
    Ok(Box::new(move |value| {
        let value = Modes { flushes: modes.flushes && from == Type::F32, ..modes }.input(site, value);
        let mut result = match to_integral {
            Some(name) => site.apply(name, &[value]),
            None if to == from => value,
            None if to.width > from.width => site.cast(Opcode::FPExt, value, ty),
            None => narrowed(site, widened(site, value), ty, rounding),
        };
        if stays_finite {
            result = site.bitcast(finite(site, site.bits(result), Format::of(ty), 1), ty);
        }
        Modes { flushes: modes.flushes && to == Type::F32, ..modes }.output(site, result)
    }))
}

/// Takes an infinity one step back, to the greatest finite number.
fn finite<'c>(site: &Site<'_, '_, 'c>, bits: Value<'c>, format: Format, step: u32) -> Value<'c> {
    let is_infinite = site.is(site.by(Opcode::And, bits, format.sign() - 1), IntPredicate::Eq, format.infinity());
    site.select(is_infinite, site.by(Opcode::Sub, bits, step), bits)
}

/// A `float` whose 13 lowest bits are clear.
fn to_tensor_float(site: &Site<'_, '_, '_>) -> Result<()> {
    const DROPPED: u32 = 13;
    const STEP: u32 = 1 << DROPPED;
    site.require(site.one_of(&["f32"]))?;
    let value = site.read(1, Type::F32)?;
    let bits = site.bits(value);
    let biased = match site.require(site.one_of(&["rna", "rn", "rz"]))? {
        "rna" => site.by(Opcode::Add, bits, STEP / 2),
        "rn" => site.add(
            site.by(Opcode::Add, bits, STEP / 2 - 1),
            site.by(Opcode::And, site.by(Opcode::LShr, bits, DROPPED), 1u32),
        ),
        _ => bits,
    };
    let mut rounded = site.by(Opcode::And, biased, !(STEP - 1));
    if site.has("satfinite") {
        rounded = finite(site, rounded, Format::of(value.ty()), STEP);
    }
    let not_a_number = site.context().const_i32(0x7fff_e000);
    let result = site.select(site.fcmp(FloatPredicate::Uno, value, value), not_a_number, rounded);
    site.set(Modes { rectifies: site.has("relu"), ..Modes::default() }.output(site, site.bitcast(result, value.ty())))
}

/// The second source goes lowest, and the third, if there is one, fills what is left.
fn pack(site: &Site<'_, '_, '_>) -> Result<()> {
    let (width, is_signed) = site.require(site.lookup(PACKED_FIELDS))?;
    site.require((site.has("sat") && site.has("s32")).then_some(()))?;
    let (from, to) =
        (Type::new(Class::Signed, 32), Type::new(if is_signed { Class::Signed } else { Class::Unsigned }, width));
    let [high, low] = site.sources(from)?.map(|source| saturated(site, source, from, to));
    let mut result = site.to_width(site.join(&[low, high]), 32, false);
    if width < 16 && site.has("b32") {
        result = site.or(result, site.by(Opcode::Shl, site.read(3, Type::B32)?, 2 * width));
    }
    site.set(result)
}
