//! Reductions and rearrangements of vectors.

use common::{Error, Result};
use llvm::{
    FastMath,
    IntPredicate::{Eq, Ne, Sgt, Ult},
    Opcode, Type, Value,
};

use super::{
    Emitter,
    constrained::instruction_or_intrinsic,
    emitter::{rounded_width, width},
    integers::{Sign::Unsigned, abs, pick, saturate, sub_saturating},
    table::{Row, Rule::*},
};

pub const ROWS: &[Row] = &[
    ("vector.reduce.*", General(|e, _, a| reduce(e, e.name_after("llvm.vector.reduce."), a))),
    ("vector.partial.reduce.add", Binary(|e, sums, vector| reduce_partly(e, Opcode::Add, sums, vector))),
    ("vector.partial.reduce.fadd", Binary(|e, sums, vector| reduce_partly(e, Opcode::FAdd, sums, vector))),
    ("vector.reverse", Unary(reversed)),
    ("vector.extract", General(|e, ty, a| Ok(slice(e, a[0], immediate(a[1]), ty.lanes().unwrap_or(0))))),
    ("vector.insert", General(|e, _, a| Ok(insert(e, a[0], a[1], immediate(a[2]))))),
    ("experimental.vector.partial.reduce.add", Binary(|e, sums, vector| reduce_partly(e, Opcode::Add, sums, vector))),
    ("vector.splice", General(|e, _, a| Ok(splice(e, a, e.context().const_i32(signed_start(a)))))),
    ("vector.splice.left", General(|e, _, a| Ok(splice(e, a, a[2])))),
    ("vector.splice.right", General(|e, _, a| Ok(splice(e, a, e.sub(e.context().const_i32(length(a[0])), a[2]))))),
    ("vector.interleave2", General(interleave)),
    ("vector.interleave3", General(interleave)),
    ("vector.interleave4", General(interleave)),
    ("vector.interleave5", General(interleave)),
    ("vector.interleave6", General(interleave)),
    ("vector.interleave7", General(interleave)),
    ("vector.interleave8", General(interleave)),
    ("vector.deinterleave2", General(deinterleave)),
    ("vector.deinterleave3", General(deinterleave)),
    ("vector.deinterleave4", General(deinterleave)),
    ("vector.deinterleave5", General(deinterleave)),
    ("vector.deinterleave6", General(deinterleave)),
    ("vector.deinterleave7", General(deinterleave)),
    ("vector.deinterleave8", General(deinterleave)),
    ("stepvector", General(|_, ty, _| Ok(steps(ty)))),
    ("get.active.lane.mask", General(|e, ty, a| Ok(lanes_below(e, ty, sub_saturating(e, Unsigned, a[1], a[0]))))),
    ("loop.dependence.war.mask", General(|e, ty, a| Ok(independent_lanes(e, ty, a, false)))),
    ("loop.dependence.raw.mask", General(|e, ty, a| Ok(independent_lanes(e, ty, a, true)))),
    ("experimental.get.vector.length", General(vector_length)),
    ("experimental.cttz.elts", General(|e, ty, a| Ok(first_set(e, a[0], ty.const_int(length(a[0]).into()))))),
    ("experimental.vector.extract.last.active", General(|e, _, a| Ok(last_active(e, a[0], a[1], a[2])))),
    ("experimental.vector.compress", General(|e, _, a| Ok(compress(e, a[0], a[1], a[2])))),
    ("experimental.vector.match", General(|e, _, a| Ok(matches(e, a[0], a[1], a[2])))),
];

pub fn length(vector: Value<'_>) -> u32 {
    vector.ty().lanes().unwrap_or(1)
}

pub fn immediate(argument: Value<'_>) -> u32 {
    argument.as_u32().unwrap_or(u32::MAX)
}

/// The operation that a reduction of this name applies to two lanes.
pub fn reduction_step(name: &str) -> &str {
    match name {
        "fmin" => "minnum",
        "fmax" => "maxnum",
        "fminimum" => "minimum",
        "fmaximum" => "maximum",
        _ => name,
    }
}

