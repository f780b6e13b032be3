//! The floating-point instructions of OpenCL.std that work lane by lane.

use std::f64::consts::{FRAC_1_PI, PI};

use crate::operations::{Sign, clamp_to_int, compute, width};
use intrinsics::friendly::Name;
use llvm::{
    FloatPredicate::{Oeq, Ogt, Olt, One, Uno},
    IntPredicate::{Eq, Ne, Slt},
    Opcode::{self, And, Sub},
    Type, Value,
};
use spirv::OpenclStd100Op::{self as Std, *};

use super::{Site, by_lane, element, expanded, library};

/// Those that the device's library has.
#[rustfmt::skip]
const LIBRARY: &[(&str, &[Std])] = &[
    ("ff", &[
        acos, acosh, asin, asinh, atan, atanh, cbrt, cos, cosh, cospi, erf, erfc, exp, exp2, exp10, expm1, lgamma, log,
        log2, log10, log1p, logb, rsqrt, sin, sinh, sinpi, tan, tanh, tgamma,
    ]),
    ("fff", &[atan2, fdim, fmod, hypot, pow, remainder]),
];

/// Those that may be as precise as another.
#[rustfmt::skip]
const AS_PRECISE: &[(Std, &[Std])] = &[
    (cos, &[half_cos, native_cos]), (sin, &[half_sin, native_sin]), (tan, &[half_tan, native_tan]),
    (exp, &[half_exp, native_exp]), (exp2, &[half_exp2, native_exp2]), (exp10, &[half_exp10, native_exp10]),
    (log, &[half_log, native_log]), (log2, &[half_log2, native_log2]), (log10, &[half_log10, native_log10]),
    (sqrt, &[half_sqrt, native_sqrt]), (rsqrt, &[half_rsqrt, native_rsqrt]), (powr, &[half_powr, native_powr]),
    (fma, &[mad]), (fmax, &[fmax_common]), (fmin, &[fmin_common]),
];

type Rule = for<'c> fn(&Site<'_, 'c>, &[Value<'c>]) -> Value<'c>;

/// Those that are computed in `float` for `half`.
const WIDENED: &[(&[Std], &str, Rule)] = &[
    (&[sqrt], "ff", |e, a| intrinsic(e, "sqrt", a)),
    (&[floor], "ff", |e, a| intrinsic(e, "floor", a)),
    (&[ceil], "ff", |e, a| intrinsic(e, "ceil", a)),
    (&[trunc], "ff", |e, a| intrinsic(e, "trunc", a)),
    (&[rint], "ff", |e, a| intrinsic(e, "rint", a)),
    (&[round], "ff", |e, a| round_away(e, a[0])),
    (&[fmax], "fff", |e, a| intrinsic(e, "maxnum", a)),
    (&[fmin], "fff", |e, a| intrinsic(e, "minnum", a)),
    (&[fclamp], "ffff", |e, a| clamp(e, a[0], a[1], a[2])),
    (&[maxmag], "fff", |e, a| by_magnitude(e, a[0], a[1], true)),
    (&[minmag], "fff", |e, a| by_magnitude(e, a[0], a[1], false)),
    (&[acospi], "ff", |e, a| times(e, device(e, acos, a), FRAC_1_PI)),
    (&[asinpi], "ff", |e, a| times(e, device(e, asin, a), FRAC_1_PI)),
    (&[atanpi], "ff", |e, a| times(e, device(e, atan, a), FRAC_1_PI)),
    (&[atan2pi], "fff", |e, a| times(e, device(e, atan2, a), FRAC_1_PI)),
    (&[tanpi], "ff", |e, a| e.fdiv(device(e, sinpi, a), device(e, cospi, a))),
    (&[degrees], "ff", |e, a| times(e, a[0], 180.0 / PI)),
    (&[radians], "ff", |e, a| times(e, a[0], PI / 180.0)),
    (&[half_recip, native_recip], "ff", |e, a| e.fdiv(like(a[0], 1.0), a[0])),
    (&[half_divide, native_divide], "fff", |e, a| e.fdiv(a[0], a[1])),
    (&[mix], "ffff", |e, a| e.fadd(a[0], e.fmul(e.fsub(a[1], a[0]), a[2]))),
    (&[step], "fff", |e, a| e.select(e.fcmp(Olt, a[1], a[0]), like(a[0], 0.0), like(a[0], 1.0))),
    (&[smoothstep], "ffff", smooth_step),
    (&[sign], "ff", |e, a| sign_of(e, a[0])),
    (&[powr], "fff", |e, a| positive_power(e, a[0], a[1])),
    (&[pown], "ffn", |e, a| resized(e, device(e, pow, &[double(e, a[0]), double(e, a[1])]), a[0].ty())),
    (&[rootn], "ffn", |e, a| resized(e, root(e, double(e, a[0]), a[1]), a[0].ty())),
    (&[ldexp], "ffn", |e, a| device(e, ldexp, &[a[0], e.resize(a[1], e.context().int(32), true)])),
    (&[ilogb], "nf", |e, a| exponent_of(e, a[0])),
];

