//! Builtin variables. The legaliser has made each read a call, with an index if it takes one lane of a vector.

use common::{Error, Result};
use llvm::Type;
use spirv::{BuiltIn, Decoration, MemoryAccess, Op, StorageClass};
use spv::grammar::OperandKind;

use super::Call;
use crate::{
    output::Id,
    writer::{Operand, Writer},
};

impl<'c> Writer<'_, 'c> {
    pub(super) fn read_builtin_variable(&mut self, builtin: BuiltIn, call: &Call<'c>) -> Result<Operand> {
        let is_mask = (BuiltIn::SubgroupEqMask as u32..=BuiltIn::SubgroupLtMask as u32).contains(&(builtin as u32));
        let whole = match call.arguments[..] {
            [] if call.result.scalar().is_int() => call.result,
            [index] if call.result.is_int() && index.ty().is_int() => call.result.vector(if is_mask { 4 } else { 3 }),
            _ => return Err(Error::invalid("a builtin variable holds integers, and takes at most an index")),
        };
        let (variable, ty) = (self.builtin_variable(builtin, whole)?, self.ty(whole)?);
        self.references.note(variable);
        let value = self.emit(Op::Load, ty, &[variable, MemoryAccess::ALIGNED.bits(), self.layout.alignment(whole)]);
        let Some(&index) = call.arguments.first() else { return Ok(value) };
        let lane_type = self.ty(call.result)?;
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

    pub fn builtin_variable(&mut self, builtin: BuiltIn, ty: Type<'c>) -> Result<Id> {
        if let Some(id) = self.builtins.variables.get(&(builtin, ty)) {
            return Ok(*id);
        }
        self.features.need_enumerant(OperandKind::BuiltIn, builtin as u32)?;
        let content = self.ty(ty)?;
        let (op, variable, operands) = self.variable_parts(StorageClass::Input, content, None)?;
        self.out.globals.push_parts(op, &[variable.ty, variable.id], &operands);
        self.name(variable.id, format!("__spirv_BuiltIn{builtin:?}").as_bytes());
        self.decorate(variable.id, Decoration::BuiltIn, &[builtin as u32]);
        self.decorate(variable.id, Decoration::Constant, &[]);
        self.functions.variables.insert(variable.id, StorageClass::Input);
        self.references.mark_special(variable.id);
        self.builtins.variables.insert((builtin, ty), variable.id);
        Ok(variable.id)
    }
}
