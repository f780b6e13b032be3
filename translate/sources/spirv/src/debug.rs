//! What the reader of debug info needs of this one.

use llvm::{Builder, Value};

use crate::{entities::Entity, reader::Reader, source::Id};

impl<'m, 'c> Reader<'m, 'c> {
    pub fn begin_debug_info(&mut self) {
        if self.source.has_debug_info {
            self.debug = Some(Box::new(debug::Reader::new(self.source.module, self.module, &|id| self.existing(id))));
        }
    }

    pub fn debug_instruction(&mut self, raw: spv::Instruction<'m>, builder: &Builder<'c>) {
        if let Some(mut debug) = self.debug.take() {
            debug.instruction(raw, builder, &|id| self.existing(id));
            self.debug = Some(debug);
        }
    }

    /// Debug info never causes a value to be computed.
    fn existing(&self, id: Id) -> Option<Value<'c>> {
        match self.entities.peek(id) {
            Entity::Value(typed) => Some(typed.value),
            Entity::Function(function) => Some(*function),
            _ => None,
        }
    }
}
