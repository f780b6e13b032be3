//! Types and constants.

use common::{DeviceFeature, Result};
use llvm::{Opcode, Type, TypeKind, Value, ValueKind};
use rustc_hash::FxHashMap;
use spirv::{Capability, Op};
use spirv_builder::{Id, Operand};

use super::{Writer, not_legal};

#[derive(Default)]
pub(super) struct Types<'c> {
    types: FxHashMap<Type<'c>, Id>,
    constants: FxHashMap<Value<'c>, Id>,
    /// For each element, the block through which a matrix in global memory is reached.
    pub matrix_blocks: FxHashMap<Id, Id>,
    /// The widths of the floating-point types that are declared.
    pub float_widths: Vec<u32>,
}

impl<'c> Writer<'_, 'c> {
    pub fn ty(&mut self, ty: Type<'c>) -> Result<Id> {
        if let Some(id) = self.types.types.get(&ty) {
            return Ok(*id);
        }
        let id = match (ty.kind(), ty.width()) {
            (TypeKind::Void, _) => self.spirv.declare_type(Op::TypeVoid, &[]),
            (TypeKind::Integer, Some(1)) => self.spirv.declare_type(Op::TypeBool, &[]),
            (TypeKind::Integer, Some(width @ (8 | 16 | 32 | 64))) => self.spirv.int_type(width, ty)?,
            (TypeKind::Pointer, _) => self.spirv.int_type(64, ty)?,
            // Such a device can still move one about.
            (TypeKind::Double, _) if !self.has(DeviceFeature::Float64) => self.spirv.int_type(64, ty)?,
            (TypeKind::Half | TypeKind::Float | TypeKind::Double, Some(width)) => {
                if width == 16 {
                    self.spirv.features.assume(Capability::Float16);
                }
                self.types.float_widths.push(width);
                self.spirv.float_type(width, ty)?
            }
            (TypeKind::Vector, _) if matches!(ty.lanes(), Some(2..=4)) => {
                let element = self.ty(ty.scalar())?;
                self.spirv.vector_type(element, ty.member_count() as u32)?
            }
            (TypeKind::Array, _) => {
                let length = u32::try_from(ty.member_count()).map_err(|_| not_legal(ty))?;
                let (element, length) = (self.ty(ty.element().unwrap_or(ty))?, self.word(length.max(1)));
                self.spirv.array_type(element, length)?
            }
            (TypeKind::Struct, _) => {
                let mut fields = ty.fields().map(|field| self.ty(field)).collect::<Result<Vec<_>>>()?;
                // Mesa fails on a struct with no members.
                fields.extend(fields.is_empty().then(|| self.word_type()));
                self.spirv.struct_type(&fields)?
            }
            (TypeKind::TargetExt, _) => self.matrix_type(ty)?,
            _ => return Err(not_legal(format_args!("the type {ty}"))),
        };
        self.types.types.insert(ty, id);
        Ok(id)
    }

    pub fn word_type(&mut self) -> Id {
        self.spirv.declare_type(Op::TypeInt, &[32, 0])
    }

    /// A constant of 32 bits.
    pub fn word(&mut self, value: u32) -> Id {
        let ty = self.word_type();
        self.spirv.number(ty, &[value]).id
    }

    pub fn constant(&mut self, constant: Value<'c>) -> Result<Id> {
        if let Some(id) = self.types.constants.get(&constant) {
            return Ok(*id);
        }
        let (source, ty) = (constant.ty(), self.ty(constant.ty())?);
        let Operand { id, .. } = match constant.kind() {
            ValueKind::Undef | ValueKind::Poison => self.spirv.declare_constant(Op::Undef, ty, &[]),
            ValueKind::Int if source.is_bool() => self.spirv.declare_constant(
                if constant.is_zero() { Op::ConstantFalse } else { Op::ConstantTrue },
                ty,
                &[],
            ),
            ValueKind::Int | ValueKind::Float => self.spirv.number(ty, &literal(constant)),
            ValueKind::Null => self.spirv.number(ty, &[0, 0]),
            ValueKind::Zero => self.spirv.declare_constant(Op::ConstantNull, ty, &[]),
            ValueKind::Array | ValueKind::Struct | ValueKind::Vector | ValueKind::DataArray | ValueKind::DataVector => {
                let member = |index| self.constant(constant.member(index).ok_or_else(|| not_legal("this constant"))?);
                let members = (0..source.member_count()).map(member).collect::<Result<Vec<_>>>()?;
                self.spirv.composite(ty, &members, false)?
            }
            // A function's address, or what folding has made of one.
            _ if constant.is(Opcode::IntToPtr) && constant.operand(0).as_u64().is_some() => {
                let address = constant.operand(0).as_u64().unwrap_or_default();
                self.spirv.number(ty, &[address as u32, (address >> 32) as u32])
            }
            _ => return Err(not_legal(format_args!("the constant {constant}"))),
        };
        self.types.constants.insert(constant, id);
        Ok(id)
    }
}

/// The words of a number of at most 64 bits, lowest first.
pub(super) fn literal(number: Value<'_>) -> Vec<u32> {
    let bits = number.words().map_or(0, |words| words[0]);
    if number.ty().width() > Some(32) { vec![bits as u32, (bits >> 32) as u32] } else { vec![bits as u32] }
}
