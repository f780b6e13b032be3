//! Barriers, fences, atomics and copies by a whole group. Atomics become LLVM's, for later passes to spell.

use crate::operations::width;
use intrinsics::friendly::Name;
use llvm::{
    IntPredicate::{Ne, Ult},
    Opcode, Ordering, RmwOp, Spir, Type, Value,
};
use spirv::{MemorySemantics, Op, Scope};

use super::{
    Site, core, element, fits,
    work_items::{thread_count, thread_index, whole_warp},
};

pub(super) fn lower<'c>(e: &Site<'_, 'c>, name: &Name, a: &[Value<'c>]) -> Option<Value<'c>> {
    let (op, ty, int) = (core(name)?, e.site().ty(), e.context().int(32));
    let is = |shape| fits(shape, ty, a) && !ty.is_vector() && a.iter().all(|argument| !argument.ty().is_vector());
    let update = |op, operand| e.atomic_rmw(op, a[0], operand, ordering(a[2]), scope(a[1]));
    let store = |value: Value<'c>| {
        let store = e.store(value, a[0], width(value.ty()).div_ceil(8));
        store.set_atomic(without(ordering(a[2]), Ordering::Acquire, Ordering::Release), scope(a[1]));
        store
    };
    let reading = |semantics| without(ordering(semantics), Ordering::Release, Ordering::Acquire);
    Some(match op {
        Op::ControlBarrier | Op::ControlBarrierWaitINTEL if is("vnnn") => {
            // A barrier orders memory among the threads that take part by itself.
            let memory = a[1].as_u32().and_then(Scope::from_u32);
            let is_enough =
                memory == execution_scope(a[0]) || matches!(memory, Some(Scope::Invocation | Scope::Subgroup));
            let fence = || (!is_enough).then(|| fence(e, a[1], a[2]));
            fence();
            let barrier = barrier(e, execution_scope(a[0])?)?;
            fence();
            barrier
        }
        Op::ControlBarrierArriveINTEL if is("vnnn") => a[0],
        Op::MemoryBarrier if is("vnn") => fence(e, a[0], a[1]),
        Op::AtomicLoad if is("xpnn") => {
            let load = e.load(ty, a[0], width(ty).div_ceil(8));
            load.set_atomic(reading(a[2]), scope(a[1]));
            load
        }
        Op::AtomicStore if is("vpnnx") => store(a[3]),
        Op::AtomicFlagClear if is("vpnn") => store(int.zero()),
        Op::AtomicFlagTestAndSet if is("npnn") => {
            e.resize(e.is(update(RmwOp::Xchg, int.const_int(1)), Ne, 0), ty, false)
        }
        Op::AtomicIIncrement if is("ipnn") => update(RmwOp::Add, ty.const_int(1)),
        Op::AtomicIDecrement if is("ipnn") => update(RmwOp::Sub, ty.const_int(1)),
        Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak if is("xpnnnxx") => {
            let [new, expected] = [a[4], a[5]].map(|value| e.bitcast(value, e.ints(ty, width(ty))));
            e.bitcast(e.extract(e.cmpxchg(a[0], expected, new, [ordering(a[2]), reading(a[3])], scope(a[1])), 0), ty)
        }
        Op::GroupAsyncCopy if ty.is_pointer() && a.len() == 6 && fits("pnppiip", ty, a) => copy(e, a)?,
        Op::GroupWaitEvents if is("vnnp") => barrier(e, execution_scope(a[0])?)?,
        _ => {
            let shape = match mapping::ATOMICS.llvm(op)? {
                RmwOp::Xchg => "xpnnx",
                RmwOp::FAdd | RmwOp::FMin | RmwOp::FMax => "fpnnf",
                _ => "ipnni",
            };
            is(shape).then_some(())?;
            update(mapping::ATOMICS.llvm(op)?, a[3])
        }
    })
}

pub fn execution_scope(scope: Value<'_>) -> Option<Scope> {
    Scope::from_u32(scope.as_u32()?).filter(|scope| matches!(scope, Scope::Workgroup | Scope::Subgroup))
}

