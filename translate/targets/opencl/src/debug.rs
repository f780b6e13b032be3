//! What the writer of debug info needs of this one.

use common::Result;
use llvm::{Function, Opcode, Value, ValueKind};
use spirv::{Capability, Op};

use crate::{instructions::is_variable, output::Id, writer::Writer};

impl<'c> Writer<'_, 'c> {
    pub fn begin_debug_info(&mut self) -> Result<()> {
        self.debug = ::debug::Writer::new(self.module, self.options, self)?.map(Box::new);
        Ok(())
    }

    /// Runs a step if the module has debug info.
    pub fn with_debug(&mut self, step: impl FnOnce(&mut debug::Writer<'c>, &mut Self) -> Result<()>) -> Result<()> {
        let Some(mut debug) = self.debug.take() else { return Ok(()) };
        let result = step(&mut debug, self);
        self.debug = Some(debug);
        result
    }
}

impl<'c> debug::Host<'c> for Writer<'_, 'c> {
    fn fresh_id(&mut self) -> Id {
        self.fresh()
    }

    fn import_set(&mut self, name: &[u8]) -> Id {
        let id = self.fresh();
        self.out.instruction_sets.push_text(Op::ExtInstImport, &[id], name);
        id
    }

    fn string_id(&mut self, text: &[u8]) -> Id {
        self.string(text)
    }

    fn void_type(&mut self) -> Result<Id> {
        self.ty(self.module.context().void())
    }

    fn constant_id(&mut self, constant: Value<'c>) -> Result<Id> {
        Ok(self.constant(constant)?.id)
    }

    fn function_id(&mut self, function: Function<'c>) -> Result<Id> {
        Ok(self.signature(function)?.id)
    }

    fn written(&mut self, value: Value<'c>) -> Option<Id> {
        if value.kind() != ValueKind::Variable {
            return self.body.available(value).map(|operand| operand.id);
        }
        let id = self.constants.of_llvm.get(&value)?.id;
        self.references.note(id);
        Some(id)
    }

    fn is_storage(&self, value: Value<'c>) -> bool {
        let is_declared =
            value.is(Opcode::Alloca) && is_variable(value) && value.block().function().entry() == Some(value.block());
        is_declared || value.kind() == ValueKind::Argument
    }

    fn allows(&mut self, capability: Capability) -> bool {
        self.features.try_capability(capability)
    }

    fn declare(&mut self, op: Op, operands: &[u32]) {
        self.out.debug_info.push(op, operands);
    }

    fn append(&mut self, op: Op, operands: &[u32]) {
        self.out.code.push(op, operands);
    }
}
