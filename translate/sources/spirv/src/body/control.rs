//! Branches, phis and loop hints.

use common::{Error, Result};
use llvm::{Block, Builder, Metadata, Value};
use mapping::loops::{HINTS, Operand};
use rustc_hash::FxHashMap;
use spirv::{LoopControl, Op};

use crate::{
    budget::OPERAND,
    globals::literal,
    reader::{Reader, needs, require},
    source::{Id, Inst},
};

impl<'m, 'c> Reader<'m, 'c> {
    /// Translates the instruction if it ends a block, and says whether it does.
    pub(super) fn terminator(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<bool> {
        match inst.op {
            Op::Branch => builder.branch(self.edge(inst.take::<1>()?[0])?),
            Op::BranchConditional => {
                let ([condition, yes, no], weights) = inst.split()?;
                let condition = self.value_of(condition, self.context.bool())?;
                let branch = builder.branch_if(condition, self.edge(yes)?, self.edge(no)?);
                if let &[yes, no] = weights {
                    let context = self.context;
                    let weights = [context.md_string("branch_weights"), context.md_i32(yes), context.md_i32(no)];
                    branch.set_metadata("prof", context.md_node(&weights));
                }
                branch
            }
            Op::Switch => self.switch(builder, inst)?,
            Op::Return => {
                require(self.state().function.signature().result().is_void(), "a function that returns void")?;
                builder.ret(None)
            }
            Op::ReturnValue => {
                let ty = self.state().function.signature().result();
                builder.ret(Some(self.value_of(inst.take::<1>()?[0], ty)?))
            }
            Op::Unreachable => builder.unreachable(),
            _ => return Ok(false),
        };
        Ok(true)
    }

    /// Records an edge from the current block.
    fn edge(&mut self, label: Id) -> Result<Block<'c>> {
        let target = self.block_index(label)?;
        require(target != 0, "a target other than the function's first block")?;
        let state = self.state();
        state.reach(target);
        state.blocks[target].predecessors.push(state.current);
        Ok(state.blocks[target].llvm)
    }

    fn switch(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Value<'c>> {
        let ([selector, default], cases) = inst.split()?;
        let selector = self.value(selector)?;
        let words = selector.ty().int_width().ok_or_else(|| needs("an integer selector"))?.div_ceil(32) as usize;
        require(cases.len() % (words + 1) == 0, "literals as wide as its selector")?;
        let switch = builder.switch(selector, self.edge(default)?);
        for case in cases.chunks(words + 1) {
            let value = literal(selector.ty(), &case[..words])?;
            self.source.budget.spend(self.scales.constant(value))?;
            switch.add_case(value, self.edge(case[words])?);
        }
        Ok(switch)
    }

    /// SPIR-V lists each parent block once, and LLVM each edge.
    pub(super) fn complete_phis(&mut self) -> Result<()> {
        let blocks = &self.state().blocks;
        let indices: FxHashMap<_, _> = blocks.iter().enumerate().map(|(index, block)| (block.llvm, index)).collect();
        let mut values = FxHashMap::default();
        for (inst, phi) in std::mem::take(&mut self.state().phis) {
            values.clear();
            self.complete_phi(inst, phi, indices[&phi.block()], &mut values)
                .map_err(|error| self.source.locate(error, inst.raw))?;
        }
        Ok(())
    }

    fn complete_phi(
        &mut self,
        inst: Inst,
        phi: Value<'c>,
        block: usize,
        values: &mut FxHashMap<usize, Value<'c>>,
    ) -> Result<()> {
        let (pairs, []) = inst.operands.as_chunks() else { return Err(needs("a parent for each value")) };
        for &[value, parent] in pairs {
            values.insert(self.block_index(parent)?, self.value_of(value, phi.ty())?);
        }
        // A switch may reach the block by many edges, each of which repeats a value.
        let repeats = self.state().blocks[block].predecessors.len().saturating_sub(values.len()) as u64;
        if repeats > 0 {
            let heaviest = pairs.iter().map(|&[value, _]| self.weight(value)).max().unwrap_or_default();
            self.source.budget.spend(repeats * (OPERAND + heaviest))?;
        }
        let blocks = &self.state().blocks;
        for parent in &blocks[block].predecessors {
            let missing =
                || Error::invalid(format!("no value is given for the parent %{}", blocks[*parent].label.operands[0]));
            phi.add_incoming(*values.get(parent).ok_or_else(missing)?, blocks[*parent].llvm);
        }
        Ok(())
    }

