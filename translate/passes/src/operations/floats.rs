//! Signs, classes, exponents and extremes of floating-point numbers.

use Extreme::{Greater, Lesser};
use common::Features;
use intrinsics::friendly::Modifiers;
use llvm::{
    FastMath,
    FloatPredicate::{Oeq, Ogt, Olt, Uno},
    IntPredicate::{Eq, Ule, Ult},
    Opcode::{And, LShr, Or, Sub},
    Type, TypeKind, Value,
};
use spirv::OpenclStd100Op as Std;

use super::{
    Emitter,
    builtins::has_short_floats,
    emitter::width,
    integers::pair,
    table::{Row, Rule::*},
};

pub const ROWS: &[Row] = &[
    ("fabs", Unary(|e, value| try_maths(e, Std::fabs, &[value]).unwrap_or_else(|| without_sign(e, value)))),
    ("copysign", Binary(copy_sign)),
    ("canonicalize", Unary(canonicalize)),
    ("is.fpclass", Binary(|e, value, classes| is_in_classes(e, value, classes.as_u32().unwrap_or(0)))),
    ("frexp", General(|e, ty, a| Ok(pair(e, fraction_and_exponent(e, a[0], ty.member(1).unwrap_or(ty)))))),
    ("minnum", Binary(|e, a, b| Lesser.of_quiet_numbers(e, a, b))),
    ("maxnum", Binary(|e, a, b| Greater.of_quiet_numbers(e, a, b))),
    ("minimumnum", Binary(|e, a, b| Lesser.of_numbers(e, a, b))),
    ("maximumnum", Binary(|e, a, b| Greater.of_numbers(e, a, b))),
    ("minimum", Binary(|e, a, b| Lesser.or_nan(e, a, b))),
    ("maximum", Binary(|e, a, b| Greater.or_nan(e, a, b))),
];

/// Where a binary format of at most 64 bits keeps its fields.
struct Format {
    fraction_bits: u32,
    sign: u64,
    infinity: u64,
    least_normal: u64,
}

impl Format {
    fn of(ty: Type<'_>) -> Self {
        let fraction_bits = match ty.scalar().kind() {
            TypeKind::BFloat => 7,
            TypeKind::Half => 10,
            TypeKind::Float => 23,
            _ => 52,
        };
        let (sign, least_normal) = (1 << (width(ty) - 1), 1 << fraction_bits);
        Self { fraction_bits, sign, infinity: sign - least_normal, least_normal }
    }

    fn quiet_bit(&self) -> u64 {
        self.least_normal / 2
    }
}

pub fn to_bits<'c>(e: &Emitter<'_, 'c>, value: Value<'c>) -> Value<'c> {
    e.bitcast(value, e.ints(value.ty(), width(value.ty())))
}

/// An instruction of OpenCL.std, where plain instructions could do the same.
fn try_maths<'c>(e: &Emitter<'_, 'c>, op: Std, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let ty = arguments[0].ty();
    (e.has(Features::MATHS_LIBRARY) && !has_short_floats(ty))
        .then(|| e.builtin(op, Modifiers::default(), ty, arguments))
}

pub fn without_sign<'c>(e: &Emitter<'_, 'c>, value: Value<'c>) -> Value<'c> {
    e.bitcast(e.by(And, to_bits(e, value), Format::of(value.ty()).sign - 1), value.ty())
}

pub fn copy_sign<'c>(e: &Emitter<'_, 'c>, value: Value<'c>, from: Value<'c>) -> Value<'c> {
    try_maths(e, Std::copysign, &[value, from]).unwrap_or_else(|| {
        let sign = Format::of(value.ty()).sign;
        e.bitcast(e.or(e.by(And, to_bits(e, value), sign - 1), e.by(And, to_bits(e, from), sign)), value.ty())
    })
}

/// The product flushes subnormals where the device does. Drivers may fold it away, so NaNs are quieted by hand.
fn canonicalize<'c>(e: &Emitter<'_, 'c>, value: Value<'c>) -> Value<'c> {
    let quiet = e.bitcast(e.by(Or, to_bits(e, value), Format::of(value.ty()).quiet_bit()), value.ty());
    e.select(e.fcmp(Uno, value, value), quiet, e.fmul(value, value.ty().const_float(1.0)))
}

