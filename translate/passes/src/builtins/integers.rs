//! Integer instructions.

use crate::operations::{
    Sign::{self, Signed, Unsigned},
    pick, saturate, width,
};
use intrinsics::friendly::{Instruction, Name};
use llvm::{
    IntPredicate::{Eq, Sgt, Slt, Ugt, Ult},
    Opcode::{And, LShr, Shl},
    Type, Value,
};
use spirv::{
    Op,
    OpenclStd100Op::{self as Std, *},
};

use super::{Site, by_lane, core, expanded, fits};

type Rule = for<'c> fn(&Site<'_, 'c>, Sign, &[Value<'c>]) -> Value<'c>;

/// The signed and the unsigned instruction.
const ROWS: &[([Std; 2], &str, Rule)] = &[
    ([s_abs, u_abs], "ii", |e, s, a| if s == Signed { expanded(e, "abs", a) } else { a[0] }),
    ([s_abs_diff, u_abs_diff], "iii", |e, s, a| e.sub(greater(e, s, a[0], a[1]), lesser(e, s, a[0], a[1]))),
    ([s_add_sat, u_add_sat], "iii", |e, s, a| expanded(e, s.choose("sadd.sat", "uadd.sat"), a)),
    ([s_sub_sat, u_sub_sat], "iii", |e, s, a| expanded(e, s.choose("ssub.sat", "usub.sat"), a)),
    ([s_hadd, u_hadd], "iii", |e, s, a| e.add(e.and(a[0], a[1]), halved(e, s, e.xor(a[0], a[1])))),
    ([s_rhadd, u_rhadd], "iii", |e, s, a| e.sub(e.or(a[0], a[1]), halved(e, s, e.xor(a[0], a[1])))),
    ([s_max, u_max], "iii", |e, s, a| greater(e, s, a[0], a[1])),
    ([s_min, u_min], "iii", |e, s, a| lesser(e, s, a[0], a[1])),
    ([s_clamp, u_clamp], "iiii", |e, s, a| lesser(e, s, greater(e, s, a[0], a[1]), a[2])),
    ([s_mul_hi, u_mul_hi], "iii", |e, s, a| high_half(e, s, a[0], a[1])),
    ([s_mad_hi, u_mad_hi], "iiii", |e, s, a| e.add(high_half(e, s, a[0], a[1]), a[2])),
    ([s_mad_sat, u_mad_sat], "iiii", |e, s, a| {
        saturate(e, s, e.add(product(e, s, a[0], a[1]), doubled(e, s, a[2])), a[0].ty())
    }),
    ([s_mul24, u_mul24], "iii", |e, _, a| e.mul(a[0], a[1])),
    ([s_mad24, u_mad24], "iiii", |e, _, a| e.add(e.mul(a[0], a[1]), a[2])),
    ([s_upsample, u_upsample], "nii", |e, _, a| {
        e.or(e.by(Shl, doubled(e, Unsigned, a[0]), width(a[0].ty())), doubled(e, Unsigned, a[1]))
    }),
    ([clz; 2], "ii", |e, _, a| e.intrinsic("llvm.ctlz", &[a[0].ty()], &[a[0], e.context().const_bool(false)])),
    ([ctz; 2], "ii", |e, _, a| e.intrinsic("llvm.cttz", &[a[0].ty()], &[a[0], e.context().const_bool(false)])),
    ([popcount; 2], "ii", |e, _, a| e.intrinsic("llvm.ctpop", &[a[0].ty()], a)),
    ([rotate; 2], "iii", |e, _, a| expanded(e, "fshl", &[a[0], a[0], a[1]])),
];

pub(super) fn lower<'c>(e: &Site<'_, 'c>, name: &Name, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    if let Instruction::Std(op) = name.instruction {
        let ([signed, _], shape, rule) = ROWS.iter().find(|row| row.0.contains(&op))?;
        let signedness = if op == *signed { Signed } else { Unsigned };
        return by_lane(e, shape, arguments, |_, a, _| Some(rule(e, signedness, a)));
    }
    let unary = |shape, name| {
        by_lane(e, shape, arguments, |ty, a, _| Some(e.resize(e.intrinsic(name, &[a[0].ty()], a), ty, false)))
    };
    let extract = |signed| by_lane(e, "iinn", arguments, |_, a, _| Some(extract_field(e, signed, a)));
    match core(name)? {
        Op::BitCount => unary("ni", "llvm.ctpop"),
        Op::BitReverse => unary("ii", "llvm.bitreverse"),
        Op::BitFieldSExtract => extract(true),
        Op::BitFieldUExtract => extract(false),
        Op::BitFieldInsert => by_lane(e, "iiinn", arguments, |_, a, _| Some(insert_field(e, a))),
        op @ (Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended) => extended(e, op, arguments),
        Op::SDot | Op::SDotAccSat => dot(e, name, [true, true], arguments),
        Op::UDot | Op::UDotAccSat => dot(e, name, [false, false], arguments),
        Op::SUDot | Op::SUDotAccSat => dot(e, name, [true, false], arguments),
        _ => None,
    }
}

