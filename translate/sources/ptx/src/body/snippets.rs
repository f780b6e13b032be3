//! The statements of one `asm`, between its operands.

use common::Result;
use llvm::{Block, Builder, Value};
use ptx_text::Statement;

use super::{Body, scopes::Name};

/// A register that the text of an `asm` names, and its value on entry.
pub struct Register<'t, 'c> {
    /// An input that is tied to an output gives it a second name.
    pub names: Vec<&'t str>,
    pub initial: Value<'c>,
}

impl<'t, 'c> Body<'_, 't, 'c> {
    pub fn builder(&self) -> &Builder<'c> {
        &self.builder
    }

    /// Goes on in a new block, at the source location of a call.
    pub fn begin_for(&self, call: Value<'c>) -> Block<'c> {
        let block = self.function.append_block();
        self.builder.position_at_end(block);
        self.builder.set_debug_location(call.debug_location());
        block
    }

    /// Gives the registers' last values.
    pub fn snippet(&mut self, statements: &[Statement<'t>], registers: &[Register<'t, 'c>]) -> Result<Vec<Value<'c>>> {
        self.scopes.enter(self.function, statements)?;
        for Register { names, initial } in registers {
            let place = self.alloca(initial.ty());
            self.builder.store(*initial, place, place.alignment());
            names.iter().for_each(|name| self.scopes.declare(name, Name::Register(place)));
        }
        statements.iter().try_for_each(|statement| self.statement(statement))?;
        let values = registers.iter().map(|register| self.value_of(register.names[0])).collect();
        self.scopes.leave();
        values
    }
}
