//! Atomic operations and fences.

use common::Result;
use llvm::{Ordering, Type, Value};
use spirv::{Capability, MemorySemantics, Op, Scope};
use spirv_builder::{Features, Id, Operand};

use super::FunctionWriter;
use crate::writer::not_legal;

/// The names that front ends give to scopes. Any other is taken for the widest, which is always right.
///
/// OpenCL allows `Invocation` only in a fence on images. The work-group is the narrowest scope that every device has.
const SCOPES: &[(&str, Scope)] = &[
    ("singlethread", Scope::Workgroup),
    ("work_item", Scope::Workgroup),
    ("subgroup", Scope::Subgroup),
    ("sub_group", Scope::Subgroup),
    ("wavefront", Scope::Subgroup),
    ("workgroup", Scope::Workgroup),
    ("block", Scope::Workgroup),
    ("cluster", Scope::Device),
    ("device", Scope::Device),
    ("agent", Scope::Device),
];

/// Declares what an atomic instruction needs for a value of this type.
pub fn need_atomic(features: &mut Features, op: Op, ty: Type) -> Result<()> {
    use Capability::*;
    let capability = match (op, ty.scalar().width()) {
        (Op::AtomicFAddEXT, Some(16)) => {
            // The instruction itself is the older extension's.
            features.imply_extension("SPV_EXT_shader_atomic_float_add");
            AtomicFloat16AddEXT
        }
        (Op::AtomicFAddEXT, Some(32)) => AtomicFloat32AddEXT,
        (Op::AtomicFAddEXT, _) => AtomicFloat64AddEXT,
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, Some(16)) => AtomicFloat16MinMaxEXT,
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, Some(32)) => AtomicFloat32MinMaxEXT,
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, _) => AtomicFloat64MinMaxEXT,
        (_, Some(64)) if ty.is_int() => Int64Atomics,
        (_, Some(_)) => return Ok(()),
        (_, None) => return Err(not_legal(format_args!("an atomic {ty}"))),
    };
    features.need(capability, format_args!("Op{op:?} on {ty}"))
}

impl<'c> FunctionWriter<'_, '_, 'c> {
    fn scope(&mut self, instruction: Value<'c>) -> Result<Id> {
        let name = instruction.sync_scope();
        self.writer.constant_u32(SCOPES.iter().find(|row| row.0 == name).map_or(Scope::CrossDevice, |row| row.1) as u32)
    }

    /// LLVM's orderings cover all memory, and SPIR-V's only the kinds that are named.
    fn semantics(&mut self, ordering: Ordering) -> Result<Id> {
        let memory = MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::CROSS_WORKGROUP_MEMORY;
        self.writer.constant_u32(mapping::ORDERINGS.spirv(ordering).map_or(0, |order| (order | memory).bits()))
    }

    pub(super) fn atomic_load(&mut self, load: Value<'c>, address: Id, ty: Id) -> Result<Operand> {
        need_atomic(&mut self.writer.spirv.features, Op::AtomicLoad, load.ty())?;
        let operands = [address, self.scope(load)?, self.semantics(load.ordering())?];
        Ok(self.emit(Op::AtomicLoad, ty, &operands))
    }

    pub(super) fn atomic_store(&mut self, store: Value<'c>, address: Id, value: Id) -> Result<()> {
        need_atomic(&mut self.writer.spirv.features, Op::AtomicStore, store.operand(0).ty())?;
        let operands = [address, self.scope(store)?, self.semantics(store.ordering())?, value];
        self.code.push(Op::AtomicStore, &operands);
        Ok(())
    }

    pub(super) fn read_modify_write(&mut self, instruction: Value<'c>) -> Result<Operand> {
        let op = mapping::ATOMICS.spirv(instruction.rmw_op()).ok_or_else(|| not_legal("this atomic operation"))?;
        need_atomic(&mut self.writer.spirv.features, op, instruction.ty())?;
        let value = self.operand(instruction.operand(1))?;
        let (address, _) = self.address(instruction.operand(0), instruction.ty(), value.ty)?;
        let operands = [address, self.scope(instruction)?, self.semantics(instruction.ordering())?, value.id];
        Ok(self.emit(op, value.ty, &operands))
    }

    pub(super) fn compare_exchange(&mut self, instruction: Value<'c>) -> Result<Option<Operand>> {
        let content = instruction.operand(1).ty();
        need_atomic(&mut self.writer.spirv.features, Op::AtomicCompareExchange, content)?;
        let (expected, new) = (self.operand(instruction.operand(1))?, self.id(instruction.operand(2))?);
        let (address, _) = self.address(instruction.operand(0), content, expected.ty)?;
        // SPIR-V does not let failure be ordered more strongly than success.
        let failure = instruction.failure_ordering();
        let success = match (instruction.ordering(), failure) {
            (_, Ordering::SeqCst) | (Ordering::Monotonic, _) => failure,
            (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
            (success, _) => success,
        };
        let scope = self.scope(instruction)?;
        let operands = [address, scope, self.semantics(success)?, self.semantics(failure)?, new, expected.id];
        let old = self.emit(Op::AtomicCompareExchange, expected.ty, &operands);
        let flag = self.writer.ty(content.context().bool())?;
        let is_equal = self.emit(Op::IEqual, flag, &[old.id, expected.id]);
        self.pair(instruction, [old, is_equal])
    }

    pub(super) fn fence(&mut self, fence: Value<'c>) -> Result<()> {
        let operands = [self.scope(fence)?, self.semantics(fence.ordering())?];
        self.code.push(Op::MemoryBarrier, &operands);
        Ok(())
    }
}
