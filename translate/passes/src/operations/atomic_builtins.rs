//! Calls of builtins that OpenCL does not define: atomics on private memory, and one work-item as a memory scope.

use common::Result;
use intrinsics::{
    friendly::{Instruction, Name},
    mangle::base_name,
};
use llvm::{Function, IntPredicate, Module, RmwOp, Spir, Value};
use spirv::{MemorySemantics, Op, Scope};

use super::{
    Emitter, Helpers,
    atomics::{apply, is_private},
};
use crate::Route;

pub fn lower_atomic_builtins(module: &Module<'_>, route: &Route) -> Result<()> {
    let helpers = Helpers::new(module, route);
    for (function, op) in module.functions().filter_map(|function| Some((function, synchronising_op(function)?))) {
        for call in function.calls() {
            match (op, &call.arguments().collect::<Vec<_>>()[..]) {
                (Op::MemoryBarrier, &[_, semantics]) if !may_fence_images(semantics) => widen_scope(call, 0),
                (Op::MemoryBarrier, _) => {}
                (_, &[address, _, _, ..]) => {
                    widen_scope(call, 1);
                    if address.ty().is_pointer() && is_private(address, Some(Spir::PRIVATE)) {
                        access_privately(&Emitter::replacing(&helpers, call), op);
                    }
                }
                _ => {}
            }
        }
    }
    Ok(())
}

fn synchronising_op(function: Function<'_>) -> Option<Op> {
    const FAMILIES: [&str; 3] = ["__spirv_Atomic", "__spirv_MemoryBarrier", "__spirv_ControlBarrier"];
    let symbol = function.is_declaration().then(|| function.name())?;
    let name = Some(base_name(&symbol)).filter(|name| FAMILIES.iter().any(|family| name.starts_with(family)))?;
    match Name::parse(name)?.instruction {
        Instruction::Core(op) => Some(op),
        _ => None,
    }
}

/// A fence on images is the one place where OpenCL has a use for the scope of a work-item.
fn may_fence_images(semantics: Value<'_>) -> bool {
    semantics.as_u32().is_none_or(|bits| bits & MemorySemantics::IMAGE_MEMORY.bits() != 0)
}

fn widen_scope(call: Value<'_>, index: usize) {
    let scope = call.operand(index);
    if scope.as_u32() == Some(Scope::Invocation as u32) {
        call.set_operand(index, scope.ty().const_int(Scope::Workgroup as u64));
    }
}

/// A call whose types do not suit its instruction is left as it is.
fn access_privately<'c>(e: &Emitter<'_, 'c>, op: Op) {
    let (result, arguments) = (e.site().ty(), e.site().arguments().collect::<Vec<_>>());
    let (address, int) = (arguments[0], e.context().int(32));
    let load = |ty| e.load(ty, address, e.layout().alignment(ty));
    let store = |value: Value<'c>| e.store(value, address, e.layout().alignment(value.ty()));
    let update = |op, operand: Value<'c>| {
        let old = load(operand.ty());
        store(apply(e, op, old, operand));
        old
    };
    let suits = |op| matches!(op, RmwOp::FAdd | RmwOp::FMin | RmwOp::FMax) == result.is_float() || op == RmwOp::Xchg;
    let is_number = result.width().is_some();
    // The operands after the address, the scope and the first ordering.
    let old = match (op, &arguments[3..]) {
        (Op::AtomicStore, &[value]) if result.is_void() && value.ty().width().is_some() => {
            store(value);
            None
        }
        (Op::AtomicFlagClear, []) if result.is_void() => {
            store(int.zero());
            None
        }
        (Op::AtomicFlagTestAndSet, []) if result.is_int() => {
            Some(e.resize(e.is(update(RmwOp::Xchg, int.const_int(1)), IntPredicate::Ne, 0), result, false))
        }
        (Op::AtomicLoad, []) if is_number => Some(load(result)),
        (Op::AtomicIIncrement, []) if result.is_int() => Some(update(RmwOp::Add, result.const_int(1))),
        (Op::AtomicIDecrement, []) if result.is_int() => Some(update(RmwOp::Sub, result.const_int(1))),
        (Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak, &[_, new, expected])
            if result.is_int() && [new.ty(), expected.ty()] == [result; 2] =>
        {
            let old = load(result);
            store(e.select(e.icmp(IntPredicate::Eq, old, expected), new, old));
            Some(old)
        }
        (_, &[operand]) if is_number && operand.ty() == result => match mapping::ATOMICS.llvm(op) {
            Some(op) if suits(op) => Some(update(op, operand)),
            _ => return,
        },
        _ => return,
    };
    e.finish(old);
}
