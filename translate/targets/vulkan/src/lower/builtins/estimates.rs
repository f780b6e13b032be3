//! The maths that may use the device's own instructions: `native_*`, `mad`, and calls with `afn`.

use std::f64::consts::{LOG2_10, LOG10_2};

use intrinsics::friendly::Name;
use llvm::{FastMath, Value};
use passes::{
    builtins::{Site, by_lane, library, resized, widened},
    operations::width,
};
use spirv::OpenclStd100Op::{self as Std, *};

type Rule = for<'c> fn(&Site<'_, 'c>, &[Value<'c>]) -> Value<'c>;

/// The function that is always loose, those that are with `afn`, their shape, and the estimate.
const ROWS: &[(Std, &[Std], &str, Rule)] = &[
    (native_sin, &[sin], "ff", |e, a| native(e, "sin", a[0])),
    (native_cos, &[cos], "ff", |e, a| native(e, "cos", a[0])),
    (native_tan, &[tan], "ff", |e, a| native(e, "tan", a[0])),
    (native_exp, &[exp], "ff", |e, a| native(e, "exp", a[0])),
    (native_exp2, &[exp2], "ff", |e, a| native(e, "exp2", a[0])),
    (native_exp10, &[exp10], "ff", |e, a| native(e, "exp2", e.fmul(a[0], a[0].ty().const_float(LOG2_10)))),
    (native_log, &[log], "ff", |e, a| native(e, "log", a[0])),
    (native_log2, &[log2], "ff", |e, a| native(e, "log2", a[0])),
    (native_log10, &[log10], "ff", |e, a| e.fmul(native(e, "log2", a[0]), a[0].ty().const_float(LOG10_2))),
    (native_powr, &[powr], "fff", |e, a| native(e, "exp2", e.fmul(native(e, "log2", a[0]), a[1]))),
    (native_sqrt, &[sqrt], "ff", |e, a| native(e, "sqrt", a[0])),
    (native_rsqrt, &[rsqrt], "ff", |e, a| loose(e.fdiv(a[0].ty().const_float(1.0), native(e, "sqrt", a[0])))),
    (native_recip, &[], "ff", |e, a| loose(e.fdiv(a[0].ty().const_float(1.0), a[0]))),
    (native_divide, &[], "fff", |e, a| loose(e.fdiv(a[0], a[1]))),
];

pub(super) fn lower<'c>(e: &Site<'_, 'c>, name: &Name, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let op = library(name)?;
    if op == mad {
        return by_lane(e, "ffff", arguments, |ty, a, _| Some(e.flagged(e.intrinsic("llvm.fmuladd", &[ty], a))));
    }
    // Vulkan has no estimates in `double`.
    (width(e.site().ty()) < 64).then_some(())?;
    let (.., shape, rule) =
        ROWS.iter().find(|row| row.0 == op || e.fast_math.contains(FastMath::AFN) && row.1.contains(&op))?;
    by_lane(e, shape, arguments, |ty, a, _| {
        Some(resized(e, rule(e, &a.iter().map(|at| widened(e, *at)).collect::<Vec<_>>()), ty))
    })
}

/// The shared expansions of these two compute in `double`.
pub(super) fn integer_powers<'c>(e: &Site<'_, 'c>, name: &Name, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let op = library(name).filter(|op| matches!(op, pown | rootn))?;
    by_lane(e, "ffn", arguments, |ty, a, _| {
        let base = widened(e, a[0]);
        Some(resized(e, e.device.maths(e, op, base.ty(), &[base, e.resize(a[1], e.context().int(32), true)]), ty))
    })
}

fn native<'c>(e: &Site<'_, 'c>, name: &str, value: Value<'c>) -> Value<'c> {
    loose(e.intrinsic(&format!("llvm.{name}"), &[value.ty()], &[value]))
}

fn loose(value: Value<'_>) -> Value<'_> {
    value.add_fast_math(FastMath::AFN | FastMath::ARCP);
    value
}
