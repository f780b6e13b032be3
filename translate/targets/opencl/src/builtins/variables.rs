//! Builtin variables. The legaliser has made each read a call, with an index if it takes one lane of a vector.

use common::{Error, Result};
use llvm::Type;
use rustc_hash::FxHashMap;
use spirv::{BuiltIn, Decoration, MemoryAccess, Op, StorageClass};
use spirv_builder::{Id, Operand, Variable};
use spv::grammar::OperandKind;

use super::Call;
use crate::{instructions::FunctionWriter, writer::Writer};

/// By what each is and the type that it is read at.
#[derive(Default)]
pub struct Variables<'c>(FxHashMap<(BuiltIn, Type<'c>), Id>);

impl<'c> Writer<'_, 'c> {
    pub fn builtin_variable(&mut self, builtin: BuiltIn, ty: Type<'c>) -> Result<Id> {
        if let Some(id) = self.builtins.variables.0.get(&(builtin, ty)) {
            return Ok(*id);
        }
        self.spirv.features.need_enumerant(OperandKind::BuiltIn, builtin as u32)?;
        let content = self.ty(ty)?;
        let variable = Variable { content, initializer: None, is_untyped: self.enabled.untyped_pointers };
        let variable = self.spirv.global_variable(StorageClass::Input, variable)?;
        self.spirv.name(variable.id, format!("__spirv_BuiltIn{builtin:?}").as_bytes());
        self.spirv.decorate(variable.id, Decoration::BuiltIn, &[builtin as u32]);
        self.spirv.decorate(variable.id, Decoration::Constant, &[]);
        self.builtins.variables.0.insert((builtin, ty), variable.id);
        Ok(variable.id)
    }
}

impl<'c> FunctionWriter<'_, '_, 'c> {
    pub(super) fn read_builtin_variable(&mut self, builtin: BuiltIn, call: &Call<'c>) -> Result<Operand> {
        let is_mask = (BuiltIn::SubgroupEqMask as u32..=BuiltIn::SubgroupLtMask as u32).contains(&(builtin as u32));
        let whole = match call.arguments[..] {
            [] if call.result.scalar().is_int() => call.result,
            [index] if call.result.is_int() && index.ty().is_int() => call.result.vector(if is_mask { 4 } else { 3 }),
            _ => return Err(Error::invalid("a builtin variable holds integers, and takes at most an index")),
        };
        let (variable, ty) = (self.writer.builtin_variable(builtin, whole)?, self.writer.ty(whole)?);
        self.writer.spirv.references.note(variable);
        let value =
            self.emit(Op::Load, ty, &[variable, MemoryAccess::ALIGNED.bits(), self.writer.layout.alignment(whole)]);
        let Some(&index) = call.arguments.first() else { return Ok(value) };
        let lane_type = self.writer.ty(call.result)?;
        Ok(match index.as_u64() {
            Some(lane) if lane < whole.member_count() => {
                self.emit(Op::CompositeExtract, lane_type, &[value.id, lane as u32])
            }
            _ => {
                let index = self.id(index)?;
                self.emit(Op::VectorExtractDynamic, lane_type, &[value.id, index])
            }
        })
    }
}