/// Those that depend on the format.
const EXACT: &[(&[Std], &str, Rule)] = &[
    (&[fma], "ffff", |e, a| e.flagged(e.intrinsic("llvm.fma", &[a[0].ty()], a))),
    (&[fabs], "ff", |e, a| magnitude(e, a[0])),
    (&[copysign], "fff", |e, a| expanded(e, "copysign", a)),
    (&[nextafter], "fff", |e, a| next_after(e, a[0], a[1])),
    (&[nan], "fn", |e, _| e.site().ty().scalar().const_float(f64::NAN)),
];

type Pair = for<'c> fn(&Site<'_, 'c>, &[Value<'c>]) -> [Value<'c>; 2];

/// Those with a second result, which is stored through the last argument.
const PAIRS: &[(Std, &str, Pair)] = &[
    (sincos, "ffp", |e, a| [sin, cos].map(|op| device(e, op, &a[..1]))),
    (modf, "ffp", |e, a| split(e, a[0], "trunc")),
    (fract, "ffp", |e, a| split(e, a[0], "floor")),
    (frexp, "ffp", |e, a| fraction_and_exponent(e, a[0])),
    (lgamma_r, "ffp", |e, a| [device(e, lgamma, &a[..1]), sign_of_gamma(e, a[0])]),
    (remquo, "fffp", |e, a| [device(e, remainder, &a[..2]), quotient_bits(e, widened(e, a[0]), widened(e, a[1]))]),
];

pub(super) fn lower<'c>(e: &Site<'_, 'c>, name: &Name, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let asked = library(name)?;
    let op = AS_PRECISE.iter().find(|row| row.1.contains(&asked)).map_or(asked, |row| row.0);
    if let Some((shape, _)) = LIBRARY.iter().find(|row| row.1.contains(&op)) {
        return by_lane(e, shape, arguments, |_, a, _| Some(device(e, op, a)));
    }
    if let Some((_, shape, rule)) = WIDENED.iter().find(|row| row.0.contains(&op)) {
        return by_lane(e, shape, arguments, |ty, a, _| {
            let result = rule(e, &a.iter().map(|argument| widened(e, *argument)).collect::<Vec<_>>());
            Some(if ty.is_float() { resized(e, result, ty) } else { e.resize(result, ty, true) })
        });
    }
    if let Some((_, shape, rule)) = EXACT.iter().find(|row| row.0.contains(&op)) {
        return by_lane(e, shape, arguments, |_, a, _| Some(rule(e, a)));
    }
    let (_, shape, rule) = PAIRS.iter().find(|row| row.0 == op)?;
    by_lane(e, shape, arguments, |_, a, lane| {
        let [first, second] = rule(e, a);
        e.store(second, element(e, second.ty(), *a.last()?, e.context().const_i32(lane)), width(second.ty()) / 8);
        Some(first)
    })
}

fn like(model: Value<'_>, number: f64) -> Value<'_> {
    model.ty().const_float(number)
}

fn times<'c>(e: &Site<'_, 'c>, value: Value<'c>, factor: f64) -> Value<'c> {
    e.fmul(value, like(value, factor))
}

pub fn resized<'c>(e: &Site<'_, 'c>, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
    e.cast(if width(ty) < width(value.ty()) { Opcode::FPTrunc } else { Opcode::FPExt }, value, ty)
}

/// A `half` as a `float`; anything else as it is.
pub fn widened<'c>(e: &Site<'_, 'c>, value: Value<'c>) -> Value<'c> {
    if value.ty().scalar().float_width() == Some(16) { resized(e, value, e.singles(value.ty())) } else { value }
}

fn double<'c>(e: &Site<'_, 'c>, value: Value<'c>) -> Value<'c> {
    let ty = e.context().float(64).expect("double has 64 bits");
    e.cast(if value.ty().is_int() { Opcode::SIToFP } else { Opcode::FPExt }, value, ty)
}

