//! Integer intrinsics at any width, and the intrinsics that are only hints.

use super::integers::{self, Family, shift_amount};
use super::types::{I1, I8, I32, I64, Type, Value};
use super::{Generator, Kind, floats, vector_intrinsics};

pub const INTEGER: &[Family] = &[
    (&["smin", "smax", "umin", "umax"], binary),
    (&["sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"], binary),
    (&["sadd", "uadd", "ssub", "usub"], with_overflow),
    (&["smul", "umul"], with_overflow),
    (&["sshl.sat", "ushl.sat"], |g, name, [a, b, _]| g.intrinsic(name, &a.ty, &[a, &shift_amount(g, b)])),
    (&["fshl", "fshr"], funnel_shift),
    (&["ctpop", "bitreverse"], |g, name, [a, ..]| g.intrinsic(name, &a.ty, &[a])),
    (&["ctlz", "cttz", "abs"], with_poison_flag),
    (&["scmp", "ucmp"], three_way),
    (&["bswap"], swap_bytes),
    (&["smul.fix.sat", "umul.fix.sat"], fixed_point),
    (&["clmul"], carryless),
];

pub fn fragment(g: &Generator) {
    match g.below(16) {
        0 => hint(g),
        1..5 => floats::intrinsic(g),
        5..9 if g.has(Kind::Vectors) => vector_intrinsics::fragment(g),
        _ => integers::apply(g, INTEGER),
    }
}

fn binary(g: &Generator, name: &str, [a, b, _]: &[Value; 3]) -> Value {
    g.intrinsic(name, &a.ty, &[a, b])
}

fn with_overflow(g: &Generator, name: &str, [a, b, _]: &[Value; 3]) -> Value {
    g.intrinsic(&format!("{name}.with.overflow"), &Type::record([a.ty.clone(), a.ty.with_scalar(I1)]), &[a, b])
}

fn funnel_shift(g: &Generator, name: &str, [a, b, amount]: &[Value; 3]) -> Value {
    let rotates = !g.is_exhaustive() && g.one_in(3);
    // The host cannot divide so wide an amount by the width.
    let is_too_wide = a.ty.width() > 128 && !a.ty.width().is_power_of_two();
    let amount = if is_too_wide { &a.ty.splat(g.below(2 * a.ty.width())) } else { amount };
    g.intrinsic(name, &a.ty, &[a, if rotates { a } else { b }, amount])
}

fn with_poison_flag(g: &Generator, name: &str, [a, ..]: &[Value; 3]) -> Value {
    if g.is_exhaustive() || g.one_in(2) {
        return g.intrinsic(name, &a.ty, &[a, &I1.value(false)]);
    }
    let poisonous = if name == "abs" { a.ty.signed_minimum() } else { a.ty.splat(0) };
    g.select(&g.compare("icmp eq", a, &poisonous), a, &g.intrinsic(name, &a.ty, &[a, &I1.value(true)]))
}

fn three_way(g: &Generator, name: &str, [a, b, _]: &[Value; 3]) -> Value {
    let width = g.reshaped(&a.ty, Generator::integer_type).width().max(2);
    g.intrinsic(name, &a.ty.with_scalar(Type::Int(width)), &[a, b])
}

fn swap_bytes(g: &Generator, name: &str, [a, ..]: &[Value; 3]) -> Value {
    let ty = a.ty.with_scalar(Type::Int(a.ty.width().next_multiple_of(16)));
    g.intrinsic(name, &ty, &[&g.cast("sext", a, &ty)])
}

/// The direction of rounding is unspecified, so one factor is a whole number. The host is wrong beyond 64 bits.
fn fixed_point(g: &Generator, name: &str, [a, b, _]: &[Value; 3]) -> Value {
    let ty = a.ty.with_scalar(Type::Int(a.ty.width().min(64)));
    let (a, b) = (&g.cast("trunc", a, &ty), &g.cast("trunc", b, &ty));
    let scale = g.below(a.ty.width());
    g.intrinsic(name, &a.ty, &[&g.with_literal("shl", a, scale), b, &I32.value(scale)])
}

/// The host takes seconds to compile a wide or many-laned product.
fn carryless(g: &Generator, name: &str, operands @ [a, ..]: &[Value; 3]) -> Value {
    binary(g, if a.ty.bits() > 64 { "umax" } else { name }, operands)
}

fn hint(g: &Generator) {
    let ty = g.integer_type();
    let value = g.operand(&ty);
    let pointer = g.variable(&g.input().ty);
    let byte = g.index(&I32, 200);
    match g.below(9) {
        0 => g.keep(&g.intrinsic("expect", &ty, &[&value, &ty.value(1)])),
        1 => g.keep(&g.intrinsic("expect.with.probability", &ty, &[&value, &ty.value(0), &Type::Float(64).real(0.5)])),
        2 => g.void_intrinsic("assume", &[&g.compare("icmp ult", &byte, &I32.value(200))]),
        3 => g.void_intrinsic(g.pick(&["sideeffect", "donothing"]), &[]),
        4 => g.void_intrinsic("prefetch", &[&pointer, &I32.value(0), &I32.value(3), &I32.value(1)]),
        5 => g.keep(&g.intrinsic(
            g.pick(&["launder.invariant.group", "strip.invariant.group"]),
            &pointer.ty,
            &[&pointer],
        )),
        // OpenCL aligns a buffer to 128 bytes or more.
        6 => g.keep(&g.intrinsic("ptrmask", &pointer.ty, &[&pointer, &I64.value(-1i64 << g.below(7))])),
        7 => {
            let slot = g.alloca(&I8, 1);
            g.void_intrinsic("lifetime.start", &[&slot]);
            g.store(&g.operand(&I8), &slot, 1);
            g.keep(&g.load(&I8, &slot, 1));
            g.void_intrinsic("lifetime.end", &[&slot]);
        }
        _ => untaken_trap(g),
    }
}

/// No square is 2 modulo 4, which the optimiser does not see through the remainder.
fn untaken_trap(g: &Generator) {
    let (trap, rest) = (g.name("trap"), g.name("rest"));
    let number = g.index(&I32, 256);
    let remainder = g.with_literal("urem", &g.binary("mul", &number, &number), 12);
    g.line(format!("br {}, label %{trap}, label %{rest}", g.compare("icmp eq", &remainder, &I32.value(2))));
    g.start_block(&trap);
    g.void_intrinsic(g.pick(&["trap", "trap", "debugtrap"]), &[]);
    g.line("unreachable");
    g.start_block(&rest);
}