/// The arguments are the vector alone, or a start and the vector.
fn reduce<'c>(e: &Emitter<'_, 'c>, name: &str, arguments: &[Value<'c>]) -> Result<Value<'c>> {
    let combine = |a: Value<'c>, b| instruction_or_intrinsic(e, reduction_step(name), a.ty(), &[a, b]);
    let (start, mut vector) =
        if let [start, vector] = *arguments { (Some(start), vector) } else { (None, arguments[0]) };
    // A sum or a product of floats must be taken in order. Any other is first folded in halves.
    while length(vector).is_multiple_of(4) && (start.is_none() || e.fast_math.contains(FastMath::REASSOC)) {
        let half = length(vector) / 2;
        vector = combine(slice(e, vector, 0, half), slice(e, vector, half, half))?;
    }
    let terms: Vec<_> = start.into_iter().chain(e.lanes_of(vector)).collect();
    terms[1..].iter().try_fold(terms[0], |total, term| combine(total, *term))
}

fn reduce_partly<'c>(e: &Emitter<'_, 'c>, opcode: Opcode, sums: Value<'c>, vector: Value<'c>) -> Value<'c> {
    let parts = (0..length(vector)).step_by(length(sums) as usize).map(|start| slice(e, vector, start, length(sums)));
    parts.fold(sums, |sums, part| e.flagged(e.binary(opcode, sums, part)))
}

/// The lanes with these numbers, counted through both vectors. Those past the end are poison.
fn gather<'c>(e: &Emitter<'_, 'c>, [first, second]: [Value<'c>; 2], lanes: impl Iterator<Item = u32>) -> Value<'c> {
    let mask: Vec<_> = lanes.map(|lane| Some(lane).filter(|lane| lane / 2 < length(first))).collect();
    e.shuffle(first, second, &mask)
}

fn slice<'c>(e: &Emitter<'_, 'c>, vector: Value<'c>, start: u32, count: u32) -> Value<'c> {
    gather(e, [vector; 2], (0..count).map(|lane| start.saturating_add(lane)))
}

fn insert<'c>(e: &Emitter<'_, 'c>, vector: Value<'c>, part: Value<'c>, start: u32) -> Value<'c> {
    let (whole, count) = (length(vector), length(part));
    let stretched = gather(e, [part; 2], (0..whole).map(|lane| lane % count));
    let source = |lane: u32| lane.checked_sub(start).filter(|at| *at < count).map_or(lane, |at| whole + at);
    gather(e, [vector, stretched], (0..whole).map(source))
}

fn splice<'c>(e: &Emitter<'_, 'c>, arguments: &[Value<'c>], start: Value<'c>) -> Value<'c> {
    let (both, count) = ([arguments[0], arguments[1]], length(arguments[0]));
    if let Some(start) = start.as_u32() {
        return gather(e, both, (0..count).map(|lane| start.saturating_add(lane)));
    }
    let joined = gather(e, both, 0..2 * count);
    let lanes: Vec<_> = (0..count).map(|lane| e.extract_element(joined, e.by(Opcode::Add, start, lane))).collect();
    e.composite(arguments[0].ty(), &lanes)
}

