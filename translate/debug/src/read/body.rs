//! Scopes, lines and variables' locations within a function.

use llvm::{Builder, DebugFields, DebugKind, DebugRecord, Function, Metadata};
use spirv::Op;

use super::{Reader, Values};
use crate::{
    Id,
    codes::{self, flag},
    layout::Code,
};

const LINE_TABLES_ONLY: u64 = 2;

/// What holds for the next instruction. A scope and a line end with their block.
#[derive(Default)]
pub struct Position<'c> {
    function: Option<Function<'c>>,
    subprogram: Option<Metadata<'c>>,
    /// The scope, and where it was inlined.
    scope: Option<(Metadata<'c>, Option<Metadata<'c>>)>,
    line: Option<(u64, u64)>,
    /// Records wait for the next instruction that is no phi.
    records: Vec<DebugRecord<'c>>,
}

impl<'m, 'c> Reader<'m, 'c> {
    /// Comes before the body of the function with this id.
    pub fn begin_function(&mut self, id: Id, function: Function<'c>) {
        let described = self.definitions.get(&id).filter(|id| self.is(**id, Code::Function));
        let subprogram = described.and_then(|id| *self.nodes.get(id)?).filter(|node| self.attached.insert(*node));
        subprogram.inspect(|node| function.add_debug_attachment(*node));
        self.position = Position { function: Some(function), subprogram, ..Default::default() };
    }

    /// Comes before each block.
    pub fn begin_block(&mut self) {
        (self.position.scope, self.position.line) = (None, None);
        self.position.records.clear();
    }

    /// Comes before each instruction of a block, in order. Sets the location that `builder` gives.
    pub fn instruction(&mut self, raw: spv::Instruction<'m>, builder: &Builder<'c>, values: Values<'_, 'c>) {
        if let Some((_, inst)) = self.debug_instruction(raw) {
            match (inst.code, inst.operands) {
                (Code::Scope, [scope, call @ ..]) => self.position.scope = self.enter(*scope, call.first(), values),
                (Code::NoScope, _) => self.position.scope = None,
                (Code::Line, &[_, line, _, column, ..]) => {
                    self.position.line = Some((inst.word(line, values), inst.word(column, values)));
                }
                (Code::NoLine, _) => self.position.line = None,
                // With indexes, the value is that of a part of the variable.
                (Code::Declare | Code::Value, &[variable, value, expression]) => {
                    let record = self.record(inst.code == Code::Declare, [variable, value, expression], values);
                    self.position.records.extend(record);
                }
                _ => {}
            }
            return;
        }
        match (raw.op(), raw.operands) {
            (Some(Op::Line), &[file, line, column]) => {
                self.position.line = Some((line.into(), column.into()));
                if self.sets.is_empty() {
                    self.position.scope = self.scope_for_lines(file, line, values).map(|scope| (scope, None));
                }
            }
            (Some(Op::NoLine), _) => self.position.line = None,
            (op, _) => {
                let block = builder.block();
                if op != Some(Op::Phi) && block.terminator().is_none() {
                    self.position.records.drain(..).for_each(|record| block.append_debug_record(&record));
                }
                // LLVM wants a location on every call that it might inline.
                let has_location =
                    self.position.line.is_some() || self.position.scope.is_some() || op == Some(Op::FunctionCall);
                let scope = self.position.scope.or(self.position.subprogram.map(|subprogram| (subprogram, None)));
                builder.set_debug_location(scope.filter(|_| has_location).map(|scope| self.location(scope)));
            }
        }
    }

    /// `None` unless the scope belongs to this function.
    fn enter(
        &mut self,
        scope: Id,
        call: Option<&Id>,
        values: Values<'_, 'c>,
    ) -> Option<(Metadata<'c>, Option<Metadata<'c>>)> {
        let scope = self.node(scope, values)?;
        let call = call.and_then(|id| self.node_of(*id, &[DebugKind::Location], values));
        let own = self.subprogram_of(scope)?;
        let outermost = call.map_or(Some(own), |call| self.subprograms.get(&call).copied());
        // A function that no `DebugFunction` names takes the one that its code lies in.
        if self.position.subprogram.is_none() && self.attached.insert(outermost?) {
            self.position.function?.add_debug_attachment(outermost?);
            self.position.subprogram = outermost;
        }
        (outermost == self.position.subprogram).then_some((scope, call))
    }

    fn location(&self, (scope, call): (Metadata<'c>, Option<Metadata<'c>>)) -> Metadata<'c> {
        let (line, column) = self.position.line.unwrap_or_default();
        self.make(
            DebugKind::Location,
            DebugFields { line, column, scope: Some(scope), extra: call, ..Default::default() },
        )
    }

    fn record(&mut self, is_address: bool, ids: [Id; 3], values: Values<'_, 'c>) -> Option<DebugRecord<'c>> {
        let function = self.position.subprogram?;
        let variable = self.node_of(ids[0], &[DebugKind::Local], values)?;
        let home = variable.debug_fields().scope?;
        let subprogram = self.subprogram_of(home);
        let scope = self.position.scope.filter(|(scope, _)| self.subprogram_of(*scope) == subprogram);
        let location = self.location(scope.or((subprogram == Some(function)).then_some((home, None)))?);
        let expression = self.node_of(ids[2], &[DebugKind::Expression], values);
        let value = expression.and(values(ids[1])).filter(|value| !is_address || value.ty().is_pointer());
        let expression = expression.or_else(|| self.context.debug_expression(&[]))?;
        Some(DebugRecord { value, variable, expression, location, is_address })
    }

    /// A module that has only `OpLine` gets a line table: one unit, and a subprogram for each function.
    fn scope_for_lines(&mut self, file: Id, line: u32, values: Values<'_, 'c>) -> Option<Metadata<'c>> {
        let (function, file) = (self.position.function?, Some(self.file(file, values)?));
        if self.position.subprogram.is_none() {
            let unit = DebugFields { file, encoding: codes::OPENCL_C, index: LINE_TABLES_ONLY, ..Default::default() };
            let fields = DebugFields {
                name: self.string(function.name_bytes()),
                unit: self.units.first().copied().or_else(|| Some(self.add_unit(unit))),
                ty: Some(self.empty_signature()),
                properties: flag::DEFINITION,
                line: line.into(),
                scope: file,
                file,
                ..Default::default()
            };
            let subprogram = self.make(DebugKind::Subprogram, fields);
            function.add_debug_attachment(subprogram);
            self.position.subprogram = Some(subprogram);
        }
        let scope = self.position.subprogram;
        match scope?.debug_fields().file == file {
            true => scope,
            false => Some(self.make(DebugKind::BlockFile, DebugFields { scope, file, ..Default::default() })),
        }
    }
}
