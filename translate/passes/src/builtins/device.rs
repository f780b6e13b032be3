//! What the expansions need of a target.

use std::ops::Deref;

use intrinsics::friendly::Modifiers;
use llvm::{AddressSpace, Builder, Opcode, Type, Value};
use spirv::{BuiltIn, MemorySemantics, Op, OpenclStd100Op as Std, Scope};

use super::work_items::{WARP, linear};
use crate::{operations::Emitter, threads::WarpOperation};

/// The operations that plain code cannot supply. Positions, lanes, masks and shuffled values are all `i32`.
///
/// The defaults are the common dialect's: `__spirv_*` calls, and the operations of [`crate::threads`].
pub trait Device {
    /// A function of the maths library, on `float` or `double`.
    fn maths<'c>(&self, e: &Site<'_, 'c>, op: Std, result: Type<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        e.builtin(op, Modifiers::default(), result, arguments)
    }

    /// One axis of `LocalInvocationId`, `WorkgroupSize`, `WorkgroupId` or `NumWorkgroups`.
    fn position<'c>(&self, e: &Site<'_, 'c>, variable: BuiltIn, axis: u32) -> Value<'c> {
        let (context, width) = (e.context(), e.layout().pointer_width(AddressSpace::DEFAULT));
        let size = e.builtin(variable, Modifiers::default(), context.int(width), &[context.const_i32(axis)]);
        e.resize(size, context.int(32), false)
    }

    /// The thread's place in its block, counted with x fastest.
    fn thread_index<'c>(&self, e: &Site<'_, 'c>) -> Value<'c> {
        linear(e, [0, 1, 2].map(|axis| self.position(e, BuiltIn::LocalInvocationId, axis)))
    }

    fn lane<'c>(&self, e: &Site<'_, 'c>) -> Value<'c> {
        e.by(Opcode::And, self.thread_index(e), WARP - 1)
    }

    fn lane_mask<'c>(&self, e: &Site<'_, 'c>, variable: BuiltIn) -> Value<'c> {
        lane_mask(e, variable, self.lane(e))
    }

    fn active<'c>(&self, e: &Site<'_, 'c>) -> Value<'c> {
        WarpOperation::Active.call(e.module(), e, &[])
    }

    fn ballot<'c>(&self, e: &Site<'_, 'c>, members: Value<'c>, truth: Value<'c>) -> Value<'c> {
        WarpOperation::Ballot.call(e.module(), e, &[members, truth])
    }

    /// The value that the lane `source`, modulo 32, has.
    fn shuffle<'c>(&self, e: &Site<'_, 'c>, members: Value<'c>, value: Value<'c>, source: Value<'c>) -> Value<'c> {
        WarpOperation::Shuffle.call(e.module(), e, &[members, value, e.by(Opcode::And, source, WARP - 1)])
    }

    fn synchronise_warp<'c>(&self, e: &Site<'_, 'c>, members: Value<'c>) -> Value<'c> {
        WarpOperation::Synchronise.call(e.module(), e, &[members])
    }

    /// A barrier that orders shared and global memory within the block.
    fn synchronise_block<'c>(&self, e: &Site<'_, 'c>) -> Value<'c> {
        e.barrier(Scope::Workgroup)
    }
}

/// One of the variables such as `SubgroupLtMask`. As in CUDA, it has bits for the lanes that a short warp lacks.
pub fn lane_mask<'c>(builder: &Builder<'c>, variable: BuiltIn, lane: Value<'c>) -> Value<'c> {
    let from_lane = |bits: u32| builder.shl(builder.context().const_i32(bits), lane);
    match variable {
        BuiltIn::SubgroupEqMask => from_lane(1),
        BuiltIn::SubgroupGeMask => from_lane(!0),
        BuiltIn::SubgroupGtMask => from_lane(!1),
        BuiltIn::SubgroupLtMask => builder.not(from_lane(!0)),
        _ => builder.not(from_lane(!1)),
    }
}

/// An emitter that also knows the device.
#[derive(Clone, Copy)]
pub struct Site<'m, 'c> {
    emitter: &'m Emitter<'m, 'c>,
    pub device: &'m dyn Device,
}

impl<'m, 'c> Deref for Site<'m, 'c> {
    type Target = Emitter<'m, 'c>;

    fn deref(&self) -> &Emitter<'m, 'c> {
        self.emitter
    }
}

impl<'m, 'c> Site<'m, 'c> {
    pub fn new(emitter: &'m Emitter<'m, 'c>, device: &'m dyn Device) -> Self {
        Self { emitter, device }
    }

    /// [`Emitter::helper`], for a body that needs the device.
    pub fn helper(
        &self,
        name: &str,
        result: Type<'c>,
        arguments: &[Value<'c>],
        body: impl FnOnce(&Site<'_, 'c>, &[Value<'c>]) -> Option<Value<'c>>,
    ) -> Value<'c> {
        self.emitter.helper(name, result, arguments, |inside, a| body(&Site::new(inside, self.device), a))
    }

    /// A call of `__spirv_ControlBarrier` that orders shared and global memory within its scope.
    pub fn barrier(&self, scope: Scope) -> Value<'c> {
        use MemorySemantics as Semantics;
        let all = Semantics::SEQUENTIALLY_CONSISTENT | Semantics::WORKGROUP_MEMORY | Semantics::CROSS_WORKGROUP_MEMORY;
        let operands = [scope as u32, scope as u32, all.bits()].map(|word| self.context().const_i32(word));
        self.effect(Op::ControlBarrier, self.context().void(), &operands)
    }
}
