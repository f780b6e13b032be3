//! A shift by the whole width or more is poison in LLVM, but PTX shifts every bit out. libdevice's `pow` relies on that,
//! and so does much CUDA.

use common::Result;
use llvm::{Function, IntPredicate, Module, Opcode, Value};
use passes::{Route, Source, edit::after};

pub fn clamp_shifts(module: &Module<'_>, route: &Route) -> Result<()> {
    clamp_shifts_from(module, route.source);
    Ok(())
}

/// The same, for a module that has no target yet.
pub fn clamp_shifts_from(module: &Module<'_>, source: Source) {
    if !source.is_nvptx || !is_from_cuda(module) {
        return;
    }
    for shift in
        module.definitions().flat_map(Function::instructions).filter(|at| may_go_too_far(*at)).collect::<Vec<_>>()
    {
        let (builder, amount, ty) = (after(shift), shift.operand(1), shift.ty());
        let last = ty.const_int(u64::from(ty.int_width().unwrap_or(1)) - 1);
        let beyond = if shift.is(Opcode::AShr) { builder.ashr(shift.operand(0), last) } else { ty.zero() };
        let uses: Vec<_> = shift.uses().collect();
        let clamped = builder.select(builder.icmp(IntPredicate::Ule, amount, last), shift, beyond);
        uses.into_iter().for_each(|at| at.user.set_operand(at.index, clamped));
    }
}

/// clang, Triton and numba leave one of these marks. rustc leaves neither, and bounds its shifts itself.
fn is_from_cuda(module: &Module<'_>) -> bool {
    let is_mark =
        |flag: llvm::Metadata<'_>| flag.operand(1).and_then(llvm::Metadata::bytes) == Some(b"nvvm-reflect-ftz");
    module.has_named_metadata("nvvmir.version") || module.named_metadata("llvm.module.flags").into_iter().any(is_mark)
}

fn may_go_too_far(instruction: Value<'_>) -> bool {
    let is_shift = matches!(instruction.opcode(), Some(Opcode::Shl | Opcode::LShr | Opcode::AShr));
    let Some(width @ (32 | 64)) = instruction.ty().int_width().filter(|_| is_shift) else { return false };
    let amount = instruction.operand(1);
    let amount = if amount.is(Opcode::ZExt) { amount.operand(0) } else { amount };
    let bound = if amount.is(Opcode::And) { amount.operand(1) } else { amount };
    bound.as_u64().is_none_or(|bound| bound >= width.into())
}
