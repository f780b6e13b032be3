//! Vector predication. Each call ends in a mask and a length; the lanes that they turn off may hold anything.

use common::Result;
use llvm::{IntPredicate, Type, Value};

use super::{
    Emitter,
    constrained::{float_predicate, instruction_or_intrinsic, predicate},
    integers::pair,
    masked::Lanes,
    table::{Row, Rule::*},
    vectors::{first_set, lanes_below, length, reduction_step},
};

pub const ROWS: &[Row] = &[
    ("vp.*", General(lane_by_lane)),
    ("vp.reduce.*", General(reduce)),
    ("vp.select", General(|e, _, a| Ok(e.select(a[0], a[1], a[2])))),
    ("vp.merge", General(|e, _, a| Ok(e.select(active(e, &[a[0], a[3]]), a[1], a[2])))),
    ("vp.icmp", General(|e, _, a| Ok(e.icmp(int_predicate(a[2])?, a[0], a[1])))),
    ("vp.fcmp", General(|e, _, a| Ok(e.fcmp(float_predicate(a[2])?, a[0], a[1])))),
    ("vp.cttz.elts", General(first_active_set)),
    ("vp.load", General(|e, ty, a| Ok(Lanes::adjacent(e, 0, ty)?.load(e, active(e, a), ty.zero())))),
    ("vp.load.ff", General(load_first)),
    ("vp.gather", General(|e, ty, a| Ok(Lanes::scattered(e, 0).load(e, active(e, a), ty.zero())))),
    ("vp.store", Effect(|e, a| store(e, Lanes::adjacent(e, 1, a[0].ty())?, a))),
    ("vp.scatter", Effect(|e, a| store(e, Lanes::scattered(e, 1), a))),
    (
        "experimental.vp.strided.load",
        General(|e, ty, a| Ok(Lanes::strided(e, 0, ty, a[1]).load(e, active(e, a), ty.zero()))),
    ),
    ("experimental.vp.strided.store", Effect(|e, a| store(e, Lanes::strided(e, 1, a[0].ty(), a[2]), a))),
    ("experimental.vp.reverse", General(reverse)),
    ("experimental.vp.splat", General(|e, ty, a| Ok(e.spread(a[0], ty)))),
    ("experimental.vp.splice", General(splice)),
];

/// The lanes that the last two arguments leave on.
fn active<'c>(e: &Emitter<'_, 'c>, arguments: &[Value<'c>]) -> Value<'c> {
    let (mask, count) = (arguments[arguments.len() - 2], arguments[arguments.len() - 1]);
    e.select(lanes_below(e, mask.ty(), count), mask, mask.ty().zero())
}

fn lane_by_lane<'c>(e: &Emitter<'_, 'c>, ty: Type<'c>, arguments: &[Value<'c>]) -> Result<Value<'c>> {
    let name = e.name_after("llvm.vp.");
    let mut operands = arguments[..arguments.len() - 2].to_vec();
    if matches!(name, "udiv" | "sdiv" | "urem" | "srem") {
        operands[1] = e.select(active(e, arguments), operands[1], ty.const_int(1));
    }
    instruction_or_intrinsic(e, if name == "roundtozero" { "trunc" } else { name }, ty, &operands)
}

fn reduce<'c>(e: &Emitter<'_, 'c>, ty: Type<'c>, arguments: &[Value<'c>]) -> Result<Value<'c>> {
    let name = reduction_step(e.name_after("llvm.vp.reduce."));
    let mut lanes = e.lanes_of(arguments[1]).into_iter().zip(e.lanes_of(active(e, arguments)));
    lanes.try_fold(arguments[0], |total, (lane, is_active)| {
        Ok(e.select(is_active, instruction_or_intrinsic(e, name, ty, &[total, lane])?, total))
    })
}

fn int_predicate(argument: Value<'_>) -> Result<IntPredicate> {
    use IntPredicate::*;
    #[rustfmt::skip]
    const PREDICATES: &[(&str, IntPredicate)] = &[
        ("eq", Eq), ("ne", Ne), ("ugt", Ugt), ("uge", Uge), ("ult", Ult), ("ule", Ule),
        ("sgt", Sgt), ("sge", Sge), ("slt", Slt), ("sle", Sle),
    ];
    predicate(argument, PREDICATES)
}

fn first_active_set<'c>(e: &Emitter<'_, 'c>, ty: Type<'c>, arguments: &[Value<'c>]) -> Result<Value<'c>> {
    let vector = e.select(active(e, arguments), arguments[0], arguments[0].ty().zero());
    Ok(first_set(e, vector, e.resize(arguments[3], ty, false)))
}

/// A load that may stop at any lane after the first, which it always does.
fn load_first<'c>(e: &Emitter<'_, 'c>, ty: Type<'c>, arguments: &[Value<'c>]) -> Result<Value<'c>> {
    let vector = ty.member(0).unwrap_or(ty);
    let count = e.resize(e.is(arguments[2], IntPredicate::Ne, 0), arguments[2].ty(), false);
    let loaded = Lanes::adjacent(e, 0, vector)?.load(e, active(e, &[arguments[1], count]), vector.zero());
    Ok(pair(e, [loaded, count]))
}

fn store<'c>(e: &Emitter<'_, 'c>, lanes: Lanes<'c>, arguments: &[Value<'c>]) -> Result<()> {
    lanes.store(e, active(e, arguments), arguments[0]);
    Ok(())
}

/// The vector that has `lane(n)` in lane `n`.
fn tabulate<'c>(e: &Emitter<'_, 'c>, like: Value<'c>, lane: impl Fn(Value<'c>) -> Value<'c>) -> Value<'c> {
    e.composite(like.ty(), &(0..length(like)).map(|at| lane(e.context().const_i32(at))).collect::<Vec<_>>())
}

/// A lane of a vector, or the first if there is no such lane: SPIR-V does not define that case.
fn lane_or_first<'c>(e: &Emitter<'_, 'c>, vector: Value<'c>, index: Value<'c>) -> Value<'c> {
    e.extract_element(vector, e.select(e.is(index, IntPredicate::Ult, length(vector).into()), index, index.ty().zero()))
}

fn reverse<'c>(e: &Emitter<'_, 'c>, _: Type<'c>, arguments: &[Value<'c>]) -> Result<Value<'c>> {
    Ok(tabulate(e, arguments[0], |lane| lane_or_first(e, arguments[0], e.add(arguments[2], e.not(lane)))))
}

/// The arguments are two vectors, a start that counts from the first's end if negative, a mask and the two lengths.
fn splice<'c>(e: &Emitter<'_, 'c>, _: Type<'c>, arguments: &[Value<'c>]) -> Result<Value<'c>> {
    let (first, second, start, boundary) = (arguments[0], arguments[1], arguments[2], arguments[4]);
    let start = if start.as_i64() < Some(0) { e.add(boundary, start) } else { start };
    Ok(tabulate(e, first, |lane| {
        let index = e.add(start, lane);
        let beyond = lane_or_first(e, second, e.sub(index, boundary));
        e.select(e.icmp(IntPredicate::Ult, index, boundary), lane_or_first(e, first, index), beyond)
    }))
}