    /// SPIR-V marks a loop's header, and LLVM the branches back to it.
    pub(super) fn attach_loop_hints(&mut self) -> Result<()> {
        for (inst, header) in std::mem::take(&mut self.state().loops) {
            let labels = if inst.op == Op::LoopMerge { 2 } else { 0 };
            let hints = Inst { operands: inst.operands.get(labels..).unwrap_or_default(), ..inst };
            let ([control], parameters) = hints.split().map_err(|error| self.source.locate(error, inst.raw))?;
            let node = self.context.md_self_node(&self.loop_hints(LoopControl::from_bits_retain(control), parameters));
            let blocks = &self.state().blocks;
            let mut latches: Vec<_> = blocks[header].predecessors.iter().filter(|&&parent| parent >= header).collect();
            if latches.is_empty() {
                // Some producers mark the latch of a loop that tests at its end.
                latches.push(&header);
            }
            for branch in latches.into_iter().filter_map(|&latch| blocks[latch].llvm.terminator()) {
                branch.set_metadata("llvm.loop", node);
            }
        }
        Ok(())
    }

    fn loop_hints(&self, control: LoopControl, parameters: &[u32]) -> Vec<Metadata<'c>> {
        let parameter = |wanted: LoopControl| {
            let earlier = spv::grammar::bits(control.bits() & (wanted.bits() - 1)).map(LoopControl::from_bits_retain);
            let index = earlier.fold(0, |index, bit| index + parameter_count(bit, parameters.get(index)));
            parameters.get(index).copied().filter(|_| control.contains(wanted))
        };
        let unroll = match (control.contains(LoopControl::UNROLL), parameter(LoopControl::PARTIAL_COUNT)) {
            _ if control.contains(LoopControl::DONT_UNROLL) => Some(("llvm.loop.unroll.disable", None)),
            // SPIR-V has no bit for full unrolling, and producers write this for it.
            (true, Some(1)) => Some(("llvm.loop.unroll.full", None)),
            (_, Some(count @ 1..)) => Some(("llvm.loop.unroll.count", Some(count))),
            (true, _) => Some(("llvm.loop.unroll.enable", None)),
            (false, _) => None,
        };
        let mut seen = LoopControl::UNROLL | LoopControl::DONT_UNROLL | LoopControl::PARTIAL_COUNT;
        let others = HINTS.iter().filter(|row| control.contains(row.1)).filter_map(|&(name, bit, operand)| {
            let value = match operand {
                _ if seen.contains(bit) => return None,
                Operand::None => None,
                Operand::Zero => parameter(bit).filter(|value| *value == 0).map(|_| None)?,
                Operand::Number => Some(parameter(bit)?),
            };
            seen |= bit;
            Some((name, value))
        });
        let context = self.context;
        let node = |(name, value): (&str, Option<u32>)| match value {
            Some(value) => context.md_node(&[context.md_string(name), context.md_i32(value)]),
            None => context.md_node(&[context.md_string(name)]),
        };
        unroll.into_iter().chain(others).map(node).collect()
    }
}

/// The number of words that a loop control takes, given the first of them.
fn parameter_count(bit: LoopControl, first: Option<&u32>) -> usize {
    match bit {
        LoopControl::UNROLL | LoopControl::DONT_UNROLL | LoopControl::DEPENDENCY_INFINITE => 0,
        LoopControl::NO_FUSION_ALTERA => 0,
        LoopControl::DEPENDENCY_ARRAY_ALTERA => 1 + 2 * first.map_or(0, |pairs| *pairs as usize),
        // Three numbers of 64 bits.
        LoopControl::LOOP_COUNT_ALTERA => 6,
        _ => 1,
    }
}
