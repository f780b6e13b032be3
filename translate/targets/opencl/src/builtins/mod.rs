//! Calls of `__spirv_*` functions. Each names an instruction, and its arguments are that instruction's operands.

mod constants;
mod operands;
mod pointers;
mod prefetch;
mod requirements;
mod variables;

use std::rc::Rc;

use common::{Result, Version};
use intrinsics::{
    friendly::{Instruction, Name},
    mangle::base_name,
};
use llvm::{Function, Place, Type, Value};
use rustc_hash::FxHashMap;
use spirv::{Decoration, MemoryAccess, Op, OpenclStd100Op as Std};
use spirv_builder::{Operand, Words};
use spv::grammar::{self, OperandKind};

use crate::{instructions::FunctionWriter, writer::not_legal};

#[derive(Default)]
pub struct Builtins<'c> {
    names: FxHashMap<Function<'c>, Option<Rc<Name>>>,
    variables: variables::Variables<'c>,
    spec_constants: constants::SpecConstants<'c>,
}

impl<'c> Builtins<'c> {
    /// The instruction that a function stands for.
    pub fn name(&mut self, function: Function<'c>) -> Option<Rc<Name>> {
        let parse = || Name::parse(base_name(&function.name())).map(Rc::new);
        function.is_declaration().then(|| self.names.entry(function).or_insert_with(parse).clone())?
    }
}

/// A call, without the `sret` pointer that may receive its result.
struct Call<'c> {
    callee: Function<'c>,
    instruction: Instruction,
    arguments: Vec<Value<'c>>,
    /// The number of parameters before the first of `arguments`.
    hidden: usize,
    result: Type<'c>,
}

impl<'c> Call<'c> {
    /// The number that the argument at `index` passes `byval`, wrapped in a class.
    fn by_value(&self, index: usize) -> Option<Type<'c>> {
        wrapped_number(self.callee.attribute(Place::Parameter(index + self.hidden), "byval")?.ty()?)
    }
}

