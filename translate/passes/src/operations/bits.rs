//! Counting, reversing and shifting bits.

use common::Features;
use intrinsics::friendly::Modifiers;
use llvm::{
    IntPredicate::{Eq, Ne, Ult},
    Opcode::{Add, And, LShr, Shl, Sub, URem},
    Value,
};
use spirv::{Op, OpenclStd100Op as Std};

use super::{
    Emitter,
    emitter::{low_bits, rounded_width, width},
    table::{Row, Rule::*},
};

pub const ROWS: &[Row] = &[
    ("ctpop", Unary(count_ones)),
    ("ctlz", Unary(leading_zeros)),
    ("cttz", Unary(trailing_zeros)),
    ("bswap", Unary(|e, value| reverse(e, value, 8))),
    ("bitreverse", Unary(|e, value| reverse(e, value, 1))),
    ("fshl", General(|e, _, a| Ok(funnel_shift(e, true, a[0], a[1], a[2])))),
    ("fshr", General(|e, _, a| Ok(funnel_shift(e, false, a[0], a[1], a[2])))),
    ("clmul", Binary(carryless_product)),
    ("pdep", Binary(|e, value, mask| move_bits(e, "pdep", value, mask))),
    ("pext", Binary(|e, value, mask| move_bits(e, "pext", value, mask))),
];

/// The value, zero-extended to a legal width or to whole limbs, and the number of bits that this added.
fn padded<'c>(e: &Emitter<'_, 'c>, value: Value<'c>) -> (Value<'c>, u32) {
    let bits = width(value.ty());
    (e.resize(value, e.ints(value.ty(), rounded_width(bits)), false), rounded_width(bits) - bits)
}

/// The legal parts of a padded value, lowest first. Halving keeps the later work on wide shifts near linear, and the
/// depth under 18.
fn limbs<'c>(e: &Emitter<'_, 'c>, value: Value<'c>) -> Vec<Value<'c>> {
    let bits = width(value.ty());
    if bits <= 64 {
        return vec![value];
    }
    let low = bits / 128 * 64;
    let part = |from: u32, count| limbs(e, e.resize(e.by(LShr, value, from), e.ints(value.ty(), count), false));
    [part(0, low), part(low, bits - low)].concat()
}

/// The inverse of [`limbs`].
fn join<'c>(e: &Emitter<'_, 'c>, limbs: &[Value<'c>]) -> Value<'c> {
    if let [only] = limbs {
        return *only;
    }
    let (low, high) = limbs.split_at(limbs.len() / 2);
    let ty = e.ints(limbs[0].ty(), 64 * limbs.len() as u32);
    let widened = |part| e.resize(join(e, part), ty, false);
    e.or(widened(low), e.by(Shl, widened(high), 64 * low.len() as u32))
}

/// 1, 2, 4 and so on, below the width of a limb.
fn field_widths(limb: Value<'_>) -> impl Iterator<Item = u32> {
    (0..width(limb.ty()).ilog2()).map(|power| 1 << power)
}

fn ones_in_limb<'c>(e: &Emitter<'_, 'c>, limb: Value<'c>) -> Value<'c> {
    e.builtin(Op::BitCount, Modifiers::default(), limb.ty(), &[limb])
}

fn count_ones<'c>(e: &Emitter<'_, 'c>, value: Value<'c>) -> Value<'c> {
    let counts = limbs(e, padded(e, value).0).into_iter().map(|limb| ones_in_limb(e, limb));
    e.resize(counts.reduce(|a, b| e.add(a, b)).unwrap_or(value), value.ty(), false)
}

/// The zeros at one end of a number, given its limbs from the other end and the count for one limb.
fn zeros_at_end<'c>(e: &Emitter<'_, 'c>, limbs: &[Value<'c>], count: impl Fn(Value<'c>) -> Value<'c>) -> Value<'c> {
    limbs[1..]
        .iter()
        .fold(count(limbs[0]), |beyond, limb| e.select(e.is(*limb, Eq, 0), e.by(Add, beyond, 64u32), count(*limb)))
}

fn leading_zeros<'c>(e: &Emitter<'_, 'c>, value: Value<'c>) -> Value<'c> {
    let (wide, padding) = padded(e, value);
    let count = zeros_at_end(e, &limbs(e, wide), |limb| {
        e.try_library(Std::clz, &[limb]).unwrap_or_else(|| {
            let smeared = field_widths(limb).fold(limb, |bits, distance| e.or(bits, e.by(LShr, bits, distance)));
            ones_in_limb(e, e.not(smeared))
        })
    });
    e.resize(if padding == 0 { count } else { e.by(Sub, count, padding) }, value.ty(), false)
}

