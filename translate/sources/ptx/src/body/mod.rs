//! Walks the statements of a function.
//!
//! Each register is an `alloca` of an integer until the walk ends, and is then promoted to SSA values.

mod calls;
mod operands;
mod scopes;
mod site;
mod snippets;

use std::{cell::Cell, rc::Rc};

use common::Result;
use intrinsics::nvvm::absent;
use llvm::{Block, Builder, Function, Type, Value, ValueKind};
pub use operands::as_pointer;
use ptx_text::{Guard, Instruction, Space, Statement, Variable};
use rustc_hash::FxHashMap;
use scopes::{Name, Scopes};
pub use site::Site;
pub use snippets::Register;

use crate::{
    instructions, invalid,
    signature::{Convention, Passing},
    symbols::Symbols,
    uncovered,
};

pub struct Body<'s, 't, 'c> {
    builder: Builder<'c>,
    symbols: &'s Symbols<'s, 't, 'c>,
    function: Function<'c>,
    /// Inline PTX has none.
    convention: Option<Rc<Convention>>,
    /// The instruction of the entry block before which the `alloca`s go.
    entry_end: Value<'c>,
    scopes: Scopes<'t, 'c>,
    /// Where the function keeps its result.
    result: Option<Value<'c>>,
    carry: Cell<Option<Value<'c>>>,
    /// The predicate without which the present instruction leaves its registers as they are.
    guard: Cell<Option<Value<'c>>>,
}

pub fn translate<'t>(symbols: &Symbols<'_, 't, '_>, source: &ptx_text::Function<'t>) -> Result<()> {
    let (Some(statements), Some(callee)) = (&source.body, symbols.function(source.name)) else { return Ok(()) };
    let function = callee.function;
    if !function.is_declaration() {
        return Err(invalid("the function is defined twice").at_line(source.line));
    }
    let (entry, start) = (function.append_block(), function.append_block());
    let mut body = Body::new(symbols, function, Builder::at_end(entry).branch(start));
    body.builder.position_at_end(start);
    body.convention = Some(callee.convention.clone());
    body.scopes.enter(function, statements)?;
    body.receive_parameters(&source.signature, callee.convention.returns_array())?;
    for statement in statements {
        body.statement(statement).map_err(|error| match statement {
            Statement::Instruction(instruction) => error.at(instruction.text).at_line(instruction.line),
            _ => error,
        })?;
    }
    body.ret()?;
    function.promote_allocas();
    body.freeze_unset_registers();
    Ok(())
}

impl<'s, 't, 'c> Body<'s, 't, 'c> {
    pub fn new(symbols: &'s Symbols<'s, 't, 'c>, function: Function<'c>, entry_end: Value<'c>) -> Self {
        Self {
            builder: Builder::new(function.context()),
            symbols,
            function,
            convention: None,
            entry_end,
            scopes: Scopes::new(),
            result: None,
            carry: Cell::new(None),
            guard: Cell::new(None),
        }
    }

