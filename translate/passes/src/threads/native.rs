//! Warp operations as the device's own sub-group operations. A wide sub-group is worked on in parts of 32 lanes.

use common::{Faults, Features};
use llvm::{
    Module,
    Opcode::{self, And, LShr},
    Value,
};
use spirv::{BuiltIn, GroupOperation, Op, Scope};

use super::{
    WarpOperation,
    exchange::{fold_lanes, matching_lanes},
};
use crate::{
    builtins::{
        Device, Site,
        groups::Operator,
        work_items::{WARP, whole_warp},
    },
    operations::{Emitter, Helpers},
};

pub(super) fn lower<'c>(module: &Module<'c>, helpers: &Helpers<'_, 'c>, device: &dyn Device) {
    let mut declarations: Vec<_> = module.functions().filter_map(|at| Some((at, WarpOperation::of(at)?))).collect();
    if helpers.target().avoids(Faults::SKIPPED_THREADS) {
        let users =
            declarations.iter().flat_map(|(declaration, _)| declaration.calls()).filter_map(Value::parent_function);
        for kernel in analysis::with_callers(users, |_| true).into_iter().filter(|function| function.is_kernel()) {
            let start = kernel.instructions().find(|at| !at.is(Opcode::Alloca)).expect("a block has a terminator");
            device.synchronise_block(&Site::new(&Emitter::replacing(helpers, start), device));
        }
    }
    // Most masks are not needed here, so by the end few of these are used.
    declarations.sort_by_key(|(_, operation)| *operation == WarpOperation::Active);
    for (declaration, operation) in declarations {
        for call in declaration.calls() {
            let emitter = Emitter::replacing(helpers, call);
            let is_needed = operation != WarpOperation::Active || call.has_uses();
            let arguments: Vec<_> = call.arguments().collect();
            let result = is_needed.then(|| replacement(&Site::new(&emitter, device), operation, &arguments));
            emitter.finish(result.filter(|result| !result.ty().is_void()));
        }
        declaration.erase();
    }
}

fn replacement<'c>(e: &Site<'_, 'c>, operation: WarpOperation, a: &[Value<'c>]) -> Value<'c> {
    match operation {
        WarpOperation::Active => ballot(e, e.context().const_bool(true)),
        WarpOperation::Synchronise => e.barrier(Scope::Subgroup),
        WarpOperation::Ballot => ballot(e, a[1]),
        WarpOperation::Shuffle => shuffle(e, a[1], a[2]),
        WarpOperation::ShuffleXor => e.effect(Op::GroupNonUniformShuffleXor, a[1].ty(), &[sub_group(e), a[1], a[2]]),
        WarpOperation::Reduce(op) if a[0].as_u32() == Some(u32::MAX) && e.has(Features::WARPS) => {
            reduce_all(e, op, a[1])
        }
        // A sub-group's reduction would mix lanes that have different masks, and PoCL has none.
        WarpOperation::Reduce(op) => e.helper(&format!("masked.{op:?}"), a[1].ty(), a, |e, a| {
            Some(fold_lanes(e, Operator::of(op)?, present(e, a[0]), |lane| shuffle(e, a[1], lane)))
        }),
        WarpOperation::Match => e.helper("masked.match", a[1].ty(), a, |e, a| {
            matching_lanes(e, present(e, a[0]), a[1], |lane| shuffle(e, a[1], lane))
        }),
    }
}

/// The lanes of a mask that are at this call.
fn present<'c>(e: &Site<'_, 'c>, mask: Value<'c>) -> Value<'c> {
    e.and(mask, ballot(e, e.context().const_bool(true)))
}

fn sub_group<'c>(e: &Site<'_, 'c>) -> Value<'c> {
    e.context().const_i32(Scope::Subgroup as u32)
}

/// The thread's place in a sub-group that may hold several warps.
fn wide_lane<'c>(e: &Site<'_, 'c>) -> Option<Value<'c>> {
    e.has(Features::WIDE_WARPS).then(|| e.effect(BuiltIn::SubgroupLocalInvocationId, e.context().int(32), &[]))
}

fn ballot<'c>(e: &Site<'_, 'c>, truth: Value<'c>) -> Value<'c> {
    let int = e.context().int(32);
    let words = e.effect(Op::GroupNonUniformBallot, int.vector(4), &[sub_group(e), truth]);
    let lanes = e.extract_element(words, wide_lane(e).map_or(int.zero(), |lane| e.by(LShr, lane, WARP.ilog2())));
    // PoCL leaves arbitrary bits for the lanes that a short sub-group lacks.
    if e.has(Features::WARPS) { lanes } else { e.and(lanes, whole_warp(e)) }
}

fn shuffle<'c>(e: &Site<'_, 'c>, value: Value<'c>, source: Value<'c>) -> Value<'c> {
    let source = wide_lane(e).map_or(source, |lane| e.or(e.by(And, lane, !(WARP - 1)), source));
    e.effect(Op::GroupNonUniformShuffle, value.ty(), &[sub_group(e), value, source])
}

fn reduce_all<'c>(e: &Site<'_, 'c>, op: Op, value: Value<'c>) -> Value<'c> {
    let int = |number| e.context().const_i32(number);
    match e.has(Features::WIDE_WARPS) {
        true => {
            e.effect(op, value.ty(), &[sub_group(e), int(GroupOperation::ClusteredReduce as u32), value, int(WARP)])
        }
        false => e.effect(op, value.ty(), &[sub_group(e), int(GroupOperation::Reduce as u32), value]),
    }
}