/// C++ libraries wrap `half` in a class, which is passed and returned in memory.
fn wrapped_number(mut ty: Type<'_>) -> Option<Type<'_>> {
    while ty.is_struct() && ty.member_count() == 1 {
        ty = ty.member(0)?;
    }
    ty.scalar().width().map(|_| ty)
}

impl<'c> FunctionWriter<'_, '_, 'c> {
    pub fn builtin_call(&mut self, value: Value<'c>, callee: Function<'c>, name: &Name) -> Result<Option<Operand>> {
        let sret = [value, *callee].iter().find_map(|holder| holder.attribute(Place::Parameter(0), "sret")?.ty());
        let hidden = usize::from(sret.is_some());
        let result = sret.map_or(value.ty(), |ty| wrapped_number(ty).unwrap_or(ty));
        let arguments = value.arguments().skip(hidden).collect();
        let mut call = Call { callee, instruction: name.instruction, arguments, hidden, result };
        let result = match name.instruction {
            Instruction::Variable(variable) => Some(self.read_builtin_variable(variable, &call)?),
            Instruction::Core(Op::SpecConstant) => Some(self.writer.spec_constant(&call)?),
            Instruction::Core(Op::SpecConstantComposite) => Some(self.spec_composite(&call)?),
            Instruction::Core(op @ (Op::ConstantSampler | Op::ConstantPipeStorage)) => {
                Some(self.literal_constant(op, value, &call)?)
            }
            Instruction::Core(op) => self.core_instruction(op, value, &call)?,
            Instruction::Std(Std::prefetch) if self.writer.enabled.untyped_pointers => {
                self.untyped_prefetch(&call).map(|()| None)?
            }
            Instruction::Std(Std::prefetch) => {
                // Only the untyped instruction takes hints.
                call.arguments.truncate(2);
                Some(self.extended_instruction(Std::prefetch as u32, value, &call)?)
            }
            Instruction::Std(Std::fma) if self.writer.spirv.features.allows("SPV_KHR_fma") => {
                let result = self.core_instruction(Op::FmaKHR, value, &call)?;
                result.inspect(|result| self.fast_math(value, result.id, Version::V1_6))
            }
            Instruction::Std(op) => Some(self.extended_instruction(op as u32, value, &call)?),
        };
        let Some(result) = result else { return Ok(None) };
        if name.modifiers.saturated {
            self.writer.spirv.decorate_once(result.id, Decoration::SaturatedConversion, &[]);
        }
        if let Some(mode) = name.modifiers.rounding {
            if [Op::FDiv.into(), Std::sqrt.into()].contains(&name.instruction) {
                const ROUNDED_DIVIDE_SQRT: u32 = 6265;
                self.writer.spirv.features.need_unlisted(ROUNDED_DIVIDE_SQRT, "SPV_INTEL_rounded_divide_sqrt", name)?;
            }
            self.writer.spirv.decorate_once(result.id, Decoration::FPRoundingMode, &[mode as u32]);
        }
        if sret.is_none() {
            return Ok(Some(result));
        }
        let address = self.pointer_to(value.operand(0), result.ty)?;
        let alignment = value.attribute(Place::Parameter(0), "align").and_then(|align| align.int()?.try_into().ok());
        let alignment = alignment.unwrap_or(self.writer.layout.alignment(call.result));
        self.code.push(Op::Store, &[address, result.id, MemoryAccess::ALIGNED.bits(), alignment]);
        Ok(None)
    }

    fn core_instruction(&mut self, op: Op, value: Value<'c>, call: &Call<'c>) -> Result<Option<Operand>> {
        if matches!(op, Op::AccessChain | Op::UntypedAccessChainKHR)
            && let Some(address) = self.matrix_component(value, self.declared_shape(call, 0))?
        {
            return Ok(Some(address));
        }
        let op = requirements::current_form(op).ok_or_else(|| not_legal(format!("a call that stands for Op{op:?}")))?;
        let slots = grammar::instruction(op).operands;
        let has_result = slots.first().is_some_and(|slot| slot.kind == OperandKind::IdResultType);
        let mut operands = self.builtin_operands(call, &slots[if has_result { 2 } else { 0 }..])?;
        requirements::need_instruction(&mut self.writer.spirv.features, op, call)?;
        if !has_result {
            self.code.push(op, &operands);
            return if call.result.is_void() { Ok(None) } else { self.writer.constant(call.result.poison()).map(Some) };
        }
        if matches!(op, Op::Any | Op::All) && call.arguments[0].ty().scalar().int_width() > Some(1) {
            operands[0] = self.is_not_zero(operands[0], call.arguments[0].ty())?.id;
        }
        // C has no vectors of `bool`, so its headers declare these with integers: -1 in a vector, 1 in a scalar.
        if requirements::gives_bool(op) && call.result.scalar().int_width() > Some(1) {
            let ty = self.writer.ty(call.result.with_scalar(value.context().bool()))?;
            let flag = self.emit(op, ty, &operands).id;
            let set = if call.result.is_vector() { call.result.all_ones() } else { call.result.const_int(1) };
            return self.set_or_zero(flag, set).map(Some);
        }
        let ty = self.builtin_result_type(op, value, call)?;
        Ok(Some(self.emit(op, ty, &operands)))
    }

    fn extended_instruction(&mut self, number: u32, value: Value<'c>, call: &Call<'c>) -> Result<Operand> {
        let entry = grammar::opencl_std(number).ok_or_else(|| not_legal("this OpenCL.std instruction"))?;
        let mut operands = Words::from_slice(&[self.writer.opencl_std, number]);
        operands.extend(self.builtin_operands(call, entry.operands)?);
        requirements::need_constant_format(&mut self.writer.spirv.features, call)?;
        let ty = self.writer.ty(call.result)?;
        let result = self.emit(Op::ExtInst, ty, &operands);
        self.fast_math(value, result.id, Version::V1_6);
        Ok(result)
    }
}