    fn alloca(&self, ty: Type<'c>) -> Value<'c> {
        Builder::before(self.entry_end).alloca(ty, None)
    }

    fn copy(&self, to: Value<'c>, from: Value<'c>, size: u64) {
        let context = self.builder.context();
        let arguments = [to, from, context.int(64).const_int(size), context.const_bool(false)];
        self.builder.intrinsic("llvm.memcpy", &[to.ty(), from.ty(), context.int(64)], &arguments);
    }

    /// Each parameter gets a variable of its own, which the body may write or take the address of.
    fn receive_parameters(&mut self, signature: &ptx_text::Signature<'t>, returns_array: bool) -> Result<()> {
        if let Some(result) = signature.results.first() {
            self.result = Some(self.declare(result)?);
        }
        let values = self.function.parameters().skip(returns_array.into());
        for (parameter, value) in signature.parameters.iter().zip(values) {
            let place = self.declare(parameter)?;
            value.set_name(parameter.name);
            if parameter.is_array {
                self.copy(place, value, parameter.size);
            } else {
                self.builder.store(value, place, place.alignment());
            }
        }
        Ok(())
    }

    /// Gives the address of the new variable.
    fn declare(&mut self, variable: &Variable<'t>) -> Result<Value<'c>> {
        let context = self.builder.context();
        let ty = if variable.is_array { context.int(8).array(variable.size) } else { context.int(variable.ty.bits()) };
        let (address, name) = match variable.space {
            Space::Register if !variable.is_array => {
                let address = self.alloca(ty);
                (address, Name::Register(address))
            }
            Space::Local | Space::Parameter if variable.family.is_none() => {
                let address = self.alloca(ty);
                address.set_alignment(variable.alignment);
                let is_parameter = variable.space == Space::Parameter;
                (
                    address,
                    if is_parameter { Name::Parameter { address, size: variable.size } } else { Name::Local(address) },
                )
            }
            _ => {
                let global = self.symbols.add_variable(variable)?;
                self.symbols.initialise(variable, global)?;
                (*global, Name::Variable(*global))
            }
        };
        self.scopes.declare(variable.name, name);
        Ok(address)
    }

    fn statement(&mut self, statement: &Statement<'t>) -> Result<()> {
        match statement {
            Statement::Open => self.scopes.open(),
            Statement::Close => self.scopes.close(),
            Statement::Label { name, .. } => {
                let block = self.scopes.label(name)?;
                self.builder.branch(block);
                self.continue_in(block);
            }
            Statement::Variable(Variable {
                space: Space::Register,
                family: Some(count),
                name,
                ty,
                is_array: false,
                ..
            }) => {
                self.scopes.declare_family(name, *count, self.builder.context().int(ty.bits()));
            }
            Statement::Variable(variable) => _ = self.declare(variable)?,
            Statement::Prototype { line, name, signature } => {
                let convention = Convention::of(signature).map_err(|error| error.at_line(*line))?;
                self.scopes.declare(name, Name::Prototype(Rc::new(convention)));
            }
            Statement::CallTargets { name, functions } => {
                if let Some(first) = functions.first().and_then(|first| self.symbols.function(first)) {
                    self.scopes.declare(name, Name::Prototype(first.convention.clone()));
                }
            }
            Statement::BranchTargets { name, labels } => self.scopes.declare(name, Name::Labels(labels[..].into())),
            Statement::Instruction(instruction) => self.instruction(instruction)?,
        }
        Ok(())
    }

    fn instruction(&self, instruction: &Instruction<'t>) -> Result<()> {
        let site = Site::new(self, instruction);
        let meaning = instructions::find(&site).ok_or_else(|| uncovered(format!("`{}`", instruction.opcode)));
        let outcome = meaning.and_then(|meaning| match instruction.guard {
            None => meaning(&site),
            Some(guard) if instructions::only_writes_registers(instruction) => {
                self.guard.set(Some(self.holds(guard)?));
                meaning(&site).map(|()| self.guard.set(None))
            }
            Some(guard) => site.when(self.holds(guard)?, || meaning(&site)),
        });
        outcome.and_then(|()| site.finish()).map_err(|error| {
            let name = [&[instruction.opcode], &instruction.modifiers[..]].concat().join(".");
            absent::find(&name).map_or(error, |feature| feature.refusal(&format!("`{name}`")))
        })
    }

    fn holds(&self, guard: Guard<'t>) -> Result<Value<'c>> {
        let predicate = self.read_predicate(guard.predicate)?;
        Ok(if guard.is_negated { self.builder.not(predicate) } else { predicate })
    }

    /// Goes on in a block, which is put after the present one.
    fn continue_in(&self, block: Block<'c>) {
        block.move_after(self.builder.block());
        self.builder.position_at_end(block);
    }

    fn ret(&self) -> Result<()> {
        let convention = self.convention.as_ref().ok_or_else(|| uncovered("`ret` in inline PTX"))?;
        match (convention.result, self.result, self.function.parameter(0)) {
            (Some(Passing::Scalar { .. }), Some(result), _) => {
                self.builder.ret(Some(self.builder.load(result.allocated_type(), result, result.alignment())));
            }
            (Some(Passing::Array { size, .. }), Some(result), Some(destination)) => {
                self.copy(destination, result, size);
                self.builder.ret(None);
            }
            _ => _ = self.builder.ret(None),
        }
        Ok(())
    }

    /// A register that was never written holds some value, the same at each use. `undef` would promise less.
    fn freeze_unset_registers(&self) {
        let (builder, mut frozen) = (Builder::before(self.entry_end), FxHashMap::default());
        for instruction in self.function.blocks().skip(1).flat_map(Block::instructions) {
            for (index, operand) in instruction.operands().enumerate() {
                if operand.ty().is_int() && matches!(operand.kind(), ValueKind::Undef | ValueKind::Poison) {
                    let ty = operand.ty();
                    instruction.set_operand(index, *frozen.entry(ty).or_insert_with(|| builder.freeze(ty.poison())));
                }
            }
        }
    }
}
