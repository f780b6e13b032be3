//! Special registers, warp instructions and libdevice, for the shared expansions of builtins.

use llvm::{CallingConvention, MemoryAccess, Place, Type, Value};
use passes::{
    builtins::{Device, Site},
    operations::width,
};
use spirv::{BuiltIn, OpenclStd100Op as Std};

pub(super) struct Nvvm;

pub(super) fn register<'c>(e: &Site<'_, 'c>, name: &str) -> Value<'c> {
    e.intrinsic(&format!("llvm.nvvm.read.ptx.sreg.{name}"), &[], &[])
}

pub(super) fn libdevice<'c>(e: &Site<'_, 'c>, name: &str, result: Type<'c>, arguments: &[Value<'c>]) -> Value<'c> {
    let types: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
    let suffix = if width(types[0]) == 32 { "f" } else { "" };
    let function = e.module().declare(&format!("__nv_{name}{suffix}"), result.function(&types, false));
    function.set_calling_convention(CallingConvention::C);
    function.add_attribute(Place::Function, e.context().memory_attribute(MemoryAccess::None));
    e.call(function, arguments)
}

impl Device for Nvvm {
    fn maths<'c>(&self, e: &Site<'_, 'c>, op: Std, result: Type<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        libdevice(e, &format!("{op:?}"), result, arguments)
    }

    fn position<'c>(&self, e: &Site<'_, 'c>, variable: BuiltIn, axis: u32) -> Value<'c> {
        let name = match variable {
            BuiltIn::LocalInvocationId => "tid",
            BuiltIn::WorkgroupSize => "ntid",
            BuiltIn::WorkgroupId => "ctaid",
            _ => "nctaid",
        };
        register(e, &format!("{name}.{}", ["x", "y", "z"][axis as usize]))
    }

    fn lane<'c>(&self, e: &Site<'_, 'c>) -> Value<'c> {
        register(e, "laneid")
    }

    fn lane_mask<'c>(&self, e: &Site<'_, 'c>, variable: BuiltIn) -> Value<'c> {
        let relation = match variable {
            BuiltIn::SubgroupEqMask => "eq",
            BuiltIn::SubgroupGeMask => "ge",
            BuiltIn::SubgroupGtMask => "gt",
            BuiltIn::SubgroupLeMask => "le",
            _ => "lt",
        };
        register(e, &format!("lanemask.{relation}"))
    }

    fn active<'c>(&self, e: &Site<'_, 'c>) -> Value<'c> {
        e.intrinsic("llvm.nvvm.activemask", &[], &[])
    }

    fn ballot<'c>(&self, e: &Site<'_, 'c>, members: Value<'c>, truth: Value<'c>) -> Value<'c> {
        e.intrinsic("llvm.nvvm.vote.ballot.sync", &[], &[members, truth])
    }

    fn shuffle<'c>(&self, e: &Site<'_, 'c>, members: Value<'c>, value: Value<'c>, source: Value<'c>) -> Value<'c> {
        e.intrinsic("llvm.nvvm.shfl.sync.idx.i32", &[], &[members, value, source, e.context().const_i32(31)])
    }

    fn synchronise_warp<'c>(&self, e: &Site<'_, 'c>, members: Value<'c>) -> Value<'c> {
        e.intrinsic("llvm.nvvm.bar.warp.sync", &[], &[members])
    }

    fn synchronise_block<'c>(&self, e: &Site<'_, 'c>) -> Value<'c> {
        e.intrinsic("llvm.nvvm.barrier.cta.sync.aligned.all", &[], &[e.context().const_i32(0)])
    }
}
