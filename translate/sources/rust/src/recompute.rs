//! Recomputes, after each barrier, what depends only on a thread's position and the kernel's arguments.
//!
//! LLVM hoists such values, addresses in shared memory above all, out of loops. A CPU driver then keeps each in memory
//! for every thread across each barrier, and no longer sees that neighbouring threads touch neighbouring elements.

use common::Result;
use llvm::{Builder, Function, Module, Opcode, Opcode::*, Value};
use passes::Route;
use rustc_hash::FxHashMap;

use super::{barriers::is_sync_point, is_ptx_kernel};

/// The most instructions, counted as a tree, that one value may cost. It bounds the recursion too.
const MOST_STEPS: u32 = 24;

pub fn recompute(module: &Module<'_>, _: &Route) -> Result<()> {
    module.definitions().filter(|function| is_ptx_kernel(*function)).for_each(recompute_in);
    Ok(())
}

fn recompute_in<'c>(kernel: Function<'c>) {
    if !kernel.instructions().any(is_sync_point) {
        return;
    }
    // Blocks follow their dominators, so operands are met first.
    let mut costs = FxHashMap::default();
    for instruction in kernel.instructions().filter(|at| is_cheap(*at)) {
        let cost = |operand: Value<'c>| if operand.is_instruction() { costs.get(&operand).copied() } else { Some(0) };
        let total = instruction.operands().map(cost).sum::<Option<u32>>().filter(|total| *total < MOST_STEPS);
        costs.extend(total.map(|total| (instruction, total + 1)));
    }
    for block in kernel.blocks() {
        let mut copies = FxHashMap::default();
        for user in block.instructions().filter(|at| !at.is(Opcode::Phi) && !costs.contains_key(at)) {
            for (index, operand) in user.operands().enumerate().filter(|(_, at)| costs.contains_key(at)) {
                user.set_operand(index, copy(operand, &Builder::before(user), &mut copies));
            }
            if is_sync_point(user) {
                copies.clear();
            }
        }
    }
}

fn is_cheap(instruction: Value<'_>) -> bool {
    let intrinsic = instruction.called_function().and_then(Function::intrinsic_name);
    intrinsic.is_some_and(|name| name.starts_with("llvm.nvvm.read.ptx.sreg."))
        || matches!(
            instruction.opcode(),
            Some(
                GetElementPtr
                    | AddrSpaceCast
                    | ZExt
                    | SExt
                    | Trunc
                    | Add
                    | Sub
                    | Mul
                    | Shl
                    | LShr
                    | And
                    | Or
                    | Xor
                    | ICmp
            )
        )
}

fn copy<'c>(value: Value<'c>, builder: &Builder<'c>, copies: &mut FxHashMap<Value<'c>, Value<'c>>) -> Value<'c> {
    if !value.is_instruction() {
        return value;
    }
    if let Some(known) = copies.get(&value) {
        return *known;
    }
    let operands: Vec<_> = value.operands().map(|operand| copy(operand, builder, copies)).collect();
    let new = builder.copy(value);
    operands.into_iter().enumerate().for_each(|(index, operand)| new.set_operand(index, operand));
    copies.insert(value, new);
    new
}
