//! A function and its values.
//!
//! A phi is a variable, and so is a value that is used outside the arm that defines it. Every driver turns such variables
//! back into registers, and they keep the output linear however many constructs a value leaves.

use std::collections::BTreeMap;

use analysis::{DEEPEST_LOOP, LoopNest};
use common::{Error, ErrorKind, Result};
use llvm::{Function, Opcode, Type, Value};
use rustc_hash::FxHashMap;
use spirv::{FunctionControl, Op};
use spirv_builder::{Id, Instructions, Operand, Section, Variable};

use super::{Writer, control, not_legal};
use crate::structure::{self, Rules, Scopes};

pub(super) struct FunctionWriter<'w, 'm, 'c> {
    pub writer: &'w mut Writer<'m, 'c>,
    pub function: Function<'c>,
    pub nest: &'w LoopNest<'c>,
    pub code: Instructions,
    /// The block whose instructions or edges are being written.
    pub current: usize,
    scopes: Scopes,
    /// The start of the function, which ends in its variables.
    prologue: Instructions,
    values: FxHashMap<Value<'c>, Id>,
    /// The variable of each value that is used where it cannot be named.
    spills: FxHashMap<Value<'c>, Id>,
    /// The variable through which each phi gets its value.
    phis: FxHashMap<Value<'c>, Id>,
    /// For each edge, its phis and their values.
    copies: FxHashMap<(usize, usize), Vec<(Value<'c>, Value<'c>)>>,
    /// For each loop, the variables that it writes but that carry nothing from one iteration to the next.
    transient: Vec<BTreeMap<Id, Type<'c>>>,
}

/// Returns each callee, with the depth of the call.
pub(super) fn define<'c>(
    writer: &mut Writer<'_, 'c>,
    function: Function<'c>,
    rules: Rules,
) -> Result<Vec<(Function<'c>, usize)>> {
    let nest = LoopNest::of(function);
    if rules.guards_cases && nest.loops.iter().any(|inner| inner.is_flattened) {
        let cause =
            format!("loops in a function with barriers or warp operations nest past the limit of {DEEPEST_LOOP}");
        return Err(Error::new(ErrorKind::Limit, cause).with_help("move the deep loops to a function of their own"));
    }
    let plan = structure::plan(&nest, rules);
    let (id, outer) = (writer.symbols[&*function], writer.spirv.references.begin());
    let (code, prologue, values, spills, phis, copies) = Default::default();
    let transient = vec![BTreeMap::new(); nest.loops.len()];
    let scopes = Scopes::of(&plan.steps, nest.blocks.len());
    let mut this = FunctionWriter {
        writer,
        function,
        nest: &nest,
        code,
        current: 0,
        scopes,
        prologue,
        values,
        spills,
        phis,
        copies,
        transient,
    };
    this.begin(id)?;
    this.find_variables()?;
    control::write(&mut this, &plan.steps)?;
    this.code.push(Op::FunctionEnd, &[]);

    let FunctionWriter { prologue, code, .. } = this;
    [prologue, code].into_iter().for_each(|part| writer.spirv.section(Section::Definitions).append(part));
    writer.spirv.references.end(outer, id);
    writer.spirv.name(id, function.name_bytes());
    let calls = nest.blocks.iter().zip(plan.depths).flat_map(|(block, depth)| {
        block
            .instructions()
            .filter_map(move |call| Some((call.called_function().filter(|at| !at.is_declaration())?, depth)))
    });
    Ok(calls.collect())
}

impl<'c> FunctionWriter<'_, '_, 'c> {
    fn begin(&mut self, id: Id) -> Result<()> {
        let result = self.writer.ty(self.function.signature().result())?;
        let types =
            self.function.parameters().map(|parameter| self.writer.ty(parameter.ty())).collect::<Result<Vec<_>>>()?;
        let signature = self.writer.spirv.function_type(result, &types)?;
        self.prologue.push_value(Op::Function, Operand { id, ty: result }, &[FunctionControl::NONE.bits(), signature]);
        for (parameter, ty) in self.function.parameters().zip(types) {
            let value = self.writer.spirv.fresh_value(ty);
            self.prologue.push_value(Op::FunctionParameter, value, &[]);
            self.values.insert(parameter, value.id);
        }
        self.prologue.push(Op::Label, &[self.writer.spirv.fresh()]);
        Ok(())
    }

