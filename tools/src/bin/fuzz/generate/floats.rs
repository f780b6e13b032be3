//! Floating-point instructions and intrinsics, where both LLVM and OpenCL give an exact result.

use super::Generator;
use super::integers::Family;
use super::types::{I1, I32, I64, Type, Value};

const PREDICATES: &[&str] = &[
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true",
];

/// Conversions that start and end at an integer.
pub const ROUND_TRIPS: &[Family] = &[
    (&["sitofp", "uitofp"], |g, name, [a, ..]| g.cast(name, a, &a.ty.with_scalar(Type::Float(32)))),
    (&["fptosi", "fptoui"], |g, name, [a, b, _]| to_integer(g, name, &spread(g, a, b), &a.ty)),
    (&["fptosi.sat", "fptoui.sat"], |g, name, [a, b, _]| g.intrinsic(name, &a.ty, &[&spread(g, a, b)])),
];

/// Values in, between and beyond those of the operands' type.
fn spread(g: &Generator, a: &Value, b: &Value) -> Value {
    let ty = a.ty.with_scalar(Type::Float(32));
    g.binary("fadd", &g.cast("uitofp", a, &ty), &g.binary("fmul", &g.cast("sitofp", b, &ty), &ty.real(1.25)))
}

pub fn fragment(g: &Generator) {
    let ty = g.maybe_vector(g.float_type());
    let binary = |name| g.canonical(&g.binary(name, &g.real_operand(&ty), &g.real_operand(&ty)));
    g.keep(&match g.below(10) {
        // OpenCL rounds only a double's quotient correctly.
        0 if ty.width() == 64 => binary("fdiv"),
        0..3 => binary(g.pick(&["fadd", "fsub", "fmul"])),
        3 => binary("frem"),
        4 => g.canonical(&g.emit(&ty, format!("fneg {}", g.real_operand(&ty)))),
        5 => g.compare(&format!("fcmp {}", g.pick(PREDICATES)), &g.real_operand(&ty), &g.real_operand(&ty)),
        6 => {
            let to = g.reshaped(&ty, Generator::float_type);
            g.canonical(&g.cast(if to.width() < ty.width() { "fptrunc" } else { "fpext" }, &g.real_operand(&ty), &to))
        }
        _ => return convert(g),
    });
}

/// A conversion between an integer and a floating-point type.
pub fn convert(g: &Generator) {
    let integer = g.maybe_vector(g.integer_type());
    let real = g.reshaped(&integer, Generator::float_type);
    g.keep(&if g.one_in(2) {
        let ((name, shift), value) = (g.pick(&[("sitofp", "ashr"), ("uitofp", "lshr")]), g.operand(&integer));
        // Beyond 128 bits, the host's conversion gives garbage where it should overflow to infinity.
        let may_overflow = integer.width() > 128 && real.width() < 64;
        g.cast(name, &if may_overflow { g.with_literal(shift, &value, integer.width() - 127) } else { value }, &real)
    } else {
        to_integer(g, g.pick(&["fptosi", "fptoui"]), &near_range(g, &real, &integer), &integer)
    });
}

/// 2 to this power, or infinity if `ty` cannot hold it.
fn power_of_two(ty: &Type, exponent: u32) -> Value {
    let largest = match ty.width() {
        16 => 15,
        32 => 127,
        _ => 1023,
    };
    ty.real(if exponent > largest { f64::INFINITY } else { f64::from_bits(u64::from(exponent + 1023) << 52) })
}

/// Any value of `real`, but often one of about the size that `integer` holds.
fn near_range(g: &Generator, real: &Type, integer: &Type) -> Value {
    if g.one_in(2) {
        return g.real_operand(real);
    }
    let exponent = g.pick(&[integer.width().saturating_sub(4), g.below(integer.width())]);
    g.canonical(&g.binary("fmul", &g.modest_real(real), &power_of_two(real, exponent)))
}

