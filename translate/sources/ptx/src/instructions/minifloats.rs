//! Conversions of pairs of floating-point numbers of 8 bits or fewer.

use common::Result;
use llvm::{FloatPredicate, IntPredicate, Opcode, Value};
use ptx_text::{Class, Type};

use super::{
    floats::Modes,
    rounding::{single, widened},
};
use crate::body::Site;

#[derive(Clone, Copy)]
pub struct Minifloat {
    exponent_bits: u32,
    fraction_bits: u32,
    /// The encoding of the greatest finite number. Those above it are infinity or NaN.
    greatest: u32,
    has_infinity: bool,
}

pub const FORMATS: &[(&str, Minifloat)] = &[
    ("e4m3x2", Minifloat { exponent_bits: 4, fraction_bits: 3, greatest: 0x7e, has_infinity: false }),
    ("e5m2x2", Minifloat { exponent_bits: 5, fraction_bits: 2, greatest: 0x7b, has_infinity: true }),
    ("e2m3x2", Minifloat { exponent_bits: 2, fraction_bits: 3, greatest: 0x1f, has_infinity: false }),
    ("e3m2x2", Minifloat { exponent_bits: 3, fraction_bits: 2, greatest: 0x1f, has_infinity: false }),
    ("e2m1x2", Minifloat { exponent_bits: 2, fraction_bits: 1, greatest: 0x7, has_infinity: false }),
];

pub fn named(name: &str) -> Minifloat {
    FORMATS.iter().find(|row| row.0 == name).expect("a name from the table").1
}

const SINGLE_FRACTION_BITS: u32 = 23;
const SINGLE_BIAS: u32 = 127;

impl Minifloat {
    fn sign_position(self) -> u32 {
        self.exponent_bits + self.fraction_bits
    }

    /// Six bits are padded to a byte.
    fn stored_width(self) -> u32 {
        (self.sign_position() + 1).next_power_of_two()
    }

    fn bias(self) -> u32 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    /// The bits that a `float`'s fraction has more.
    fn dropped_bits(self) -> u32 {
        SINGLE_FRACTION_BITS - self.fraction_bits
    }

    /// What a normal number's encoding is less than its `float`'s upper bits.
    fn rebias(self) -> u32 {
        (SINGLE_BIAS - self.bias()) << self.fraction_bits
    }

    fn least_subnormal(self) -> f64 {
        2f64.powi(1 - (self.bias() + self.fraction_bits) as i32)
    }

    /// Rounds to nearest, and saturates. A NaN gives all ones but the sign, which is a NaN where there is one.
    fn encode<'c>(self, site: &Site<'_, '_, 'c>, value: Value<'c>) -> Value<'c> {
        let (context, magnitude) = (site.context(), site.apply("llvm.fabs", &[value]));
        let bits = site.bits(magnitude);
        let lowest_kept = site.by(Opcode::And, site.by(Opcode::LShr, bits, self.dropped_bits()), 1u32);
        let biased = site.add(site.by(Opcode::Add, bits, (1u32 << (self.dropped_bits() - 1)) - 1), lowest_kept);
        let normal = site.by(Opcode::Sub, site.by(Opcode::LShr, biased, self.dropped_bits()), self.rebias());
        let steps = site.fmul(magnitude, value.ty().const_float(1.0 / self.least_subnormal()));
        let steps = site.apply("llvm.roundeven", &[steps]);
        let subnormal = site.intrinsic("llvm.fptoui.sat", &[bits.ty(), value.ty()], &[steps]);
        let code = site.select(site.is(subnormal, IntPredicate::Ult, 1u32 << self.fraction_bits), subnormal, normal);
        // A number that rounds up to the least normal one may be below it, where `normal` does not hold.
        let code = site.select(site.is(subnormal, IntPredicate::Eq, 1u32 << self.fraction_bits), subnormal, code);
        let code = site.apply("llvm.umin", &[code, context.const_i32(self.greatest)]);
        let sign = site.by(Opcode::Shl, site.by(Opcode::LShr, site.bits(value), 31u32), self.sign_position());
        let not_a_number = context.const_i32((1 << self.sign_position()) - 1);
        let code = site.select(site.fcmp(FloatPredicate::Uno, value, value), not_a_number, site.or(code, sign));
        site.to_width(code, self.stored_width(), false)
    }

    pub fn decode<'c>(self, site: &Site<'_, '_, 'c>, code: Value<'c>) -> Value<'c> {
        let (ty, code) = (single(site), site.to_width(code, 32, false));
        let magnitude = site.by(Opcode::And, code, (1u32 << self.sign_position()) - 1);
        let normal = site.by(Opcode::Shl, site.by(Opcode::Add, magnitude, self.rebias()), self.dropped_bits());
        let subnormal = site.fmul(site.cast(Opcode::UIToFP, magnitude, ty), ty.const_float(self.least_subnormal()));
        let is_subnormal = site.is(magnitude, IntPredicate::Ult, 1u32 << self.fraction_bits);
        let mut bits = site.select(is_subnormal, site.bits(subnormal), normal);
        let special = |number| site.bits(ty.const_float(number));
        bits = site.select(site.is(magnitude, IntPredicate::Ugt, self.greatest), special(f64::NAN), bits);
        if self.has_infinity {
            bits = site.select(site.is(magnitude, IntPredicate::Eq, self.greatest + 1), special(f64::INFINITY), bits);
        }
        let sign = site.by(Opcode::Shl, site.by(Opcode::LShr, code, self.sign_position()), 31u32);
        site.bitcast(site.or(bits, sign), ty)
    }
}

/// A conversion to the small type always has `.satfinite`, and one from it never has.
pub fn convert(site: &Site<'_, '_, '_>, format: Minifloat) -> Result<()> {
    site.require(site.one_of(&["rn"]))?;
    let other = site.require(Some(site.ty()?).filter(|ty| ty.is_float() && ty.bits() == 32))?;
    let modes = Modes { rectifies: site.has("relu"), ..Modes::default() };
    if site.has("satfinite") {
        let sources = match other.lanes {
            1 => vec![site.read(2, other)?, site.read(1, other)?],
            _ => site.lanes(site.read(1, other)?, other),
        };
        let encode = |source| format.encode(site, modes.output(site, widened(site, source)));
        return site.set(site.join(&sources.into_iter().map(encode).collect::<Vec<_>>()));
    }
    site.require((other.lanes == 2).then_some(()))?;
    let pair = site.read(1, Type::new(Class::Bits, 2 * format.stored_width()))?;
    let halves = [0, 1].map(|lane| {
        let number = modes.output(site, format.decode(site, site.part(pair, lane, format.stored_width())));
        site.cast(Opcode::FPTrunc, number, site.llvm_type(other.lane()))
    });
    site.set(site.join(&halves))
}