/// One of LLVM's intrinsics that every reader has for `float` and `double`.
pub(super) fn intrinsic<'c>(e: &Site<'_, 'c>, name: &str, arguments: &[Value<'c>]) -> Value<'c> {
    let wide: Vec<_> = arguments.iter().map(|argument| widened(e, *argument)).collect();
    resized(e, e.flagged(e.intrinsic(&format!("llvm.{name}"), &[wide[0].ty()], &wide)), arguments[0].ty())
}

/// A function of the device's library whose result has its first argument's type.
pub(super) fn device<'c>(e: &Site<'_, 'c>, op: Std, arguments: &[Value<'c>]) -> Value<'c> {
    let wide: Vec<_> = arguments.iter().map(|argument| widened(e, *argument)).collect();
    resized(e, e.device.maths(e, op, wide[0].ty(), &wide), arguments[0].ty())
}

pub(super) fn magnitude<'c>(e: &Site<'_, 'c>, value: Value<'c>) -> Value<'c> {
    if width(value.ty()) == 16 { expanded(e, "fabs", &[value]) } else { intrinsic(e, "fabs", &[value]) }
}

pub(super) fn is_infinite<'c>(e: &Site<'_, 'c>, value: Value<'c>) -> Value<'c> {
    e.fcmp(Oeq, magnitude(e, value), like(value, f64::INFINITY))
}

/// The LLVM 7 of libNVVM rounds the ties of `llvm.round` to even.
fn round_away<'c>(e: &Site<'_, 'c>, value: Value<'c>) -> Value<'c> {
    let whole = intrinsic(e, "trunc", &[value]);
    let is_far = e.fcmp(llvm::FloatPredicate::Oge, magnitude(e, e.fsub(value, whole)), like(value, 0.5));
    e.select(is_far, e.fadd(whole, expanded(e, "copysign", &[like(value, 1.0), value])), whole)
}

fn clamp<'c>(e: &Site<'_, 'c>, value: Value<'c>, least: Value<'c>, greatest: Value<'c>) -> Value<'c> {
    intrinsic(e, "minnum", &[intrinsic(e, "maxnum", &[value, least]), greatest])
}

fn by_magnitude<'c>(e: &Site<'_, 'c>, a: Value<'c>, b: Value<'c>, greater: bool) -> Value<'c> {
    let (wins, tie) = if greater { (Ogt, "maxnum") } else { (Olt, "minnum") };
    let (first, second) = (magnitude(e, a), magnitude(e, b));
    e.select(e.fcmp(wins, first, second), a, e.select(e.fcmp(wins, second, first), b, intrinsic(e, tie, &[a, b])))
}

/// For a NaN, libdevice gives the least `int`, and OpenCL's `FP_ILOGBNAN` is the greatest.
fn exponent_of<'c>(e: &Site<'_, 'c>, x: Value<'c>) -> Value<'c> {
    let int = e.context().int(32);
    e.select(e.fcmp(Uno, x, x), int.const_signed(i32::MAX.into()), e.device.maths(e, ilogb, int, &[x]))
}

fn smooth_step<'c>(e: &Site<'_, 'c>, a: &[Value<'c>]) -> Value<'c> {
    let t = clamp(e, e.fdiv(e.fsub(a[2], a[0]), e.fsub(a[1], a[0])), like(a[0], 0.0), like(a[0], 1.0));
    e.fmul(e.fmul(t, t), e.fsub(like(t, 3.0), times(e, t, 2.0)))
}

fn sign_of<'c>(e: &Site<'_, 'c>, value: Value<'c>) -> Value<'c> {
    let zero = value.ty().zero();
    let unit = expanded(e, "copysign", &[like(value, 1.0), value]);
    e.select(e.fcmp(One, value, zero), unit, e.select(e.fcmp(Uno, value, value), zero, value))
}

/// `powr` is `exp(y * log(x))`, so it has no value wherever that product has none.
fn positive_power<'c>(e: &Site<'_, 'c>, x: Value<'c>, y: Value<'c>) -> Value<'c> {
    let is = |value, number| e.fcmp(Oeq, value, like(value, number));
    let zero_by_infinity =
        e.or(e.and(is(y, 0.0), e.or(is(x, 0.0), is_infinite(e, x))), e.and(is(x, 1.0), is_infinite(e, y)));
    let is_undefined = e.or(zero_by_infinity, e.or(e.fcmp(Olt, x, like(x, 0.0)), e.fcmp(Uno, x, y)));
    e.select(is_undefined, like(x, f64::NAN), device(e, pow, &[magnitude(e, x), y]))
}