/// Zero in place of what is NaN or not below 2 to this power in size, or with `unsigned` not above -1.
fn within(g: &Generator, value: &Value, exponent: u32, unsigned: bool) -> Value {
    let limit = power_of_two(&value.ty, exponent);
    let above = if unsigned {
        g.compare("fcmp ogt", value, &value.ty.real(-1.0))
    } else {
        g.compare("fcmp ogt", value, &g.emit(&value.ty, format!("fneg {limit}")))
    };
    g.select(&g.binary("and", &above, &g.compare("fcmp olt", value, &limit)), value, &value.ty.real(0.0))
}

fn to_integer(g: &Generator, name: &str, value: &Value, to: &Type) -> Value {
    let unsigned = name == "fptoui";
    g.cast(name, &within(g, value, to.width() - u32::from(!unsigned), unsigned), to)
}

pub fn intrinsic(g: &Generator) {
    let ty = g.maybe_vector(g.float_type());
    let any = || g.real_operand(&ty);
    // What minnum makes of a signalling NaN is unspecified.
    let quiet = || g.canonical(&any());
    let call = |names, arguments: &[&Value]| g.intrinsic(g.pick(names), &ty, arguments);
    g.keep(&match g.below(15) {
        0 if ty.width() == 64 => {
            // No NaN may arise: LLVM removes the code that would make it canonical.
            let value = any();
            call(&["sqrt"], &[&g.select(&g.compare("fcmp oge", &value, &ty.real(0.0)), &value, &ty.real(2.0))])
        }
        0 | 1 => {
            let names = ["fabs", "floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven", "canonicalize"];
            g.canonical(&g.intrinsic(g.pick(&names), &ty, &[&any()]))
        }
        2 => g.canonical(&call(&["copysign"], &[&any(), &any()])),
        3 => g.canonical_zero(&call(&["minnum", "maxnum"], &[&quiet(), &quiet()])),
        4 | 5 => g.canonical(&call(&["minimum", "maximum", "minimumnum", "maximumnum"], &[&any(), &any()])),
        6 => g.canonical(&call(&["fma"], &[&any(), &any(), &any()])),
        // The product is exact, so fusing changes nothing.
        7 => g.canonical_zero(&call(&["fmuladd"], &[&g.modest_real(&ty), &ty.real(-2.0), &g.modest_real(&ty)])),
        8 | 9 => g.intrinsic("is.fpclass", &ty.with_scalar(I1), &[&any(), &I32.value(class_mask(g))]),
        10 | 11 => {
            // The host cannot compile these beyond 128 bits.
            let integer = ty.with_scalar(Type::Int(g.reshaped(&ty, Generator::integer_type).width().min(128)));
            g.intrinsic(g.pick(&["fptosi.sat", "fptoui.sat"]), &integer, &[&near_range(g, &ty, &integer)])
        }
        // The host miscompiles ldexp, and cannot compile modf, for half.
        12 if ty.width() > 16 => {
            let exponent = g.with_literal("sub", &g.index(&ty.with_scalar(I32), 256), 128);
            g.canonical(&call(&["ldexp"], &[&any(), &exponent]))
        }
        13 if ty.width() > 16 => split(g, &ty),
        _ => {
            let value = within(g, &g.real_operand(ty.scalar()), 30, false);
            g.intrinsic(g.pick(&["lround", "llround", "lrint", "llrint"]), &I64, &[&value])
        }
    });
}

fn class_mask(g: &Generator) -> u32 {
    if g.one_in(2) { 1 << g.below(10) } else { g.below(1024) }
}

/// Observes one half of `frexp` or `modf`, and returns the other.
fn split(g: &Generator, ty: &Type) -> Value {
    // The exponent of an infinity or NaN is unspecified.
    let finite = within(g, &g.real_operand(ty), u32::MAX, false);
    let (name, second) = g.pick(&[("frexp", ty.with_scalar(I32)), ("modf", ty.clone())]);
    let pair = g.intrinsic(name, &Type::record([ty.clone(), second]), &[&finite]);
    g.observe(&g.member(&pair, 1));
    g.member(&pair, 0)
}
