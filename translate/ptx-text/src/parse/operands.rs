//! Instructions and their operands.

use common::Result;

use super::Parser;
use crate::{Guard, Instruction, Operand, tokens::Kind};

const MOST_MODIFIERS: usize = 32;

impl<'t> Parser<'t> {
    pub(super) fn instruction(&mut self) -> Result<Instruction<'t>> {
        let first = self.next;
        let mut guard = None;
        if self.accept("@") {
            guard = Some(Guard { is_negated: self.accept("!"), predicate: self.name()? });
        }
        let opcode = self.expect_kind(Kind::Name, "an instruction")?;
        let mut modifiers = Vec::new();
        while self.next.kind == Kind::Dotted {
            modifiers.push(&self.take().text[1..]);
        }
        if modifiers.len() > MOST_MODIFIERS {
            return Err(self.invalid("no instruction has so many modifiers"));
        }
        let operands = self.list(";", |parser| parser.operand(opcode == "call"))?;
        let text = &self.source[first.start..self.last.end()];
        Ok(Instruction { line: first.line, text, guard, opcode, modifiers, operands })
    }

    fn operand(&mut self, is_in_call: bool) -> Result<Operand<'t>> {
        if is_in_call && self.accept("(") {
            return Ok(Operand::List(self.list(")", Self::scalar)?));
        }
        if self.accept("[") {
            return self.memory();
        }
        let first = self.scalar_or_vector()?;
        Ok(if self.accept("|") { Operand::Pair(Box::new([first, self.scalar()?])) } else { first })
    }

    fn scalar_or_vector(&mut self) -> Result<Operand<'t>> {
        if self.accept("{") { Ok(Operand::Vector(self.list("}", Self::scalar)?)) } else { self.scalar() }
    }

    fn memory(&mut self) -> Result<Operand<'t>> {
        let operand = match self.next.kind {
            Kind::Name => Operand::Memory { base: Some(self.name()?), offset: self.offset()? },
            _ => Operand::Memory { base: None, offset: self.integer()? as i64 },
        };
        if self.accept(",") {
            let mut parts = vec![operand];
            parts.extend(self.list("]", Self::scalar_or_vector)?);
            return Ok(Operand::Indexed(parts));
        }
        self.expect("]")?;
        Ok(operand)
    }

    fn scalar(&mut self) -> Result<Operand<'t>> {
        if self.accept("_") {
            return Ok(Operand::Sink);
        }
        if self.is_at("!") && self.second().kind == Kind::Name {
            self.take();
            return Ok(Operand::Negated(self.name()?));
        }
        if self.next.kind != Kind::Name || self.is_at("WARP_SZ") {
            return Ok(Operand::Literal(self.constant()?));
        }
        let start = self.take().start;
        // The component of `%tid.x` is part of its name.
        if self.next.kind == Kind::Dotted {
            self.take();
        }
        Ok(Operand::Name { name: &self.source[start..self.last.end()], offset: self.offset()? })
    }
}