/// One that is known only at run time is taken for the widest.
fn scope(scope: Value<'_>) -> &'static str {
    match scope.as_u32().and_then(Scope::from_u32) {
        Some(Scope::Invocation | Scope::Subgroup | Scope::Workgroup) => "block",
        Some(Scope::Device) => "device",
        _ => "",
    }
}

/// One that is known only at run time is taken for the strongest.
fn ordering(semantics: Value<'_>) -> Ordering {
    let Some(bits) = semantics.as_u32().map(MemorySemantics::from_bits_retain) else { return Ordering::SeqCst };
    let mut named = mapping::ORDERINGS.0.iter().filter(|row| bits.contains(row.1)).map(|row| row.0);
    match (named.next(), named.next()) {
        (None, _) => Ordering::Monotonic,
        (Some(only), None) => only,
        _ => Ordering::SeqCst,
    }
}

/// A load cannot release, nor a store acquire.
fn without(ordering: Ordering, half: Ordering, other_half: Ordering) -> Ordering {
    match ordering {
        Ordering::AcqRel => other_half,
        _ if ordering == half => Ordering::Monotonic,
        _ => ordering,
    }
}

/// OpenCL C 1.2's `mem_fence` names memory and no order, and yet orders.
fn fence<'c>(e: &Site<'_, 'c>, within: Value<'c>, semantics: Value<'c>) -> Value<'c> {
    match ordering(semantics) {
        _ if semantics.is_zero() => semantics,
        Ordering::Monotonic => e.fence(Ordering::AcqRel, scope(within)),
        ordering => e.fence(ordering, scope(within)),
    }
}

pub(super) fn barrier<'c>(e: &Site<'_, 'c>, scope: Scope) -> Option<Value<'c>> {
    Some(match scope {
        Scope::Subgroup => e.device.synchronise_warp(e, whole_warp(e)),
        Scope::Workgroup => e.device.synchronise_block(e),
        _ => return None,
    })
}

/// The threads share the elements out. The stride is on the side that is not shared memory.
fn copy<'c>(e: &Site<'_, 'c>, a: &[Value<'c>]) -> Option<Value<'c>> {
    execution_scope(a[0]).filter(|scope| *scope == Scope::Workgroup)?;
    let (ty, alignment) = copied_type(e)?;
    e.helper(&format!("copy_{}_{alignment}", e.layout().alloc_size(ty)), e.context().void(), &a[1..5], |e, a| {
        let [first, step] = [thread_index(e), thread_count(e)].map(|value| e.cast(Opcode::ZExt, value, a[2].ty()));
        let place = |base: Value<'c>, index| {
            element(
                e,
                ty,
                base,
                if base.ty().address_space() == Some(Spir::LOCAL) { index } else { e.mul(index, a[3]) },
            )
        };
        let copy_one = |[index]: [Value<'c>; 1]| {
            e.store(e.load(ty, place(a[1], index), alignment), place(a[0], index), alignment);
            [e.add(index, step)]
        };
        e.repeat_while([first], |[index]| e.icmp(Ult, index, a[2]), copy_one);
        None
    });
    Some(a[5])
}

/// Only the mangled name says what is copied.
fn copied_type<'c>(e: &Site<'_, 'c>) -> Option<(Type<'c>, u32)> {
    use intrinsics::mangle::{Type::*, demangle};
    let name = e.site().callee().name();
    let signature = demangle(&name)?;
    let Pointer(pointer) = signature.parameters.get(1)? else { return None };
    let (lanes, scalar) = match &pointer.pointee {
        Vector(lanes, scalar) => (lanes.next_power_of_two(), &**scalar),
        scalar => (1, scalar),
    };
    let bits = match scalar {
        Int { bits: bits @ (8 | 16 | 32 | 64), .. } => *bits,
        Half => 16,
        Float => 32,
        Double => 64,
        _ => return None,
    };
    Some((e.context().int(bits).array(lanes.into()), bits / 8))
}
