//! Calls that stand for constants: specialisation constants and samplers.

use common::{Error, Result};
use llvm::{Opcode, Value};
use spirv::{Decoration, Op};
use spv::grammar;

use super::Call;
use crate::writer::{Operand, Writer};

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
        if let Some(constant) = self.builtins.spec_constants.get(&key) {
            return Ok(*constant);
        }
        let (op, ty, words) = self.number(key.1, [Op::SpecConstant, Op::SpecConstantFalse, Op::SpecConstantTrue])?;
        let constant = self.fresh_value(ty);
        self.out.globals.push_parts(op, &[ty, constant.id], &words);
        self.decorate(constant.id, Decoration::SpecId, &[key.0]);
        self.references.mark_special(constant.id);
        self.builtins.spec_constants.insert(key, constant);
        Ok(constant)
    }

    /// `__spirv_SpecConstantComposite(members...)`
    pub(super) fn spec_composite(&mut self, call: &Call<'c>) -> Result<Operand> {
        let fits = |(member, index): (&Value<'c>, u64)| call.result.member(index) == Some(member.ty());
        if call.arguments.len() as u64 != call.result.member_count() || !call.arguments.iter().zip(0..).all(fits) {
            return Err(Error::invalid("__spirv_SpecConstantComposite takes the members of its result"));
        }
        let (ty, mut members, mut is_constant) = (self.ty(call.result)?, Vec::new(), true);
        for member in &call.arguments {
            let member_type = self.ty(member.ty())?;
            let id = match member.is_constant() {
                true => self.constant_as(*member, member_type)?,
                false => self.id_as(*member, member_type)?,
            };
            is_constant &= member.is_constant() || member.is(Opcode::Call) && self.references.is_special(id);
            members.push(id);
        }
        match is_constant {
            true => self.declare_composite(ty, &members, true),
            false => Ok(self.emit(Op::CompositeConstruct, ty, &members)),
        }
    }

    /// A constant whose operands are all literals.
    pub(super) fn literal_constant(&mut self, op: Op, value: Value<'c>, call: &Call<'c>) -> Result<Operand> {
        let operands = self.builtin_operands(call, &grammar::instruction(op).operands[2..])?;
        self.features.need_op(op)?;
        let name = if op == Op::ConstantSampler { "spirv.Sampler" } else { "spirv.PipeStorage" };
        let ty = self.ty(value.context().target_type(name, &[], &[]))?;
        Ok(self.declare_constant(op, ty, &operands))
    }
}
