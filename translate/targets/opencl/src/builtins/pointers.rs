//! The types that builtins want of their pointers.

use analysis::Shape;
use common::Result;
use intrinsics::friendly::Instruction::{self, Core};
use llvm::{Type, Value};
use spirv::{Op, OpenclStd100Op as Std};
use spirv_builder::Id;

use super::{Call, requirements::is_atomic};
use crate::{instructions::FunctionWriter, writer::not_legal};

/// The pointee that the instruction demands of the operand at `index`, if its other operands decide it.
fn demanded_pointee<'c>(call: &Call<'c>, index: usize) -> Option<Type<'c>> {
    use Std::*;
    let context = call.result.context();
    let argument = |index: usize| call.arguments.get(index).map(|argument| argument.ty());
    match (call.instruction, index) {
        (Instruction::Std(vloadn), _) => Some(call.result.scalar()),
        (Instruction::Std(vstoren), _) => Some(argument(0)?.scalar()),
        (Instruction::Std(vload_half | vload_halfn | vloada_halfn | vstore_half | vstore_half_r), _)
        | (Instruction::Std(vstore_halfn | vstore_halfn_r | vstorea_halfn | vstorea_halfn_r), _) => context.float(16),
        (Instruction::Std(fract | modf | sincos), _) => Some(call.result),
        (Instruction::Std(frexp | remquo | lgamma_r), _) => Some(call.result.with_scalar(context.int(32))),
        (Instruction::Std(printf), 0) => Some(context.int(8)),
        (Core(Op::AtomicFlagClear | Op::AtomicFlagTestAndSet), _) => Some(context.int(32)),
        (Core(Op::Load), 0) => Some(call.result).filter(|ty| !ty.is_pointer()),
        (Core(Op::Store), 0) => argument(1).filter(|ty| !ty.is_pointer()),
        (Core(Op::AtomicStore), 0) => argument(3),
        (Core(op), 0) if is_atomic(op) => Some(call.result),
        (Core(Op::SubgroupBlockReadINTEL), 0) => Some(call.result.scalar()),
        (Core(Op::SubgroupBlockWriteINTEL), 0) => Some(argument(1)?.scalar()),
        (Core(Op::GroupWaitEvents), 2) => Some(context.target_type("spirv.Event", &[], &[])),
        (Core(Op::EnqueueMarker), 2 | 3) | (Core(Op::EnqueueKernel), 4 | 5) => {
            Some(context.target_type("spirv.DeviceEvent", &[], &[]))
        }
        _ => None,
    }
    .filter(|pointee| pointee.is_sized())
}

/// The earlier operand whose pointee the operand at `index` must share.
fn partner(instruction: Instruction, index: usize) -> Option<usize> {
    match (instruction, index) {
        (Core(Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff | Op::CopyMemory), 1) => Some(0),
        (Core(Op::GroupAsyncCopy), 2) => Some(1),
        _ => None,
    }
}

impl<'c> FunctionWriter<'_, '_, 'c> {
    pub(super) fn builtin_argument(&mut self, call: &Call<'c>, index: usize) -> Result<Id> {
        let argument = call.arguments[index];
        if let Some(function) = argument.as_function() {
            let id = self.writer.signature(function)?.id;
            self.writer.spirv.references.note(id);
            return Ok(id);
        }
        if !argument.ty().is_pointer() {
            return self.id(argument);
        }
        if call.instruction == Core(Op::CreatePipeFromPipeStorage) {
            return self.load_pipe_storage(argument);
        }
        if let Some(number) = call.by_value(index) {
            let ty = self.writer.ty(number)?;
            let address = self.pointer_to(argument, ty)?;
            return Ok(self.emit(Op::Load, ty, &[address]).id);
        }
        let takes_untyped = |op| match op {
            Op::AtomicFlagClear | Op::AtomicFlagTestAndSet => false,
            _ => is_atomic(op) || matches!(op, Op::UntypedPrefetchKHR | Op::UntypedGroupAsyncCopyKHR),
        };
        match self.wanted_pointee(call, partner(call.instruction, index).unwrap_or(index))? {
            Some(pointee) if matches!(call.instruction, Core(op) if takes_untyped(op)) => {
                self.pointer_to(argument, pointee)
            }
            Some(pointee) => {
                let class = self.writer.storage_class(argument.ty().address_space().unwrap_or_default())?;
                let ty = self.writer.spirv.typed_pointer(class, pointee);
                self.id_as(argument, ty)
            }
            None => self.id(argument),
        }
    }

    /// What the callee's mangled name says of an argument.
    pub(super) fn declared_shape(&self, call: &Call<'c>, index: usize) -> Option<Shape<'c>> {
        Some(self.writer.pointees.shape(call.callee.parameter(index + call.hidden)?))
    }

    fn wanted_pointee(&mut self, call: &Call<'c>, index: usize) -> Result<Option<Id>> {
        if let Some(pointee) = demanded_pointee(call, index) {
            return self.writer.ty(pointee).map(Some);
        }
        if let Some(Shape::Pointer { pointee, .. }) = self.declared_shape(call, index) {
            return self.writer.shape_type(&pointee).map(Some);
        }
        let own = self.operand(call.arguments[index])?.ty;
        Ok(self.writer.spirv.pointer(own).and_then(|pointer| pointer.pointee))
    }

    pub fn pointer_to(&mut self, pointer: Value<'c>, pointee: Id) -> Result<Id> {
        let address_space = pointer.ty().address_space().ok_or_else(|| not_legal("an address that is no pointer"))?;
        let class = self.writer.storage_class(address_space)?;
        let ty = self.writer.pointer_type(class, pointee);
        self.id_as(pointer, ty)
    }

    pub(super) fn builtin_result_type(&mut self, op: Op, value: Value<'c>, call: &Call<'c>) -> Result<Id> {
        let Some(address_space) = call.result.address_space() else { return self.writer.ty(call.result) };
        let is_cast = matches!(op, Op::GenericCastToPtrExplicit | Op::GenericCastToPtr | Op::PtrCastToGeneric);
        match if is_cast { self.wanted_pointee(call, 0)? } else { None } {
            Some(pointee) => {
                let class = self.writer.storage_class(address_space)?;
                Ok(self.writer.spirv.typed_pointer(class, pointee))
            }
            None => self.writer.chosen_type(value),
        }
    }
}
