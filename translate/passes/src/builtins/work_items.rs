//! Where a work-item is: the builtin variables.

use crate::operations::pick;
use intrinsics::friendly::{Instruction, Name};
use llvm::{
    IntPredicate::{Eq, Ne, Ult},
    Opcode::{LShr, Shl},
    Value,
};
use spirv::BuiltIn::{self, *};

use super::{Site, word};

pub(crate) const WARP: u32 = 32;

pub(crate) fn lower<'c>(e: &Site<'_, 'c>, name: &Name, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let (Instruction::Variable(variable), ty) = (name.instruction, e.site().ty()) else { return None };
    if arguments.is_empty() && ty.is_int() {
        return Some(e.resize(scalar(e, variable)?, ty, false));
    }
    read_axes(e, arguments, |axis| component(e, variable, axis))
}

/// The site's value, for a variable that is a vector. It is read whole, or by an index.
pub fn read_axes<'c>(
    e: &Site<'_, 'c>,
    arguments: &[Value<'c>],
    component: impl Fn(u32) -> Option<Value<'c>>,
) -> Option<Value<'c>> {
    let ty = Some(e.site().ty()).filter(|ty| ty.scalar().is_int())?;
    let lane = |index| Some(e.resize(component(index)?, ty.scalar(), false));
    match (arguments, ty.lanes()) {
        ([], Some(lanes)) => Some(e.composite(ty, &(0..lanes).map(lane).collect::<Option<Vec<_>>>()?)),
        (&[index], None) if index.ty().is_int() => match index.as_u32() {
            Some(index) => lane(index),
            None => (0..3).try_fold(ty.zero(), |rest, at| Some(e.select(e.is(index, Eq, at.into()), lane(at)?, rest))),
        },
        _ => None,
    }
}

fn component<'c>(e: &Site<'_, 'c>, variable: BuiltIn, index: u32) -> Option<Value<'c>> {
    let long = e.context().int(64);
    let read = |variable| e.resize(e.device.position(e, variable, index), long, false);
    Some(match variable {
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask if index == 0 => {
            e.and(e.device.lane_mask(e, variable), whole_warp(e))
        }
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => long.zero(),
        _ if index >= 3 => long.zero(),
        LocalInvocationId | WorkgroupSize | WorkgroupId | NumWorkgroups => read(variable),
        EnqueuedWorkgroupSize => read(WorkgroupSize),
        GlobalInvocationId => e.add(e.mul(read(WorkgroupId), read(WorkgroupSize)), read(LocalInvocationId)),
        GlobalSize => e.mul(read(NumWorkgroups), read(WorkgroupSize)),
        GlobalOffset => long.zero(),
        _ => return None,
    })
}

fn scalar<'c>(e: &Site<'_, 'c>, variable: BuiltIn) -> Option<Value<'c>> {
    let int = |value| e.context().const_i32(value);
    Some(match variable {
        LocalInvocationIndex => thread_index(e),
        GlobalLinearId => (0..2).rev().try_fold(component(e, GlobalInvocationId, 2)?, |outer, axis| {
            Some(e.add(e.mul(outer, component(e, GlobalSize, axis)?), component(e, GlobalInvocationId, axis)?))
        })?,
        // A launch always has three, so those at the end that have one work-item are not counted.
        WorkDim => (1..3).try_fold(int(1), |fewer, axis| {
            Some(e.select(e.is(component(e, GlobalSize, axis)?, Ne, 1), int(axis + 1), fewer))
        })?,
        SubgroupSize => warp_size(e),
        SubgroupMaxSize => int(WARP),
        NumSubgroups | NumEnqueuedSubgroups => warp_count(e),
        SubgroupId => warp_index(e),
        SubgroupLocalInvocationId => e.device.lane(e),
        _ => return None,
    })
}

/// The place in the block, counted with x fastest, of the thread with these coordinates.
pub(crate) fn linear<'c>(e: &Site<'_, 'c>, [x, y, z]: [Value<'c>; 3]) -> Value<'c> {
    let size = |axis| e.device.position(e, WorkgroupSize, axis);
    let row = e.add(e.mul(word(e, z), size(1)), word(e, y));
    e.add(e.mul(row, size(0)), word(e, x))
}

pub(crate) fn thread_index<'c>(e: &Site<'_, 'c>) -> Value<'c> {
    e.device.thread_index(e)
}

pub(crate) fn thread_count<'c>(e: &Site<'_, 'c>) -> Value<'c> {
    let size = |axis| e.device.position(e, WorkgroupSize, axis);
    e.mul(e.mul(size(0), size(1)), size(2))
}

pub(crate) fn warp_index<'c>(e: &Site<'_, 'c>) -> Value<'c> {
    e.by(LShr, thread_index(e), WARP.ilog2())
}

pub(crate) fn warp_count<'c>(e: &Site<'_, 'c>) -> Value<'c> {
    e.by(LShr, e.add(thread_count(e), e.context().const_i32(WARP - 1)), WARP.ilog2())
}

/// The last warp of a block may be short.
pub(crate) fn warp_size<'c>(e: &Site<'_, 'c>) -> Value<'c> {
    pick(e, Ult, e.sub(thread_count(e), e.by(Shl, warp_index(e), WARP.ilog2())), e.context().const_i32(WARP))
}

/// The mask of the lanes that this warp has.
pub(crate) fn whole_warp<'c>(e: &Site<'_, 'c>) -> Value<'c> {
    e.lshr(e.context().const_i32(u32::MAX), e.sub(e.context().const_i32(WARP), warp_size(e)))
}
