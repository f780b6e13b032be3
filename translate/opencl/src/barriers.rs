//! Barriers and fences.

use intrinsics::{
    friendly::{Instruction, Name},
    mangle::Type as CType,
    opencl::memory_model::ORDERS,
};
use llvm::{Ordering, Value};
use spirv::{MemorySemantics as Semantics, Op, Scope};

use crate::{
    Rewrite,
    call::Call,
    declaration::{Declaration, is_int},
    memory_model::{is_within, ordering, sync_scope},
    rewrite,
};

/// Name, instruction, the group that waits, and order. Each takes fence flags and then perhaps a memory scope.
const BARRIERS: &[(&str, Op, Scope, Semantics)] = &[
    ("work_group_barrier", Op::ControlBarrier, Scope::Workgroup, Semantics::SEQUENTIALLY_CONSISTENT),
    ("barrier", Op::ControlBarrier, Scope::Workgroup, Semantics::SEQUENTIALLY_CONSISTENT),
    ("sub_group_barrier", Op::ControlBarrier, Scope::Subgroup, Semantics::SEQUENTIALLY_CONSISTENT),
    ("intel_work_group_barrier_arrive", Op::ControlBarrierArriveINTEL, Scope::Workgroup, Semantics::RELEASE),
    ("intel_work_group_barrier_wait", Op::ControlBarrierWaitINTEL, Scope::Workgroup, Semantics::ACQUIRE),
];

/// OpenCL C 1.2's fences, whose scope is the work-group.
const FENCES: &[(&str, Semantics)] = &[
    ("mem_fence", Semantics::ACQUIRE_RELEASE),
    ("read_mem_fence", Semantics::ACQUIRE),
    ("write_mem_fence", Semantics::RELEASE),
];

/// The number of parameters, if all are integers and there is no result.
fn arity(callee: &Declaration<'_, '_>) -> Option<usize> {
    (callee.result == CType::Void && callee.parameters.iter().all(is_int)).then_some(callee.parameters.len())
}

/// A barrier or a fence over no memory orders nothing.
fn semantics<'c>(call: &Call<'_, 'c>, order: Value<'c>) -> Value<'c> {
    let storage = call.spirv_storage(call.arguments[0]);
    call.select(call.is_set(storage), call.or(storage, order), storage)
}

pub(crate) fn forward<'c>(name: &str, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    let arity = arity(callee)?;
    if name == "atomic_work_item_fence" && arity == 3 {
        return rewrite(|call| {
            let semantics = semantics(call, call.look_up(call.arguments[1], ORDERS));
            Some(call.spirv(Op::MemoryBarrier, call.ty(), &[call.spirv_scope(call.arguments[2]), semantics]))
        });
    }
    if let Some(&(_, order)) = FENCES.iter().find(|row| row.0 == name && arity == 1) {
        return rewrite(move |call| {
            let operands = [call.literal(Scope::Workgroup as u32), semantics(call, call.literal(order.bits()))];
            Some(call.spirv(Op::MemoryBarrier, call.ty(), &operands))
        });
    }
    let &(_, op, group, order) =
        BARRIERS.iter().find(|row| row.0 == name && (arity == 1 || arity == 2 && name != "barrier"))?;
    rewrite(move |call| {
        let group = call.literal(group as u32);
        let scope = call.arguments.get(1).map_or(group, |scope| call.spirv_scope(*scope));
        Some(call.spirv(op, call.ty(), &[group, scope, semantics(call, call.literal(order.bits()))]))
    })
}

pub(crate) fn reverse<'c>(name: &Name, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    match (name.instruction, arity(callee)?) {
        (Instruction::Core(Op::MemoryBarrier), 2) => rewrite(fence),
        (Instruction::Core(op), 3) if BARRIERS.iter().any(|row| row.1 == op) => rewrite(move |call| barrier(call, op)),
        _ => None,
    }
}

fn fence<'c>(call: &Call<'_, 'c>) -> Option<Value<'c>> {
    let &[scope, semantics] = call.arguments.first_chunk()?;
    let flags = call.opencl_fence_flags(semantics);
    if call.callee.targets_2_0() {
        let arguments = [flags, call.opencl_order(semantics), call.opencl_scope(scope)];
        return call.opencl("atomic_work_item_fence", call.ty(), &arguments);
    }
    let fence = call.opencl("mem_fence", call.ty(), &[flags])?;
    match ordering(semantics) {
        Ordering::Monotonic => {}
        Ordering::Acquire | Ordering::Release | Ordering::AcqRel if is_within(scope, Scope::Workgroup) => {}
        // More than `mem_fence` promises.
        ordering => _ = call.fence(ordering, sync_scope(scope)),
    }
    Some(fence)
}

fn barrier<'c>(call: &Call<'_, 'c>, op: Op) -> Option<Value<'c>> {
    let &[group, scope, semantics] = call.arguments.first_chunk()?;
    let &(name, _, group, _) = BARRIERS.iter().find(|row| row.1 == op && group.as_u32() == Some(row.2 as u32))?;
    let flags = call.opencl_fence_flags(semantics);
    if call.callee.targets_2_0() {
        return call.opencl(name, call.ty(), &[flags, call.opencl_scope(scope)]);
    }
    let barrier = call.opencl(name.strip_prefix("work_group_").unwrap_or(name), call.ty(), &[flags])?;
    if !is_within(scope, group) {
        call.fence_around(barrier, ordering(semantics), scope);
    }
    Some(barrier)
}