fn root<'c>(e: &Site<'_, 'c>, x: Value<'c>, degree: Value<'c>) -> Value<'c> {
    let (size, n, one) = (magnitude(e, x), double(e, degree), like(x, 1.0));
    let exponent = e.fdiv(one, n);
    let rough = device(e, pow, &[size, exponent]);
    // The exponent was rounded, which costs hundreds of units in the last place unless it is made good.
    let lost = e.fdiv(intrinsic(e, "fma", &[e.fneg(exponent), n, one]), n);
    let exact = intrinsic(e, "fma", &[rough, e.fmul(lost, device(e, log, &[size])), rough]);
    let result = e.select(e.fcmp(Uno, exact, exact), rough, exact);
    let is_odd = e.is(e.by(And, degree, 1u32), Ne, 0);
    let even = e.select(e.or(e.is(degree, Eq, 0), e.fcmp(Olt, x, like(x, 0.0))), like(x, f64::NAN), result);
    e.select(is_odd, expanded(e, "copysign", &[result, x]), even)
}

fn next_after<'c>(e: &Site<'_, 'c>, from: Value<'c>, to: Value<'c>) -> Value<'c> {
    let (ty, zero) = (from.ty(), from.ty().zero());
    let bits = e.bitcast(from, e.ints(ty, width(ty)));
    let grows = e.icmp(Eq, e.fcmp(Olt, from, to), e.fcmp(Ogt, from, zero));
    let next = e.bitcast(e.add(bits, e.select(grows, bits.ty().const_int(1), bits.ty().all_ones())), ty);
    let next = e.select(e.fcmp(Oeq, from, zero), expanded(e, "copysign", &[ty.const_int(1), to]), next);
    e.select(e.fcmp(Uno, from, to), e.fadd(from, to), e.select(e.fcmp(Oeq, from, to), to, next))
}

/// What rounding cuts off, which is less than 1, and what it leaves.
fn split<'c>(e: &Site<'_, 'c>, value: Value<'c>, rounding: &str) -> [Value<'c>; 2] {
    let (ty, whole) = (value.ty(), intrinsic(e, rounding, &[value]));
    let rest = e.select(is_infinite(e, value), ty.zero(), e.fsub(value, whole));
    let below_one = e.bitcast(e.by(Sub, e.bitcast(like(value, 1.0), e.ints(ty, width(ty))), 1u32), ty);
    let rest = e.select(e.fcmp(Ogt, rest, below_one), below_one, rest);
    let signed = expanded(e, "copysign", &[rest, value]);
    let keeps_sign = e.or(is_infinite(e, value), e.fcmp(Oeq, value, ty.zero()));
    [if rounding == "trunc" { signed } else { e.select(keeps_sign, signed, rest) }, whole]
}

fn fraction_and_exponent<'c>(e: &Site<'_, 'c>, value: Value<'c>) -> [Value<'c>; 2] {
    let ty = e.context().structure(&[value.ty(), e.context().int(32)], false);
    let both = compute(e, "frexp", ty, &[value]).expect("this expansion needs no library");
    [0, 1].map(|member| e.extract(both, member))
}

/// Gamma is negative where the floor of a negative number is odd, and has no sign at its poles.
fn sign_of_gamma<'c>(e: &Site<'_, 'c>, value: Value<'c>) -> Value<'c> {
    let (whole, int) = (intrinsic(e, "floor", &[value]), e.context().int(32));
    let halved = times(e, whole, 0.5);
    let is_odd = e.fcmp(One, intrinsic(e, "floor", &[halved]), halved);
    let is_pole = e.and(e.fcmp(Oeq, whole, value), e.fcmp(Olt, value, like(value, 1.0)));
    let is_negative = e.and(e.fcmp(Olt, value, value.ty().zero()), is_odd);
    e.select(is_pole, int.zero(), e.select(is_negative, int.all_ones(), int.const_int(1)))
}

/// The last seven bits of the quotient, with its sign. libdevice's `remquo` promises only three.
fn quotient_bits<'c>(e: &Site<'_, 'c>, x: Value<'c>, y: Value<'c>) -> Value<'c> {
    let divisor = magnitude(e, y);
    let reduced = device(e, fmod, &[magnitude(e, x), times(e, divisor, 128.0)]);
    let quotient = e.fsub(e.fdiv(reduced, divisor), e.fdiv(device(e, remainder, &[reduced, divisor]), divisor));
    let bits = e.by(And, clamp_to_int(e, Sign::Signed, intrinsic(e, "rint", &[quotient]), e.context().int(32)), 127u32);
    let [x, y] = [x, y].map(|value| e.bitcast(value, e.ints(value.ty(), width(value.ty()))));
    e.select(e.is(e.xor(x, y), Slt, 0), e.neg(bits), bits)
}
