//! Scopes, lines and variables' locations within a function.

use common::{DebugSet, Result};
use llvm::{DebugFields, DebugKind, DebugRecord, Function, Metadata, Opcode, Value};
use spirv::Op;

use super::{Emitter, Host, Writer, expressions};
use crate::{DEEPEST, Id, fields_of, layout::Code};

/// What holds for the next instruction. A scope and a line end with their block.
#[derive(Default)]
pub struct Position<'c> {
    subprogram: Option<Metadata<'c>>,
    /// The operands of a `DebugFunctionDefinition` that is still to be written.
    definition: Option<[Id; 2]>,
    location: Option<Metadata<'c>>,
    scope: Option<(Id, Option<Id>)>,
    line: Option<(Option<Metadata<'c>>, u64, u64)>,
}

/// The subprogram of a function that names none, if all of its locations lie in the same.
pub fn implied_subprogram(function: Function<'_>) -> Option<Metadata<'_>> {
    let outwards = |node: &_| {
        let fields = Metadata::debug_fields(*node);
        (fields.kind != DebugKind::Subprogram).then(|| fields.extra.or(fields.scope))?
    };
    let locations = function.instructions().flat_map(|instruction| {
        instruction.debug_records().into_iter().map(|record| record.location).chain(instruction.debug_location())
    });
    let mut homes = locations.map(|location| std::iter::successors(Some(location), outwards).take(DEEPEST).last());
    let first = homes.next()?;
    first.filter(|_| fields_of(first).kind == DebugKind::Subprogram && homes.all(|home| home == first))
}

impl<'c> Writer<'c> {
    /// Comes before a definition's `OpFunction`.
    pub fn begin_function(&mut self, host: &mut dyn Host<'c>, function: Function<'c>) -> Result<()> {
        let subprogram = function.debug_attachments().next().or_else(|| implied_subprogram(function));
        let subprogram = subprogram.filter(|node| self.owners.get(node) == Some(&*function));
        self.position = Position { subprogram, ..Default::default() };
        let fields = fields_of(subprogram);
        self.unit = fields.unit.unwrap_or(self.unit);
        let mut emitter = self.with(host, function.context());
        let Some(id) = emitter.optional(subprogram)? else { return Ok(()) };
        if emitter.state.is_non_semantic() {
            emitter.state.position.definition = Some([id, emitter.host.function_id(function)?]);
        }
        let path = emitter.path(fields.file);
        emitter.host.append(Op::Line, &[path, fields.line as u32, 0]);
        emitter.drain()
    }

    /// Comes after each `OpLabel`.
    pub fn begin_block(&mut self) {
        let position = &mut self.position;
        (position.location, position.scope, position.line) = (None, None, None);
    }

    /// Comes before each instruction, in order. `is_hoisted` says that the block began with it instead.
    pub fn instruction(&mut self, host: &mut dyn Host<'c>, instruction: Value<'c>, is_hoisted: bool) -> Result<()> {
        // Nothing may come between the phis.
        let Some(subprogram) = self.position.subprogram.filter(|_| !instruction.is(Opcode::Phi)) else { return Ok(()) };
        let mut emitter = self.with(host, instruction.context());
        if let Some(operands) = emitter.state.position.definition.take() {
            emitter.append(Code::FunctionDefinition, &operands);
        }
        for record in instruction.debug_records() {
            emitter.variable_location(&record)?;
        }
        let mut location = instruction.debug_location();
        // LLVM, and so a driver, refuses a call without a location in a function that has debug info.
        if location.is_none() && instruction.is(Opcode::Call) {
            let nowhere = DebugFields { kind: DebugKind::Location, scope: Some(subprogram), ..Default::default() };
            location = Some(emitter.context.debug_node(&nowhere));
        }
        if !is_hoisted {
            emitter.move_to(location)?;
        }
        emitter.drain()
    }
}

impl<'c> Emitter<'_, 'c> {
    fn append(&mut self, code: Code, operands: &[u32]) {
        let head = [self.state.void, self.host.fresh_id(), self.state.set_id, code as u32];
        self.host.append(Op::ExtInst, &[&head, operands].concat());
    }

    fn move_to(&mut self, location: Option<Metadata<'c>>) -> Result<()> {
        if std::mem::replace(&mut self.state.position.location, location) == location {
            return Ok(());
        }
        let fields = fields_of(location);
        let scope = match location {
            Some(_) => Some((self.parent(&fields)?, self.optional(fields.extra)?)),
            None => None,
        };
        if std::mem::replace(&mut self.state.position.scope, scope) != scope {
            match scope {
                Some((scope, None)) => self.append(Code::Scope, &[scope]),
                Some((scope, Some(call))) => self.append(Code::Scope, &[scope, call]),
                None => self.append(Code::NoScope, &[]),
            }
        }
        let line = location.map(|_| (fields_of(fields.scope).file, fields.line, fields.column));
        if std::mem::replace(&mut self.state.position.line, line) == line {
            return Ok(());
        }
        let Some((file, line, column)) = line else {
            self.host.append(Op::NoLine, &[]);
            if self.state.is_non_semantic() {
                self.append(Code::NoLine, &[]);
            }
            return Ok(());
        };
        let path = self.path(file);
        self.host.append(Op::Line, &[path, line as u32, column as u32]);
        if self.state.is_non_semantic() && line == 0 {
            self.append(Code::NoLine, &[]);
        } else if self.state.is_non_semantic() {
            let (source, line, column) = (self.source(file)?, self.word(line)?, self.word(column)?);
            self.append(Code::Line, &[source, line, line, column, column]);
        }
        Ok(())
    }

    /// A value that cannot be named becomes an undefined one, so that the variable's last value does not linger.
    fn variable_location(&mut self, record: &DebugRecord<'c>) -> Result<()> {
        let Some(variable) = self.node(record.variable)? else { return Ok(()) };
        let words = record.expression.expression_words();
        let value = match record.value {
            Some(value) => self.host.written(value).map_or_else(|| self.number(value), |id| Ok(Some(id)))?,
            None => None,
        };
        let is_declare = record.is_address && record.value.is_some_and(|value| self.host.is_storage(value));
        let expression = match record.is_address && !is_declare {
            true => self.expression(&expressions::dereferenced(words))?,
            false => self.node(record.expression)?,
        };
        let (code, value, expression) = match value.zip(expression) {
            Some((value, expression)) => (if is_declare { Code::Declare } else { Code::Value }, value, expression),
            None => {
                let Some(fragment) = self.expression(expressions::split_fragment(words).1)? else { return Ok(()) };
                // SPIRV-Tools refuses a declaration of nothing in the `.100` sets.
                if record.is_address && matches!(self.state.set, DebugSet::Legacy | DebugSet::Shader200) {
                    (Code::Declare, self.none(), fragment)
                } else {
                    (Code::Value, self.host.constant_id(self.context.int(32).poison())?, fragment)
                }
            }
        };
        self.move_to(Some(record.location))?;
        self.append(code, &[variable, value, expression]);
        Ok(())
    }
}
