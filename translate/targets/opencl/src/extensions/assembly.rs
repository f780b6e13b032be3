//! `SPV_INTEL_inline_assembly`.

use common::Result;
use llvm::{Assembly, Value};
use rustc_hash::FxHashMap;
use spirv::{Decoration, Op};
use spirv_builder::{Id, Operand, Section, Words, is_text};

use crate::{
    instructions::FunctionWriter,
    writer::{Writer, not_legal},
};

#[derive(Default)]
pub struct Declarations<'c> {
    of_callee: FxHashMap<Value<'c>, Id>,
    target: Option<Id>,
}

impl<'c> Writer<'_, 'c> {
    /// The one `OpAsmINTEL` of the call's callee.
    fn assembly(&mut self, call: Value<'c>, assembly: &Assembly<'c>) -> Result<Id> {
        if let Some(id) = self.extensions.assembly.of_callee.get(&call.callee()) {
            return Ok(*id);
        }
        if !is_text(assembly.text) || !is_text(assembly.constraints) {
            return Err(not_legal("assembly that is not UTF-8"));
        }
        self.spirv.features.need_op(Op::AsmINTEL)?;
        let target = self.extensions.assembly.target.unwrap_or_else(|| {
            let target = self.spirv.fresh();
            self.spirv.section(Section::Globals).push_text(
                Op::AsmTargetINTEL,
                &[target],
                self.module.triple().as_bytes(),
            );
            *self.extensions.assembly.target.insert(target)
        });
        let (result, signature, id) = (self.ty(call.ty())?, self.ty(call.call_signature())?, self.spirv.fresh());
        let mut operands = vec![result, id, signature, target];
        spv::push_string(&mut operands, assembly.text);
        spv::push_string(&mut operands, assembly.constraints);
        self.spirv.section(Section::Globals).push(Op::AsmINTEL, &operands);
        if assembly.has_side_effects {
            self.spirv.decorate(id, Decoration::SideEffectsINTEL, &[]);
        }
        self.extensions.assembly.of_callee.insert(call.callee(), id);
        Ok(id)
    }
}

impl<'c> FunctionWriter<'_, '_, 'c> {
    pub fn assembly_call(&mut self, call: Value<'c>, assembly: &Assembly<'c>) -> Result<Operand> {
        let ty = self.writer.ty(call.ty())?;
        let mut operands = Words::from_slice(&[self.writer.assembly(call, assembly)?]);
        for argument in call.arguments() {
            let ty = self.writer.ty(argument.ty())?;
            operands.push(self.id_as(argument, ty)?);
        }
        // Its arithmetic is as unknown as an import's.
        self.forbids_contraction = true;
        Ok(self.emit(Op::AsmCallINTEL, ty, &operands))
    }
}