/// Each class is a range of the number's bits, so a test is a few comparisons of integers.
fn is_in_classes<'c>(e: &Emitter<'_, 'c>, value: Value<'c>, classes: u32) -> Value<'c> {
    let format = Format::of(value.ty());
    let Format { sign, infinity, least_normal, .. } = format;
    // Zero, subnormal, normal, infinite, signalling and quiet; and their places in the mask, by sign.
    let starts = [0, 1, least_normal, infinity, infinity + 1, infinity + format.quiet_bit(), sign];
    let [positive, negative] = [[6, 7, 8, 9, 0, 1], [5, 4, 3, 2, 0, 1]].map(|bits| bits.map(|bit| classes >> bit & 1));

    let (bits, halves) = match positive == negative {
        true => (e.by(And, to_bits(e, value), sign - 1), &[(0, positive)][..]),
        false => (to_bits(e, value), &[(0, positive), (sign, negative)][..]),
    };
    let mut ranges: Vec<(u64, u64)> = Vec::new();
    for (offset, wanted) in halves {
        for class in (0..wanted.len()).filter(|class| wanted[*class] != 0) {
            let (first, last) = (offset + starts[class], offset + (starts[class + 1] - 1));
            match ranges.last_mut() {
                Some(range) if range.1 + 1 == first => range.1 = last,
                _ => ranges.push((first, last)),
            }
        }
    }
    let tests = ranges.into_iter().map(|(first, last)| match first {
        _ if first == last => e.is(bits, Eq, first),
        0 => e.is(bits, Ule, last),
        _ => e.is(e.by(Sub, bits, first), Ule, last - first),
    });
    tests.reduce(|a, b| e.or(a, b)).unwrap_or(e.ints(value.ty(), 1).zero())
}

/// `frexp`, in registers. The exponent of an infinity or a NaN is 0.
pub fn fraction_and_exponent<'c>(e: &Emitter<'_, 'c>, value: Value<'c>, exponent_type: Type<'c>) -> [Value<'c>; 2] {
    let ty = value.ty();
    let Format { fraction_bits, sign, infinity, least_normal } = Format::of(ty);
    let size = e.by(And, to_bits(e, value), sign - 1);
    let is_ordinary = e.is(e.by(Sub, size, 1u32), Ult, infinity - 1);
    let is_subnormal = e.is(size, Ult, least_normal);
    let scaled = e.fmul(value, ty.const_float(least_normal as f64));
    let bits = to_bits(e, e.select(is_subnormal, scaled, value));

    let (ints, exponent_of_half) = (bits.ty(), infinity / least_normal / 2 - 1);
    let bias = [exponent_of_half + u64::from(fraction_bits), exponent_of_half].map(|bias| ints.const_int(bias));
    let exponent =
        e.sub(e.by(LShr, e.by(And, bits, infinity), fraction_bits), e.select(is_subnormal, bias[0], bias[1]));
    let fraction = e.bitcast(e.by(Or, e.by(And, bits, !infinity), exponent_of_half * least_normal), ty);
    let exponent = e.resize(e.select(is_ordinary, exponent, ints.zero()), exponent_type, true);
    [e.select(is_ordinary, fraction, value), exponent]
}

/// One of two numbers. In all of LLVM's flavours -0 is less than +0.
#[derive(Clone, Copy, PartialEq)]
pub enum Extreme {
    Lesser,
    Greater,
}

impl Extreme {
    /// A quiet NaN loses to a number.
    pub fn of_quiet_numbers<'c>(self, e: &Emitter<'_, 'c>, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        match try_maths(e, if self == Lesser { Std::fmin } else { Std::fmax }, &[a, b]) {
            Some(result) => self.order_zeros(e, a, b, result),
            None => self.of_numbers(e, a, b),
        }
    }

    /// Any NaN loses to a number.
    pub fn of_numbers<'c>(self, e: &Emitter<'_, 'c>, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        self.first_if_nan(e, a, b, b)
    }

    /// A NaN wins.
    pub fn or_nan<'c>(self, e: &Emitter<'_, 'c>, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        self.first_if_nan(e, a, b, a)
    }

    /// Gives `a` if `tested` is a NaN, and `b` if only the other is.
    fn first_if_nan<'c>(self, e: &Emitter<'_, 'c>, a: Value<'c>, b: Value<'c>, tested: Value<'c>) -> Value<'c> {
        let mut first_wins = e.fcmp(if self == Lesser { Olt } else { Ogt }, a, b);
        if !e.fast_math.contains(FastMath::NNAN) {
            first_wins = e.or(first_wins, e.fcmp(Uno, tested, tested));
        }
        self.order_zeros(e, a, b, e.select(first_wins, a, b))
    }

    /// Equal numbers differ in the sign of zero at most.
    fn order_zeros<'c>(self, e: &Emitter<'_, 'c>, a: Value<'c>, b: Value<'c>, result: Value<'c>) -> Value<'c> {
        let size = Format::of(a.ty()).sign - 1;
        let is_nonzero = |it: Value<'c>| it.splat_value().and_then(Value::words).is_some_and(|it| it[0] & size != 0);
        if e.fast_math.contains(FastMath::NSZ) || is_nonzero(a) || is_nonzero(b) {
            return result;
        }
        let merged = e.binary(if self == Lesser { Or } else { And }, to_bits(e, a), to_bits(e, b));
        e.select(e.fcmp(Oeq, a, b), e.bitcast(merged, a.ty()), result)
    }
}
