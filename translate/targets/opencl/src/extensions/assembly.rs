//! `SPV_INTEL_inline_assembly`.

use common::Result;
use llvm::{Assembly, Value};
use spirv::{Decoration, Op};

use crate::{
    output::{Id, is_text},
    writer::{Operand, Words, Writer, not_legal},
};

impl<'c> Writer<'_, 'c> {
    pub fn assembly_call(&mut self, call: Value<'c>, assembly: &Assembly<'c>) -> Result<Operand> {
        let (ty, known) = (self.ty(call.ty())?, self.extensions.assembly.get(&call.callee()).copied());
        let mut operands = Words::from_slice(&[known.map_or_else(|| self.declare_assembly(call, assembly), Ok)?]);
        for argument in call.arguments() {
            let ty = self.ty(argument.ty())?;
            operands.push(self.id_as(argument, ty)?);
        }
        // Its arithmetic is as unknown as an import's.
        self.body.forbids_contraction = true;
        Ok(self.emit(Op::AsmCallINTEL, ty, &operands))
    }

    fn declare_assembly(&mut self, call: Value<'c>, assembly: &Assembly<'c>) -> Result<Id> {
        if !is_text(assembly.text) || !is_text(assembly.constraints) {
            return Err(not_legal("assembly that is not UTF-8"));
        }
        self.features.need_op(Op::AsmINTEL)?;
        let target = self.extensions.assembly_target.unwrap_or_else(|| {
            let target = self.fresh();
            self.out.globals.push_text(Op::AsmTargetINTEL, &[target], self.module.triple().as_bytes());
            *self.extensions.assembly_target.insert(target)
        });
        let (result, signature, id) = (self.ty(call.ty())?, self.ty(call.call_signature())?, self.fresh());
        let mut operands = vec![result, id, signature, target];
        spv::push_string(&mut operands, assembly.text);
        spv::push_string(&mut operands, assembly.constraints);
        self.out.globals.push(Op::AsmINTEL, &operands);
        if assembly.has_side_effects {
            self.decorate(id, Decoration::SideEffectsINTEL, &[]);
        }
        self.extensions.assembly.insert(call.callee(), id);
        Ok(id)
    }
}
