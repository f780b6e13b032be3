//! Casts.

use common::{Error, Result};
use llvm::{Opcode, Spir, Type, Value};
use smallvec::SmallVec;
use spirv::{Op, StorageClass};
use spirv_builder::{Id, Operand};

use super::FunctionWriter;
use crate::writer::{Writer, not_legal};

impl<'c> FunctionWriter<'_, '_, 'c> {
    pub(super) fn cast(&mut self, instruction: Value<'c>, opcode: Opcode) -> Result<Operand> {
        let (source, to) = (instruction.operand(0), instruction.ty());
        match (opcode, source.ty().scalar().is_bool(), to.scalar().is_bool()) {
            _ if source.ty() == to => self.operand(source),
            (Opcode::AddrSpaceCast, ..) if to.is_vector() => self.cast_lanes(instruction),
            (Opcode::AddrSpaceCast, ..) => {
                let mut operand = self.operand(source)?;
                for (op, ty) in self.writer.address_space_steps(operand.ty, to)? {
                    operand = self.emit(op, ty, &[operand.id]);
                }
                Ok(operand)
            }
            (Opcode::IntToPtr, false, _) => {
                let (ty, address) = (self.writer.chosen_type(instruction)?, self.id(source)?);
                Ok(self.emit(Op::ConvertUToPtr, ty, &[address]))
            }
            (Opcode::ZExt, true, _) => self.widen_bool(source, to.const_int(1)),
            (Opcode::SExt, true, _) => self.widen_bool(source, to.all_ones()),
            (Opcode::UIToFP, true, _) => self.widen_bool(source, to.const_float(1.0)),
            (Opcode::SIToFP, true, _) => self.widen_bool(source, to.const_float(-1.0)),
            (Opcode::Trunc, _, true) => {
                let (value, one) = (self.operand(source)?, self.id(source.ty().const_int(1))?);
                let bit = self.emit(Op::BitwiseAnd, value.ty, &[value.id, one]);
                self.is_not_zero(bit.id, source.ty())
            }
            (_, false, false) => {
                self.operation(mapping::CASTS.spirv(opcode).ok_or_else(|| not_legal("this cast"))?, instruction)
            }
            _ => Err(not_legal("this cast of i1")),
        }
    }

    fn widen_bool(&mut self, flag: Value<'c>, set: Value<'c>) -> Result<Operand> {
        let flag = self.id(flag)?;
        self.set_or_zero(flag, set)
    }

    /// The constant `set` where `flag` is true, and zero elsewhere.
    pub fn set_or_zero(&mut self, flag: Id, set: Value<'c>) -> Result<Operand> {
        let (yes, no) = (self.operand(set)?, self.id(set.ty().zero())?);
        Ok(self.emit(Op::Select, yes.ty, &[flag, yes.id, no]))
    }

    pub fn is_not_zero(&mut self, value: Id, ty: Type<'c>) -> Result<Operand> {
        let (flag, zero) = (self.writer.ty(ty.with_scalar(ty.context().bool()))?, self.id(ty.zero())?);
        Ok(self.emit(Op::INotEqual, flag, &[value, zero]))
    }
}

impl<'c> Writer<'_, 'c> {
    /// The casts, with their result types, that take a pointer of the SPIR-V type `from` to another address space.
    pub fn address_space_steps(&mut self, from: Id, to: Type<'c>) -> Result<SmallVec<[(Op, Id); 3]>> {
        use StorageClass::{CrossWorkgroup, DeviceOnlyALTERA, Function, Generic, HostOnlyALTERA, Workgroup};
        let (Some(pointer), Some(address_space)) = (self.spirv.pointer(from), to.address_space()) else {
            // An opaque object has no address space, whatever the pointer that stands for it.
            return if to.is_pointer() { Ok(SmallVec::new()) } else { Err(not_legal("this cast of a vector")) };
        };
        let (mut class, goal, mut steps) = (pointer.class, self.storage_class(address_space)?, SmallVec::new());
        while class != goal {
            let (op, next) = match (class, goal) {
                (DeviceOnlyALTERA | HostOnlyALTERA, _) => (Op::PtrCastToCrossWorkgroupALTERA, CrossWorkgroup),
                (CrossWorkgroup, DeviceOnlyALTERA | HostOnlyALTERA) => (Op::CrossWorkgroupCastToPtrALTERA, goal),
                (Generic, DeviceOnlyALTERA | HostOnlyALTERA) => (Op::GenericCastToPtr, CrossWorkgroup),
                (Generic, Function | Workgroup | CrossWorkgroup) => (Op::GenericCastToPtr, goal),
                (Function | Workgroup | CrossWorkgroup, _) => {
                    (Op::PtrCastToGeneric, self.storage_class(Spir::GENERIC)?)
                }
                _ => {
                    let cause = format!("SPIR-V has no cast from the {:?} storage class to {goal:?}", pointer.class);
                    return Err(Error::unsupported(cause).with_help("keep the object in the global address space"));
                }
            };
            class = next;
            steps.push((
                op,
                match pointer.pointee {
                    Some(pointee) => self.spirv.typed_pointer(class, pointee),
                    None => self.pointer_type(class, from),
                },
            ));
        }
        Ok(steps)
    }
}
