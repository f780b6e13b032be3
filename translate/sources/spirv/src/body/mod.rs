//! Function bodies.

mod blocks;
mod builtins;
mod calls;
mod carry;
mod composites;
mod control;
mod conversions;
mod loops;
mod matrices;
mod memory;
mod operators;
mod phis;
mod pointees;
mod scaffolding;

use blocks::Labelled;
pub use builtins::BuiltinCallees;
pub use calls::{Callees, declare};
use common::{Error, Result};
use llvm::{Builder, FastMath, Function, Value};
use rustc_hash::FxHashMap;
use spirv::{Decoration, FPFastMathMode, Op};

use crate::{
    budget::INSTRUCTION,
    entities::{Entity, Origin, Typed},
    globals::is_variable,
    reader::{Reader, needs, require},
    source::{self, Id, Inst},
};

/// The state that lasts as long as one function.
pub struct Body<'m, 'c> {
    function: Function<'c>,
    /// The ids that mean nothing outside this function.
    locals: Vec<Id>,
    /// The deferred constants and the copies of builtin variables that the entry block has computed.
    materialised: FxHashMap<Id, Typed<'c>>,
    blocks: blocks::Blocks<'m, 'c>,
    phis: phis::Phis<'m, 'c>,
    loops: loops::Loops<'m>,
    lifetimes: memory::Lifetimes<'c>,
    scaffolding: scaffolding::Scaffolding<'c>,
}

impl<'c> Body<'_, 'c> {
    fn new(function: Function<'c>) -> Self {
        Self {
            function,
            locals: Vec::new(),
            materialised: FxHashMap::default(),
            blocks: Default::default(),
            phis: Default::default(),
            loops: Default::default(),
            lifetimes: Default::default(),
            scaffolding: Default::default(),
        }
    }
}

impl<'m, 'c> Reader<'m, 'c> {
    pub fn define_function(&mut self, source: &'m source::Function<'m>) -> Result<()> {
        let function = self.function(source.header.id)?;
        let Some(start) = source.body else { return Ok(()) };
        self.debug.iter_mut().for_each(|debug| debug.begin_function(source.header.id, function));
        self.body = Some(Body::new(function));
        self.read_body(source, start).map_err(|error| match function.name() {
            name if name.is_empty() => error.in_function(format_args!("%{}", source.header.id)),
            name => error.in_function(name),
        })?;
        for id in self.body.take().map(|body| body.locals).unwrap_or_default() {
            self.entities.set(id, Entity::Unset);
        }
        Ok(())
    }

    /// Only what [`Self::define_function`] calls may use this.
    fn current_body(&mut self) -> &mut Body<'m, 'c> {
        self.body.as_mut().expect("a function is being read")
    }

    fn read_body(&mut self, source: &'m source::Function<'m>, start: usize) -> Result<()> {
        let (index, context, function) = (self.source, self.context, self.current_body().function);
        for (inst, value) in source.parameters.iter().zip(function.parameters()) {
            let origin = Origin { alignment: self.stated_alignment(inst.id)?.unwrap_or(u32::MAX), ..Origin::UNKNOWN };
            let parameter = Entity::Value(Typed { value, ty: inst.ty, origin });
            self.bind(inst.id, parameter).map_err(|error| index.locate(error, inst.raw))?;
        }
        let instructions = index.module.instructions_from(start).take_while(|raw| raw.opcode != Op::FunctionEnd as u16);
        for label in instructions.filter(|raw| raw.opcode == Op::Label as u16) {
            let entry = function.entry().filter(|_| self.current_body().blocks.is_empty());
            let (id, llvm) = (Inst::new(label)?.id, entry.unwrap_or_else(|| function.append_block()));
            index.name(id).into_iter().for_each(|name| llvm.as_value().set_name(name));
            let block = self.current_body().blocks.add(Labelled { llvm, label });
            self.bind(id, Entity::Block(block)).map_err(|error| index.locate(error, label))?;
        }

        let builder = Builder::new(context);
        while let Some(block) = self.current_body().blocks.advance() {
            self.read_block(&builder, block)?;
        }
        self.complete_phis()?;
        let body = self.current_body();
        body.loops.attach_hints(index, context, &body.blocks)?;
        body.lifetimes.settle();
        body.scaffolding.erase_unused();
        Ok(())
    }

    fn read_block(&mut self, builder: &Builder<'c>, Labelled { llvm, label }: Labelled<'m, 'c>) -> Result<()> {
        let source = self.source;
        builder.position_at_end(llvm);
        self.debug.iter_mut().for_each(|debug| debug.begin_block());
        let mut is_closed = false;
        for raw in source.module.instructions_from(label.offset).skip(1) {
            let inst = Inst::new(raw)?;
            self.debug_instruction(raw, builder);
            let step = match inst.op {
                Op::Label | Op::FunctionEnd => break,
                _ if source.is_droppable(inst) => Ok(()),
                _ if is_closed => Err(Error::invalid("the instruction follows the end of its block")),
                _ => self.terminator(builder, inst).and_then(|closes| {
                    is_closed = closes;
                    if closes { Ok(()) } else { self.statement(builder, inst) }
                }),
            };
            step.map_err(|error| source.locate(error, raw))?;
        }
        require(is_closed, "a branch or a return at the end of its block").map_err(|error| source.locate(error, label))
    }

