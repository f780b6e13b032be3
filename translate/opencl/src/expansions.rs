//! Plain arithmetic for the builtins whose instructions the target lacks.

use common::Features;
use intrinsics::friendly::Instruction;
use llvm::{IntPredicate, Opcode, Value};
use spirv::Op;

use crate::call::Call;

/// What the instruction computes, if the consumer cannot be expected to know it.
pub(crate) fn expand<'c>(call: &Call<'_, 'c>, instruction: Instruction, operands: &[Value<'c>]) -> Option<Value<'c>> {
    let Instruction::Core(op) = instruction else { return None };
    match op {
        Op::BitReverse | Op::BitFieldInsert | Op::BitFieldSExtract | Op::BitFieldUExtract
            if !call.callee.may_use(Features::BIT_INSTRUCTIONS) =>
        {
            bit_operation(call, op, operands)
        }
        Op::SDot | Op::UDot | Op::SUDot | Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat
            if !call.callee.may_use(Features::INTEGER_DOT_PRODUCT) =>
        {
            dot_product(call, op, operands)
        }
        _ => None,
    }
}

fn bit_operation<'c>(call: &Call<'_, 'c>, op: Op, operands: &[Value<'c>]) -> Option<Value<'c>> {
    let ty = call.ty();
    let &[base, .., offset, count] = operands else {
        return Some(call.intrinsic("llvm.bitreverse", &[ty], operands));
    };
    let is_empty = call.icmp(IntPredicate::Eq, count, count.ty().zero());
    let [offset, count] = [offset, count].map(|amount| {
        let amount = call.resize(amount, ty.scalar(), false);
        ty.lanes().map_or(amount, |lanes| call.splat(amount, lanes))
    });
    // An empty field would shift by the whole width, so it is selected apart.
    let spare = call.sub(ty.const_int(ty.scalar().int_width()?.into()), count);
    if op == Op::BitFieldInsert {
        let mask = call.shl(call.lshr(ty.all_ones(), spare), offset);
        let inserted = call.or(call.and(base, call.not(mask)), call.and(call.shl(operands[1], offset), mask));
        return Some(call.select(is_empty, base, inserted));
    }
    let shift = if op == Op::BitFieldSExtract { Opcode::AShr } else { Opcode::LShr };
    let field = call.binary(shift, call.shl(base, call.sub(spare, offset)), spare);
    Some(call.select(is_empty, ty.zero(), field))
}

fn dot_product<'c>(call: &Call<'_, 'c>, op: Op, operands: &[Value<'c>]) -> Option<Value<'c>> {
    let ty = call.ty();
    let left_is_signed = !matches!(op, Op::UDot | Op::UDotAccSat);
    let right_is_signed = matches!(op, Op::SDot | Op::SDotAccSat);
    let lane = |value: Value<'c>, index: u32, signed| {
        let lane = match value.ty().is_vector() {
            true => call.extract(value, index),
            false => call.resize(call.lshr(value, call.literal(8 * index)), call.context().int(8), false),
        };
        call.resize(lane, ty, signed)
    };
    let sum = (0..operands[0].ty().lanes().unwrap_or(4))
        .map(|index| call.mul(lane(operands[0], index, left_is_signed), lane(operands[1], index, right_is_signed)))
        .reduce(|sum, product| call.add(sum, product))?;
    if matches!(op, Op::SDot | Op::UDot | Op::SUDot) {
        return Some(sum);
    }
    Some(call.intrinsic(if left_is_signed { "llvm.sadd.sat" } else { "llvm.uadd.sat" }, &[ty], &[sum, operands[2]]))
}
