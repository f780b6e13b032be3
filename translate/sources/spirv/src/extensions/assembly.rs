//! `SPV_INTEL_inline_assembly`.

use common::Result;
use llvm::{Assembly, Builder, Place, Value};
use spirv::{Decoration, Op};

use crate::{
    reader::{Reader, needs, require},
    source::Inst,
};

impl<'c> Reader<'_, 'c> {
    pub(super) fn assembly_call(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Value<'c>> {
        let ([id], ids) = inst.split()?;
        let declaration = self.source.global(id).filter(|it| it.op == Op::AsmINTEL);
        let ([signature, _], strings) = declaration.ok_or_else(|| needs("an OpAsmINTEL"))?.split()?;
        self.source.budget.spend(size_of_val(strings) as u64)?;
        self.source.budget.spend_on_attributes(ids.len(), ids.len())?;
        let (text, rest) = spv::read_string(strings)?;
        let (constraints, signature) = (spv::read_string(rest)?.0, self.ty(signature)?.llvm);
        let has_side_effects = self.source.decorations(id).has(Decoration::SideEffectsINTEL);
        let callee = Assembly { text: &text, constraints: &constraints, has_side_effects }.callee(signature);
        let callee = callee.ok_or_else(|| needs("constraints that fit the assembly's type"))?;
        require(signature.parameters().len() == ids.len(), "one argument for each parameter")?;
        let arguments = ids.iter().zip(signature.parameters()).map(|(id, ty)| self.value_of(*id, ty));
        let call = builder.call_indirect(signature, callee, &arguments.collect::<Result<Vec<_>>>()?);

        // LLVM wants to know what an operand in memory holds. An output that is not in memory takes no argument.
        let operands = constraints.split(|byte| *byte == b',').filter(|it| !it.starts_with(b"=") || it.contains(&b'*'));
        for ((index, id), _) in ids.iter().enumerate().zip(operands).filter(|(_, operand)| operand.contains(&b'*')) {
            let pointer = self.typed(*id)?.ty;
            let pointee = self.pointee(pointer).and_then(|it| self.sized(it)).unwrap_or(self.context.int(8));
            call.add_attribute(Place::Parameter(index), self.context.type_attribute("elementtype", pointee));
        }
        Ok(call)
    }
}