/// In LLVM 21, a negative offset counts from the end of the first vector.
fn signed_start(arguments: &[Value<'_>]) -> u32 {
    let offset = arguments[2].as_i64().unwrap_or(0);
    (if offset < 0 { i64::from(length(arguments[0])) + offset } else { offset }) as u32
}

fn interleave<'c>(e: &Emitter<'_, 'c>, ty: Type<'c>, parts: &[Value<'c>]) -> Result<Value<'c>> {
    let lanes = (0..length(parts[0])).flat_map(|lane| parts.iter().map(move |part| e.extract(*part, lane)));
    Ok(e.composite(ty, &lanes.collect::<Vec<_>>()))
}

fn deinterleave<'c>(e: &Emitter<'_, 'c>, ty: Type<'c>, arguments: &[Value<'c>]) -> Result<Value<'c>> {
    let (vector, count) = (arguments[0], ty.fields().len());
    let part = |first| gather(e, [vector; 2], (first..length(vector)).step_by(count));
    Ok(e.composite(ty, &(0..count as u32).map(part).collect::<Vec<_>>()))
}

/// 0, 1, 2 and so on.
fn steps(ty: Type<'_>) -> Value<'_> {
    ty.const_composite(&(0..ty.member_count()).map(|lane| ty.scalar().const_int(lane)).collect::<Vec<_>>())
}

/// For each lane of `like`, whether its number is less than `count`.
pub fn lanes_below<'c>(e: &Emitter<'_, 'c>, like: Type<'c>, count: Value<'c>) -> Value<'c> {
    let count = saturate(e, Unsigned, count, e.context().int(32));
    e.icmp(Ult, steps(e.ints(like, 32)), e.spread(count, like))
}

/// The lanes that can be accessed at both pointers at once. The arguments are the pointers and the element's size.
fn independent_lanes<'c>(e: &Emitter<'_, 'c>, ty: Type<'c>, arguments: &[Value<'c>], either_way: bool) -> Value<'c> {
    // From LLVM 23 the addresses are integers already.
    let address = |at: Value<'c>| if at.ty().is_pointer() { e.address(at) } else { at };
    let mut distance = e.sub(address(arguments[1]), address(arguments[0]));
    if either_way {
        distance = abs(e, distance);
    }
    let elements = e.by(Opcode::SDiv, distance, arguments[2].as_u64().unwrap_or(1).max(1));
    lanes_below(e, ty, e.select(e.is(elements, Sgt, 0), elements, elements.ty().all_ones()))
}

fn vector_length<'c>(e: &Emitter<'_, 'c>, ty: Type<'c>, arguments: &[Value<'c>]) -> Result<Value<'c>> {
    if !arguments[2].is_zero() {
        return Err(Error::unsupported("a device has no scalable vectors").with_help("use vectors of a fixed length"));
    }
    Ok(pick(e, Ult, saturate(e, Unsigned, arguments[0], ty), arguments[1]))
}

/// The number of the first lane that is not zero, or else `otherwise`.
pub fn first_set<'c>(e: &Emitter<'_, 'c>, vector: Value<'c>, otherwise: Value<'c>) -> Value<'c> {
    let is_set = if width(vector.ty()) == 1 { vector } else { e.is(vector, Ne, 0) };
    last_active(e, reversed(e, steps(vector.ty().with_scalar(otherwise.ty()))), reversed(e, is_set), otherwise)
}

fn reversed<'c>(e: &Emitter<'_, 'c>, vector: Value<'c>) -> Value<'c> {
    gather(e, [vector; 2], (0..length(vector)).rev())
}

fn last_active<'c>(e: &Emitter<'_, 'c>, vector: Value<'c>, mask: Value<'c>, otherwise: Value<'c>) -> Value<'c> {
    (0..length(vector)).fold(otherwise, |last, lane| e.select(e.extract(mask, lane), e.extract(vector, lane), last))
}

fn compress<'c>(e: &Emitter<'_, 'c>, vector: Value<'c>, mask: Value<'c>, rest: Value<'c>) -> Value<'c> {
    let index = e.context().int(rounded_width(length(vector).ilog2() + 1));
    let lanes = e.lanes_of(vector).into_iter().zip(e.lanes_of(mask));
    let (packed, _) = lanes.fold((rest, index.zero()), |(packed, count), (lane, is_active)| {
        let packed = e.select(is_active, e.insert_element(packed, lane, count), packed);
        (packed, e.add(count, e.resize(is_active, index, false)))
    });
    packed
}

fn matches<'c>(e: &Emitter<'_, 'c>, vector: Value<'c>, needles: Value<'c>, mask: Value<'c>) -> Value<'c> {
    let hits = e.lanes_of(needles).into_iter().map(|needle| e.icmp(Eq, vector, e.spread(needle, vector.ty())));
    let none = mask.ty().zero();
    e.select(mask, hits.reduce(|a, b| e.or(a, b)).unwrap_or(none), none)
}