fn trailing_zeros<'c>(e: &Emitter<'_, 'c>, value: Value<'c>) -> Value<'c> {
    let (mut wide, padding) = padded(e, value);
    if padding != 0 {
        wide = e.or(wide, e.not(low_bits(wide.ty(), width(value.ty()))));
    }
    let mut limbs = limbs(e, wide);
    limbs.reverse();
    let count = zeros_at_end(e, &limbs, |limb| {
        e.try_library(Std::ctz, &[limb]).unwrap_or_else(|| ones_in_limb(e, e.and(e.not(limb), e.by(Sub, limb, 1u32))))
    });
    e.resize(count, value.ty(), false)
}

/// Reverses the order of the fields of `unit` bits.
fn reverse<'c>(e: &Emitter<'_, 'c>, value: Value<'c>, unit: u32) -> Value<'c> {
    let reverse_limb = |limb: Value<'c>| {
        if unit == 1 && e.has(Features::BIT_INSTRUCTIONS) {
            return e.builtin(Op::BitReverse, Modifiers::default(), limb.ty(), &[limb]);
        }
        field_widths(limb).filter(|half| *half >= unit).fold(limb, |fields, half| {
            // Ones in the lower of each two fields.
            let mask = u64::MAX / ((1 << half) + 1);
            e.or(e.by(Shl, e.by(And, fields, mask), half), e.by(And, e.by(LShr, fields, half), mask))
        })
    };
    let (wide, padding) = padded(e, value);
    let reversed: Vec<_> = limbs(e, wide).into_iter().rev().map(reverse_limb).collect();
    e.resize(e.by(LShr, join(e, &reversed), padding), value.ty(), false)
}

fn funnel_shift<'c>(e: &Emitter<'_, 'c>, left: bool, high: Value<'c>, low: Value<'c>, amount: Value<'c>) -> Value<'c> {
    let (ty, bits) = (high.ty(), width(high.ty()));
    let ((main, forth), (other, back)) = if left { ((high, Shl), (low, LShr)) } else { ((low, LShr), (high, Shl)) };
    if bits == 1 {
        return main;
    }
    let amount = if bits.is_power_of_two() { e.by(And, amount, bits - 1) } else { e.by(URem, amount, bits) };
    let rest = match amount.splat_value().and_then(Value::as_u32) {
        Some(0) => return main,
        Some(constant) => e.by(back, other, bits - constant),
        // Drivers know this form as a rotation.
        None if high == low && bits.is_power_of_two() => e.binary(back, other, e.by(And, e.neg(amount), bits - 1)),
        // In two steps, since a shift by the whole width is poison.
        None => e.binary(back, e.by(back, other, 1u32), e.sub(ty.const_int((bits - 1).into()), amount)),
    };
    e.or(e.binary(forth, main, amount), rest)
}

/// Pairs the nth lowest bit with the mask's nth set bit. `pdep` moves each to the mask's place, and `pext` from it.
fn move_bits<'c>(e: &Emitter<'_, 'c>, name: &str, value: Value<'c>, mask: Value<'c>) -> Value<'c> {
    let ty = value.ty();
    e.helper(name, ty, &[value, mask], |e, a| {
        let [_, result, ..] = e.repeat_while(
            [e.context().const_i32(0), ty.zero(), a[1], ty.const_int(1)],
            |[count, ..]| e.is(count, Ult, width(ty).into()),
            |[count, result, mask, packed]| {
                let spread = e.and(mask, e.neg(mask));
                let (from, to) = if name == "pdep" { (packed, spread) } else { (spread, packed) };
                let result = e.select(e.is(e.and(a[0], from), Ne, 0), e.or(result, to), result);
                [e.by(Add, count, 1u32), result, e.xor(mask, spread), e.add(packed, packed)]
            },
        );
        Some(result)
    })
}

fn carryless_product<'c>(e: &Emitter<'_, 'c>, a: Value<'c>, b: Value<'c>) -> Value<'c> {
    let ty = a.ty();
    if width(ty) == 1 {
        return e.and(a, b);
    }
    e.helper("clmul", ty, &[a, b], |e, factors| {
        let [_, product, ..] = e.repeat_while(
            [e.context().const_i32(0), ty.zero(), factors[0], factors[1]],
            |[bit, ..]| e.is(bit, Ult, width(ty).into()),
            |[bit, product, a, b]| {
                let product = e.select(e.is(e.by(And, b, 1u32), Ne, 0), e.xor(product, a), product);
                [e.by(Add, bit, 1u32), product, e.by(Shl, a, 1u32), e.by(LShr, b, 1u32)]
            },
        );
        Some(product)
    })
}
