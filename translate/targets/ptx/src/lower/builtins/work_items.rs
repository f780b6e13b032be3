//! Where a work-item is: the builtin variables. And when: the clocks.

use intrinsics::friendly::{Instruction, Name};
use llvm::{
    IntPredicate::{Eq, Ne, Ult},
    Opcode::{LShr, Shl},
    Value,
};
use passes::operations::{Emitter, pick};
use spirv::{
    BuiltIn::{self, *},
    Op,
};

use super::{core, synchronisation::execution_scope, word};

pub(super) const WARP: u32 = 32;

pub(super) fn lower<'c>(e: &Emitter<'_, 'c>, name: &Name, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let (Instruction::Variable(variable), ty) = (name.instruction, e.site().ty()) else { return None };
    ty.scalar().is_int().then_some(())?;
    let lane = |index| Some(e.resize(component(e, variable, index)?, ty.scalar(), false));
    match (arguments, ty.lanes()) {
        ([], None) => Some(e.resize(scalar(e, variable)?, ty, false)),
        ([], Some(lanes)) => Some(e.composite(ty, &(0..lanes).map(lane).collect::<Option<Vec<_>>>()?)),
        (&[index], None) if index.ty().is_int() => match index.as_u32() {
            Some(index) => lane(index),
            None => (0..3).try_fold(ty.zero(), |rest, at| Some(e.select(e.is(index, Eq, at.into()), lane(at)?, rest))),
        },
        _ => None,
    }
}

/// The cycle counter belongs to one multiprocessor, so a whole device reads the timer.
pub(super) fn clock<'c>(e: &Emitter<'_, 'c>, name: &Name, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let (&[scope], ty) = (arguments, e.site().ty()) else { return None };
    (core(name)? == Op::ReadClockKHR && ty.scalar().is_int() && e.layout().bit_size(ty) == 64).then_some(())?;
    Some(e.bitcast(register(e, if execution_scope(scope).is_some() { "clock64" } else { "globaltimer" }), ty))
}

pub(super) fn register<'c>(e: &Emitter<'_, 'c>, name: &str) -> Value<'c> {
    e.intrinsic(&format!("llvm.nvvm.read.ptx.sreg.{name}"), &[], &[])
}

fn component<'c>(e: &Emitter<'_, 'c>, variable: BuiltIn, index: u32) -> Option<Value<'c>> {
    let long = e.context().int(64);
    let mask = match variable {
        SubgroupEqMask => "eq",
        SubgroupGeMask => "ge",
        SubgroupGtMask => "gt",
        SubgroupLeMask => "le",
        SubgroupLtMask => "lt",
        _ => {
            let Some(axis) = ["x", "y", "z"].get(index as usize) else { return Some(long.zero()) };
            let read = |name| e.resize(register(e, &format!("{name}.{axis}")), long, false);
            return Some(match variable {
                LocalInvocationId => read("tid"),
                WorkgroupSize | EnqueuedWorkgroupSize => read("ntid"),
                WorkgroupId => read("ctaid"),
                NumWorkgroups => read("nctaid"),
                GlobalInvocationId => e.add(e.mul(read("ctaid"), read("ntid")), read("tid")),
                GlobalSize => e.mul(read("nctaid"), read("ntid")),
                GlobalOffset => long.zero(),
                _ => return None,
            });
        }
    };
    Some(if index == 0 { e.and(register(e, &format!("lanemask.{mask}")), whole_warp(e)) } else { long.zero() })
}

fn scalar<'c>(e: &Emitter<'_, 'c>, variable: BuiltIn) -> Option<Value<'c>> {
    let int = |value| e.context().const_i32(value);
    Some(match variable {
        LocalInvocationIndex => thread_index(e),
        GlobalLinearId => (0..2).rev().try_fold(component(e, GlobalInvocationId, 2)?, |outer, axis| {
            Some(e.add(e.mul(outer, component(e, GlobalSize, axis)?), component(e, GlobalInvocationId, axis)?))
        })?,
        // A CUDA launch always has three, so those at the end that have one work-item are not counted.
        WorkDim => (1..3).try_fold(int(1), |fewer, axis| {
            Some(e.select(e.is(component(e, GlobalSize, axis)?, Ne, 1), int(axis + 1), fewer))
        })?,
        SubgroupSize => warp_size(e),
        SubgroupMaxSize => int(WARP),
        NumSubgroups | NumEnqueuedSubgroups => warp_count(e),
        SubgroupId => warp_index(e),
        SubgroupLocalInvocationId => register(e, "laneid"),
        _ => return None,
    })
}

/// The place in the block, counted with x fastest, of the thread with these coordinates.
pub(super) fn linear<'c>(e: &Emitter<'_, 'c>, [x, y, z]: [Value<'c>; 3]) -> Value<'c> {
    let row = e.add(e.mul(word(e, z), register(e, "ntid.y")), word(e, y));
    e.add(e.mul(row, register(e, "ntid.x")), word(e, x))
}

pub(super) fn thread_index<'c>(e: &Emitter<'_, 'c>) -> Value<'c> {
    linear(e, ["tid.x", "tid.y", "tid.z"].map(|name| register(e, name)))
}

pub(super) fn thread_count<'c>(e: &Emitter<'_, 'c>) -> Value<'c> {
    e.mul(e.mul(register(e, "ntid.x"), register(e, "ntid.y")), register(e, "ntid.z"))
}

/// `%warpid` would not do: it may change while the thread runs.
pub(super) fn warp_index<'c>(e: &Emitter<'_, 'c>) -> Value<'c> {
    e.by(LShr, thread_index(e), WARP.ilog2())
}

pub(super) fn warp_count<'c>(e: &Emitter<'_, 'c>) -> Value<'c> {
    e.by(LShr, e.add(thread_count(e), e.context().const_i32(WARP - 1)), WARP.ilog2())
}

/// The last warp of a block may be short.
pub(super) fn warp_size<'c>(e: &Emitter<'_, 'c>) -> Value<'c> {
    pick(e, Ult, e.sub(thread_count(e), e.by(Shl, warp_index(e), WARP.ilog2())), e.context().const_i32(WARP))
}

/// The mask of the lanes that this warp has.
pub(super) fn whole_warp<'c>(e: &Emitter<'_, 'c>) -> Value<'c> {
    e.lshr(e.context().const_i32(u32::MAX), e.sub(e.context().const_i32(WARP), warp_size(e)))
}
