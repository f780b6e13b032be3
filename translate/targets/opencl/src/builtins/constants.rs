//! Calls that stand for constants: specialisation constants and samplers.

use common::{Error, Result};
use llvm::{Opcode, Value};
use rustc_hash::FxHashMap;
use spirv::Op;
use spirv_builder::Operand;
use spv::grammar;

use super::Call;
use crate::{instructions::FunctionWriter, module::literal, writer::Writer};

/// By their `SpecId` and default.
#[derive(Default)]
pub struct SpecConstants<'c>(FxHashMap<(u32, Value<'c>), Operand>);

impl<'c> Writer<'_, 'c> {
    /// `__spirv_SpecConstant(id, default)`
    pub(super) fn spec_constant(&mut self, call: &Call<'c>) -> Result<Operand> {
        let key = match call.arguments[..] {
            [id, default] if call.result.width().is_some() => id.as_u32().zip(default.words()).map(|(id, bits)| {
                // C passes a `bool` in a byte.
                (id, call.result.const_words(&bits))
            }),
            _ => None,
        };
        let key =
            key.ok_or_else(|| Error::invalid("__spirv_SpecConstant takes a constant id and a constant scalar"))?;
        if let Some(constant) = self.builtins.spec_constants.0.get(&key) {
            return Ok(*constant);
        }
        let (spec_id, default) = key;
        let ty = self.ty(default.ty())?;
        let constant = match default.ty().is_bool() {
            true if default.is_zero() => self.spirv.spec_constant(Op::SpecConstantFalse, ty, &[], spec_id),
            true => self.spirv.spec_constant(Op::SpecConstantTrue, ty, &[], spec_id),
            false => self.spirv.spec_constant(Op::SpecConstant, ty, &literal(default)?, spec_id),
        };
        self.builtins.spec_constants.0.insert(key, constant);
        Ok(constant)
    }
}

impl<'c> FunctionWriter<'_, '_, 'c> {
    /// `__spirv_SpecConstantComposite(members...)`
    pub(super) fn spec_composite(&mut self, call: &Call<'c>) -> Result<Operand> {
        let fits = |(member, index): (&Value<'c>, u64)| call.result.member(index) == Some(member.ty());
        if call.arguments.len() as u64 != call.result.member_count() || !call.arguments.iter().zip(0..).all(fits) {
            return Err(Error::invalid("__spirv_SpecConstantComposite takes the members of its result"));
        }
        let (ty, mut members, mut is_constant) = (self.writer.ty(call.result)?, Vec::new(), true);
        for member in &call.arguments {
            let member_type = self.writer.ty(member.ty())?;
            let id = match member.is_constant() {
                true => self.writer.constant_as(*member, member_type)?,
                false => self.id_as(*member, member_type)?,
            };
            is_constant &=
                member.is_constant() || member.is(Opcode::Call) && self.writer.spirv.references.is_special(id);
            members.push(id);
        }
        match is_constant {
            true => self.writer.spirv.composite(ty, &members, true),
            false => Ok(self.emit(Op::CompositeConstruct, ty, &members)),
        }
    }

    /// A constant whose operands are all literals.
    pub(super) fn literal_constant(&mut self, op: Op, value: Value<'c>, call: &Call<'c>) -> Result<Operand> {
        let operands = self.builtin_operands(call, &grammar::instruction(op).operands[2..])?;
        self.writer.spirv.features.need_op(op)?;
        let name = if op == Op::ConstantSampler { "spirv.Sampler" } else { "spirv.PipeStorage" };
        let ty = self.writer.ty(value.context().target_type(name, &[], &[]))?;
        Ok(self.writer.spirv.declare_constant(op, ty, &operands))
    }
}
