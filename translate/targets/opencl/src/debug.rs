//! Drives the writer of debug info, and gives it what it needs of this one.

use common::Result;
use llvm::{Function, Opcode, Value, ValueKind};
use spirv::{Capability, Op};
use spirv_builder::{Features, Id, Instructions, Section};

use crate::{
    instructions::{FunctionWriter, Values, is_variable},
    writer::Writer,
};

/// Does nothing for a module without debug info.
pub struct DebugInfo<'c>(Option<debug::Writer<'c>>);

impl<'c> DebugInfo<'c> {
    /// The module's variables must have been written.
    pub fn begin(writer: &mut Writer<'_, 'c>) -> Result<Self> {
        debug::Writer::new(writer.module, writer.options, &mut Host { writer, body: None }).map(Self)
    }

    pub fn begin_function(&mut self, within: &mut FunctionWriter<'_, '_, 'c>, function: Function<'c>) -> Result<()> {
        self.0.as_mut().map_or(Ok(()), |debug| debug.begin_function(&mut Host::within(within), function))
    }

    pub fn begin_block(&mut self) {
        self.0.iter_mut().for_each(debug::Writer::begin_block);
    }

    pub fn instruction(
        &mut self,
        within: &mut FunctionWriter<'_, '_, 'c>,
        instruction: Value<'c>,
        is_hoisted: bool,
    ) -> Result<()> {
        self.0.as_mut().map_or(Ok(()), |debug| debug.instruction(&mut Host::within(within), instruction, is_hoisted))
    }

    /// The version must be final.
    pub fn finish(self, features: &mut Features) {
        if self.0.is_some_and(|debug| debug.is_non_semantic()) {
            features.need_non_semantic_sets();
        }
    }
}

struct Host<'a, 'm, 'c> {
    writer: &'a mut Writer<'m, 'c>,
    /// `None` outside functions.
    body: Option<Body<'a, 'c>>,
}

struct Body<'a, 'c> {
    values: &'a mut Values<'c>,
    code: &'a mut Instructions,
}

impl<'a, 'm, 'c> Host<'a, 'm, 'c> {
    fn within(function: &'a mut FunctionWriter<'_, 'm, 'c>) -> Self {
        Self { writer: function.writer, body: Some(Body { values: &mut function.values, code: &mut function.code }) }
    }
}

impl<'c> debug::Host<'c> for Host<'_, '_, 'c> {
    fn fresh_id(&mut self) -> Id {
        self.writer.spirv.fresh()
    }

    fn import_set(&mut self, name: &[u8]) -> Id {
        self.writer.spirv.instruction_set(name)
    }

    fn string_id(&mut self, text: &[u8]) -> Id {
        self.writer.spirv.string(text)
    }

    fn void_type(&mut self) -> Result<Id> {
        self.writer.ty(self.writer.module.context().void())
    }

    fn constant_id(&mut self, constant: Value<'c>) -> Result<Id> {
        Ok(self.writer.constant(constant)?.id)
    }

    fn function_id(&mut self, function: Function<'c>) -> Result<Id> {
        Ok(self.writer.signature(function)?.id)
    }

    fn written(&mut self, value: Value<'c>) -> Option<Id> {
        if value.kind() != ValueKind::Variable {
            return self.body.as_mut()?.values.available(value).map(|operand| operand.id);
        }
        let id = self.writer.constants.id(value)?;
        self.writer.spirv.references.note(id);
        Some(id)
    }

    fn is_storage(&self, value: Value<'c>) -> bool {
        let is_declared =
            value.is(Opcode::Alloca) && is_variable(value) && value.block().function().entry() == Some(value.block());
        is_declared || value.kind() == ValueKind::Argument
    }

    fn allows(&mut self, capability: Capability) -> bool {
        self.writer.spirv.features.try_capability(capability)
    }

    fn declare(&mut self, op: Op, operands: &[u32]) {
        self.writer.spirv.section(Section::DebugInfo).push(op, operands);
    }

    fn append(&mut self, op: Op, operands: &[u32]) {
        match &mut self.body {
            Some(body) => body.code.push(op, operands),
            None => self.writer.spirv.section(Section::Definitions).push(op, operands),
        }
    }
}