pub(super) fn greater<'c>(e: &Site<'_, 'c>, s: Sign, a: Value<'c>, b: Value<'c>) -> Value<'c> {
    pick(e, s.choose(Sgt, Ugt), a, b)
}

pub(super) fn lesser<'c>(e: &Site<'_, 'c>, s: Sign, a: Value<'c>, b: Value<'c>) -> Value<'c> {
    pick(e, s.choose(Slt, Ult), a, b)
}

fn halved<'c>(e: &Site<'_, 'c>, s: Sign, value: Value<'c>) -> Value<'c> {
    e.by(s.choose(llvm::Opcode::AShr, LShr), value, 1u32)
}

/// Every reader multiplies, adds and compares `i128`.
fn doubled<'c>(e: &Site<'_, 'c>, s: Sign, value: Value<'c>) -> Value<'c> {
    e.resize(value, e.ints(value.ty(), 2 * width(value.ty())), s == Signed)
}

fn product<'c>(e: &Site<'_, 'c>, s: Sign, a: Value<'c>, b: Value<'c>) -> Value<'c> {
    e.mul(doubled(e, s, a), doubled(e, s, b))
}

fn high_half<'c>(e: &Site<'_, 'c>, s: Sign, a: Value<'c>, b: Value<'c>) -> Value<'c> {
    e.resize(e.by(LShr, product(e, s, a, b), width(a.ty())), a.ty(), false)
}

/// The bits that a field of `count` leaves over. Shifting by them is poison only for an empty field.
fn spare<'c>(e: &Site<'_, 'c>, ty: Type<'c>, count: Value<'c>) -> Value<'c> {
    e.sub(ty.const_int(width(ty).into()), e.resize(count, ty, false))
}

fn extract_field<'c>(e: &Site<'_, 'c>, signed: bool, a: &[Value<'c>]) -> Value<'c> {
    let (ty, spare) = (a[0].ty(), spare(e, a[0].ty(), a[2]));
    let at_top = e.shl(a[0], e.sub(spare, e.resize(a[1], ty, false)));
    e.select(e.is(a[2], Eq, 0), ty.zero(), if signed { e.ashr(at_top, spare) } else { e.lshr(at_top, spare) })
}

fn insert_field<'c>(e: &Site<'_, 'c>, a: &[Value<'c>]) -> Value<'c> {
    let (ty, offset) = (a[0].ty(), e.resize(a[2], a[0].ty(), false));
    let mask = e.shl(e.lshr(ty.all_ones(), spare(e, ty, a[3])), offset);
    e.select(e.is(a[3], Eq, 0), a[0], e.or(e.and(a[0], e.not(mask)), e.and(e.shl(a[1], offset), mask)))
}

/// The instructions with two results, which are returned or stored through a first argument.
fn extended<'c>(e: &Site<'_, 'c>, op: Op, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let (slot, &[a, b]) = arguments.split_last_chunk()?;
    let ty = Some(a.ty()).filter(|ty| fits("ii", *ty, &[b]))?;
    let members = match op {
        Op::IAddCarry => [e.add(a, b), e.resize(e.icmp(Ult, e.add(a, b), a), ty, false)],
        Op::ISubBorrow => [e.sub(a, b), e.resize(e.icmp(Ult, a, b), ty, false)],
        _ => [e.mul(a, b), high_half(e, if op == Op::SMulExtended { Signed } else { Unsigned }, a, b)],
    };
    match slot {
        [] if e.site().ty().fields().eq([ty, ty]) => Some(e.composite(e.site().ty(), &members)),
        [slot] if slot.ty().is_pointer() => {
            let alignment = width(ty).div_ceil(8);
            e.store(members[0], *slot, alignment);
            Some(e.store(members[1], super::element(e, ty, *slot, e.context().const_i32(1)), alignment))
        }
        _ => None,
    }
}

/// A scalar operand holds four bytes.
fn dot<'c>(e: &Site<'_, 'c>, name: &Name, signed: [bool; 2], arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let (ty, (&[a, b], rest)) = (e.site().ty(), arguments.split_first_chunk()?);
    (fits("nii", ty, &[a, b]) && (a.ty().is_vector() || width(a.ty()) == 32)).then_some(())?;
    let lanes = |value: Value<'c>, signed| {
        let bytes =
            || (0..4u32).map(|at| e.resize(e.by(And, e.by(LShr, value, 8 * at), 255u32), e.context().int(8), false));
        let lanes = if value.ty().is_vector() { e.lanes_of(value) } else { bytes().collect() };
        lanes.into_iter().map(move |lane| e.resize(lane, ty, signed))
    };
    let sum = lanes(a, signed[0]).zip(lanes(b, signed[1])).map(|(a, b)| e.mul(a, b)).reduce(|a, b| e.add(a, b))?;
    if matches!(core(name)?, Op::SDot | Op::UDot | Op::SUDot) {
        return Some(sum);
    }
    let accumulator = *rest.first().filter(|accumulator| accumulator.ty() == ty)?;
    Some(expanded(e, if signed[0] { "sadd.sat" } else { "uadd.sat" }, &[sum, accumulator]))
}