    fn statement(&mut self, builder: &Builder<'c>, inst: Inst<'m>) -> Result<()> {
        let block = builder.block();
        let before = block.last();
        let Some(typed) = self.compute(builder, inst)?.filter(|_| inst.id != 0) else { return Ok(()) };
        let Typed { value, .. } = self.check_result(typed)?;
        // Flags belong only on an instruction made for this one, not on an operand that passed through.
        if Some(value) != before && Some(value) == block.last() {
            self.decorate(value, inst)?;
        }
        if value.ty().is_void() {
            return Ok(());
        }
        if let Some(name) =
            self.source.name(inst.id).filter(|_| value.is_instruction() && value.name_bytes().is_empty())
        {
            value.set_name(name);
        }
        self.bind(inst.id, Entity::Value(typed))
    }

    /// The result of an instruction that is no terminator, if it has one.
    fn compute(&mut self, builder: &Builder<'c>, inst: Inst<'m>) -> Result<Option<Typed<'c>>> {
        if let Some(value) = self.extension(builder, inst)? {
            return Ok(Some(Typed::new(value, inst.ty)));
        }
        if self.is_library_conversion(inst)? {
            return Ok(Some(Typed::new(self.friendly_call(builder, inst)?, inst.ty)));
        }
        if let Some(typed) = self.operator(builder, inst)? {
            return Ok(Some(typed));
        }
        let value = match inst.op {
            Op::Variable | Op::UntypedVariableKHR => return self.local_variable(builder, inst).map(Some),
            Op::Undef => return self.constant(builder, inst).map(Some),
            Op::LoopMerge | Op::LoopControlINTEL => {
                let body = self.current_body();
                body.loops.mark(inst, body.blocks.current());
                return Ok(None);
            }
            Op::LifetimeStart | Op::LifetimeStop => return self.lifetime(builder, inst).map(|()| None),
            Op::Phi => self.phi(builder, inst)?,
            Op::Load => self.load(builder, inst)?,
            Op::Store => self.store(builder, inst)?,
            Op::CopyMemory | Op::CopyMemorySized => self.copy_memory(builder, inst)?,
            Op::VariableLengthArrayINTEL | Op::SaveMemoryINTEL | Op::RestoreMemoryINTEL => self.stack(builder, inst)?,
            Op::IAddCarry | Op::ISubBorrow => self.carry(builder, inst)?,
            Op::FunctionCall | Op::FunctionPointerCallINTEL => self.function_call(builder, inst)?,
            Op::BitReverse | Op::FmaKHR | Op::ExpectKHR | Op::AssumeTrueKHR | Op::ArithmeticFenceEXT => {
                self.intrinsic(builder, inst)?
            }
            Op::SampledImage | Op::Image => self.sampled_image(builder, inst)?,
            op if matrices::is_matrix_op(op) && self.is_plain(inst.ty)? => self.matrix(builder, inst)?,
            _ => self.friendly_call(builder, inst)?,
        };
        Ok(Some(Typed::new(value, inst.ty)))
    }

    fn bind(&mut self, id: Id, entity: Entity<'c>) -> Result<()> {
        if !matches!(self.entities.peek(id), Entity::Unset) {
            return Err(Error::invalid(format!("%{id} is defined twice")));
        }
        self.entities.set(id, entity);
        self.current_body().locals.push(id);
        Ok(())
    }

    fn decorate(&mut self, value: Value<'c>, inst: Inst) -> Result<()> {
        let decorations = self.source.decorations(inst.id);
        if decorations.0.is_empty() {
            return Ok(());
        }
        let wraps = matches!(inst.op, Op::IAdd | Op::ISub | Op::IMul | Op::ShiftLeftLogical | Op::SNegate);
        if wraps && value.opcode().is_some_and(llvm::Opcode::is_binary) {
            value.set_no_wrap(decorations.has(Decoration::NoSignedWrap), decorations.has(Decoration::NoUnsignedWrap));
        }
        if let Some(mode) = decorations.word(Decoration::FPFastMathMode) {
            value.add_fast_math(fast_math(FPFastMathMode::from_bits_truncate(mode)));
        }
        self.extension_decorations(value, inst.id);
        self.attach_decorations(value, inst.id)
    }

    /// A builder whose instructions dominate all that are still to come.
    fn entry_builder(&mut self) -> Builder<'c> {
        let entry = self.current_body().blocks.get(0).llvm;
        entry.terminator().map_or_else(|| Builder::at_end(entry), Builder::before)
    }

    /// Computes a deferred constant, or copies a read-only variable, once in the current function.
    pub fn materialise(&mut self, inst: Inst<'m>, entity: Entity<'c>) -> Result<Typed<'c>> {
        if let Some(&typed) = self.current_body().materialised.get(&inst.id) {
            let weight = self.entities.weigh_constant(typed.value) + self.entities.weight(typed.ty);
            return self.source.budget.spend(weight).map(|()| typed);
        }
        self.source.budget.spend(INSTRUCTION * (1 + inst.operands.len() as u64))?;
        let builder = self.entry_builder();
        let typed = self.nested(inst, |this| {
            let typed = match is_variable(inst.op) {
                true => this.copy_variable(&builder, inst, entity)?,
                false => this.constant(&builder, inst)?,
            };
            this.check_result(typed)
        })?;
        self.source.budget.spend(self.entities.weigh_constant(typed.value))?;
        self.current_body().materialised.insert(inst.id, typed);
        Ok(typed)
    }

    fn block_index(&self, id: Id) -> Result<usize> {
        match self.entities.peek(id) {
            Entity::Block(index) => Ok(index),
            _ => Err(needs(&format!("a label of this function, which %{id} is not"))),
        }
    }
}

fn fast_math(mode: FPFastMathMode) -> FastMath {
    let rows = mapping::FAST_MATH.0.iter().chain(mapping::FAST_MATH_EXTENDED.0);
    rows.filter(|row| mode.contains(row.1)).map(|row| row.0).collect()
}
