//! Instructions on whole vectors: geometry, selection, loads and stores.

use crate::operations::width;
use intrinsics::friendly::{Instruction, Name};
use llvm::{
    FloatPredicate::Oeq,
    IntPredicate::{Ne, Slt},
    Opcode::{Add, Mul, URem},
    Type, Value,
};
use spirv::{FPRoundingMode, Op, OpenclStd100Op as Std};

use super::{
    Site, by_lane,
    conversions::narrowed,
    element, expanded, fits,
    maths::{device, intrinsic, is_infinite, magnitude, resized, widened},
};

pub(super) fn lower<'c>(e: &Site<'_, 'c>, name: &Name, a: &[Value<'c>]) -> Option<Value<'c>> {
    let ty = e.site().ty();
    // The operands are alike, and the result is one of their lanes.
    let reduces = |count| a.len() == count && a[0].ty().scalar() == ty && fits(&"fff"[..=count], a[0].ty(), a);
    let op = match name.instruction {
        Instruction::Std(op) => op,
        Instruction::Core(Op::Dot) if reduces(2) => return dot(e, &lanes(e, a[0]), &lanes(e, a[1])),
        Instruction::Core(Op::FmaKHR) => {
            return by_lane(e, "ffff", a, |ty, a, _| Some(e.intrinsic("llvm.fma", &[ty], a)));
        }
        Instruction::Core(op @ (Op::Any | Op::All)) if fits("ni", ty, a) => {
            let truths = lanes(e, a[0]).into_iter().map(|lane| e.is(lane, Ne, 0));
            let join = |a, b| if op == Op::Any { e.or(a, b) } else { e.and(a, b) };
            return Some(e.resize(truths.reduce(join)?, ty, false));
        }
        _ => return None,
    };
    match op {
        Std::length | Std::fast_length if reduces(1) => {
            Some(resized(e, length(e, op == Std::length, widened(e, a[0]))?, ty))
        }
        Std::distance | Std::fast_distance if reduces(2) => {
            Some(resized(e, length(e, op == Std::distance, e.fsub(widened(e, a[0]), widened(e, a[1])))?, ty))
        }
        Std::normalize | Std::fast_normalize if fits("ff", ty, a) => {
            Some(resized(e, normalized(e, widened(e, a[0]))?, ty))
        }
        Std::cross if fits("fff", ty, a) && matches!(ty.lanes(), Some(3 | 4)) => {
            let (u, v) = (lanes(e, a[0]), lanes(e, a[1]));
            let minor = |i: usize, j: usize| e.fsub(e.fmul(u[i], v[j]), e.fmul(u[j], v[i]));
            Some(e.composite(ty, &[minor(1, 2), minor(2, 0), minor(0, 1), ty.scalar().zero()][..u.len()]))
        }
        Std::select => by_lane(e, "xxxn", a, |_, a, _| {
            Some(e.select(e.is(a[2], if ty.is_vector() { Slt } else { Ne }, 0), a[1], a[0]))
        }),
        Std::bitselect if fits("xxxx", ty, a) => {
            let [no, yes, mask] = [a[0], a[1], a[2]].map(|value| e.bitcast(value, e.ints(ty, width(ty))));
            Some(e.bitcast(e.or(e.and(no, e.not(mask)), e.and(yes, mask)), ty))
        }
        Std::shuffle | Std::shuffle2 => shuffle(e, a),
        Std::prefetch => a.first().copied(),
        _ => transfer(e, op, a),
    }
}

/// A scalar has one lane.
fn lanes<'c>(e: &Site<'_, 'c>, value: Value<'c>) -> Vec<Value<'c>> {
    if value.ty().is_vector() { e.lanes_of(value) } else { vec![value] }
}