    fn find_variables(&mut self) -> Result<()> {
        let nest = self.nest;
        if nest.blocks.len() == 1 {
            return Ok(());
        }
        for (index, block) in nest.blocks.iter().enumerate() {
            for instruction in block.instructions() {
                if !instruction.is(Opcode::Phi) {
                    let foreign = instruction.operands().filter(|at| at.is_instruction() && at.block() != *block);
                    foreign.into_iter().try_for_each(|operand| self.note_use(operand, index))?;
                    continue;
                }
                let variable = self.variable(instruction.ty())?;
                self.phis.insert(instruction, variable);
                for (value, from) in instruction.incoming().filter(|(value, _)| !value.is_undefined()) {
                    self.copies.entry((nest.index_of[&from], index)).or_default().push((instruction, value));
                    self.note_use(value, nest.index_of[&from])?;
                    let carrier = nest.is_header[index].then(|| nest.owner[index]);
                    self.note_store(variable, instruction.ty(), nest.index_of[&from], carrier);
                }
            }
        }
        Ok(())
    }

    fn is_visible(&self, value: Value<'c>, user: usize) -> bool {
        !value.is_instruction() || self.scopes.is_visible(self.nest.index_of[&value.block()], user)
    }

    fn note_use(&mut self, value: Value<'c>, user: usize) -> Result<()> {
        if !self.is_visible(value, user) && !self.spills.contains_key(&value) {
            let variable = self.variable(value.ty())?;
            self.spills.insert(value, variable);
            self.note_store(variable, value.ty(), self.nest.index_of[&value.block()], None);
        }
        Ok(())
    }

    /// `carrier` is the one loop that takes the variable's value into its next iteration.
    fn note_store(&mut self, variable: Id, ty: Type<'c>, block: usize, carrier: Option<usize>) {
        let loops = &self.nest.loops;
        let around = std::iter::successors(Some(self.nest.owner[block]), |inner| Some(loops[*inner].parent));
        for index in around.take_while(|index| *index != 0) {
            if Some(index) != carrier && !loops[index].is_flattened {
                self.transient[index].insert(variable, ty);
            }
        }
    }

    /// A driver cannot see that a guard lets no stale value through, and would keep each in a register all round the loop.
    pub fn begin_iteration(&mut self, index: usize) -> Result<()> {
        for (variable, ty) in std::mem::take(&mut self.transient[index]) {
            let nothing = self.value(ty.undef())?;
            self.code.push(Op::Store, &[variable, nothing]);
        }
        Ok(())
    }

    pub fn variable(&mut self, ty: Type<'c>) -> Result<Id> {
        let variable = Variable { content: self.writer.ty(ty)?, initializer: None, is_untyped: false };
        Ok(self.writer.spirv.local_variable(&mut self.prologue, variable)?.id)
    }

    pub fn value(&mut self, value: Value<'c>) -> Result<Id> {
        if value.is_constant() {
            return self.writer.constant(value);
        }
        match self.spills.get(&value).copied().filter(|_| !self.is_visible(value, self.current)) {
            Some(variable) => self.emit(Op::Load, value.ty(), &[variable]),
            None => self.values.get(&value).copied().ok_or_else(|| not_legal(format_args!("the operand {value}"))),
        }
    }

    pub fn operand(&mut self, instruction: Value<'c>, index: usize) -> Result<Id> {
        self.value(instruction.operand(index))
    }

    pub fn emit(&mut self, op: Op, ty: Type<'c>, operands: &[u32]) -> Result<Id> {
        let ty = self.writer.ty(ty)?;
        Ok(self.emit_typed(op, ty, operands))
    }

    pub fn emit_typed(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let id = self.writer.spirv.fresh();
        self.code.push_value(op, Operand { id, ty }, operands);
        id
    }

    pub fn block(&mut self, index: usize) -> Result<()> {
        self.current = index;
        for instruction in self.nest.blocks[index].instructions().filter(|at| at.next().is_some()) {
            let Some(id) = self.instruction(instruction).map_err(|error| error.at(instruction))? else { continue };
            self.values.insert(instruction, id);
            if let Some(variable) = self.spills.get(&instruction) {
                self.code.push(Op::Store, &[*variable, id]);
            }
        }
        Ok(())
    }

    pub fn edge(&mut self, from: usize, to: usize) -> Result<()> {
        self.current = from;
        for (phi, value) in self.copies.remove(&(from, to)).unwrap_or_default() {
            let value = self.value(value)?;
            self.code.push(Op::Store, &[self.phis[&phi], value]);
        }
        Ok(())
    }

    fn instruction(&mut self, instruction: Value<'c>) -> Result<Option<Id>> {
        use Opcode::*;
        match instruction.opcode().expect("it is an instruction") {
            Phi => self.emit(Op::Load, instruction.ty(), &[self.phis[&instruction]]).map(Some),
            Load | Store | AtomicRmw | CmpXchg => self.access(instruction),
            Fence => self.fence(instruction.ordering(), &instruction.sync_scope()).map(|()| None),
            Alloca => self.variable(instruction.allocated_type()).map(Some),
            GetElementPtr => self.address(instruction),
            Call => self.call(instruction),
            opcode => self.compute(instruction, opcode).map(Some),
        }
    }
}