fn joined<'c>(e: &Site<'_, 'c>, ty: Type<'c>, lanes: &[Value<'c>]) -> Value<'c> {
    if ty.is_vector() { e.composite(ty, lanes) } else { lanes[0] }
}

fn dot<'c>(e: &Site<'_, 'c>, a: &[Value<'c>], b: &[Value<'c>]) -> Option<Value<'c>> {
    a.iter().zip(b).map(|(a, b)| e.fmul(*a, *b)).reduce(|sum, product| e.fadd(sum, product))
}

/// The careful one neither overflows nor underflows on the way.
fn length<'c>(e: &Site<'_, 'c>, is_careful: bool, vector: Value<'c>) -> Option<Value<'c>> {
    let lanes = lanes(e, vector);
    match is_careful {
        true => lanes.into_iter().map(|lane| magnitude(e, lane)).reduce(|a, b| device(e, Std::hypot, &[a, b])),
        false => Some(intrinsic(e, "sqrt", &[dot(e, &lanes, &lanes)?])),
    }
}

/// Zeros stay. Beside infinities, which count as 1, the other lanes count as 0.
fn normalized<'c>(e: &Site<'_, 'c>, vector: Value<'c>) -> Option<Value<'c>> {
    let (lanes, scalar) = (lanes(e, vector), vector.ty().scalar());
    let largest = lanes.iter().map(|lane| magnitude(e, *lane)).reduce(|a, b| intrinsic(e, "maxnum", &[a, b]))?;
    let (one, is_zero) = (scalar.const_float(1.0), e.fcmp(Oeq, largest, scalar.zero()));
    let divisor = e.select(is_zero, one, largest);
    let scale = |lane| e.select(is_infinite(e, lane), expanded(e, "copysign", &[one, lane]), e.fdiv(lane, divisor));
    let scaled: Vec<_> = lanes.into_iter().map(scale).collect();
    let length = intrinsic(e, "sqrt", &[dot(e, &scaled, &scaled)?]);
    let length = e.select(e.fcmp(Oeq, length, scalar.zero()), one, length);
    Some(joined(e, vector.ty(), &scaled.into_iter().map(|lane| e.fdiv(lane, length)).collect::<Vec<_>>()))
}

fn shuffle<'c>(e: &Site<'_, 'c>, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let (mask, sources) = arguments.split_last()?;
    let count = sources.first()?.ty().lanes()? * sources.len() as u32;
    let all = match *sources {
        [only] => only,
        [first, second] if first.ty() == second.ty() => {
            e.shuffle(first, second, &(0..count).map(Some).collect::<Vec<_>>())
        }
        _ => return None,
    };
    by_lane(e, "xn", &[*mask], |_, a, _| Some(e.extract_element(all, super::word(e, e.by(URem, a[0], count)))))
}

/// `vload` and `vstore` in all their forms, lane by lane, since only the lanes need be aligned.
fn transfer<'c>(e: &Site<'_, 'c>, op: Std, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let text = format!("{op:?}");
    let (data, arguments) = match text.get(..5)? {
        "vload" => (None, arguments),
        "vstor" => arguments.split_first().map(|(data, rest)| (Some(*data), rest))?,
        _ => return None,
    };
    let (ty, (&[offset, base], literal)) = (data.map_or(e.site().ty(), Value::ty), arguments.split_first_chunk()?);
    let is_half = text.contains("half");
    fits(if is_half { "fnp" } else { "xnp" }, ty, &[offset, base]).then_some(())?;
    let stored = if is_half { e.context().float(16)? } else { ty.scalar() };
    let count = ty.lanes().unwrap_or(1);
    let first = e.by(Mul, offset, if count == 3 && text.contains("a_half") { 4 } else { count });
    let (place, alignment) = (|lane: u32| element(e, stored, base, e.by(Add, first, lane)), width(stored).div_ceil(8));
    let Some(data) = data else {
        let load = |lane| resized(e, e.load(stored, place(lane), alignment), ty.scalar());
        return Some(joined(e, ty, &(0..count).map(load).collect::<Vec<_>>()));
    };
    let rounding = literal.first().and_then(|mode| FPRoundingMode::from_u32(mode.as_u32()?));
    for (value, lane) in lanes(e, data).into_iter().zip(0..) {
        e.store(narrowed(e, value, stored, rounding), place(lane), alignment);
    }
    Some(data)
}
