//! The blocks that all threads of a work-group are proved to run together.

use llvm::{Block, Function, Module, Opcode, Ordering, Place, Spir, Value, ValueKind};
use rustc_hash::FxHashSet;

use crate::{control_dependents, is_closed, origins};

/// Each round finds the branches that vary because of the last round's. Past this many, nothing is proved.
const MOST_ROUNDS: usize = 16;

/// How the result of an instruction may differ between threads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variation {
    Never,
    WithArguments,
    Always,
}

/// Says how an instruction varies. It must answer for each call of a declaration, and may leave the rest to us.
type Rule<'r, 'c> = &'r dyn Fn(Value<'c>) -> Option<Variation>;

pub struct Uniformity<'r, 'c> {
    rule: Rule<'r, 'c>,
    /// A function stands for its result.
    varying: FxHashSet<Value<'c>>,
    pending: Vec<Value<'c>>,
    /// Those with a varying branch that has not been followed yet.
    stale: FxHashSet<Function<'c>>,
    divergent: FxHashSet<Block<'c>>,
}

impl<'r, 'c> Uniformity<'r, 'c> {
    pub fn of(module: &Module<'c>, rule: Rule<'r, 'c>) -> Self {
        let (varying, pending, stale, divergent) = Default::default();
        let mut this = Self { rule, varying, pending, stale, divergent };
        for function in module.definitions() {
            let is_kernel = function.is_spir_or_ptx_kernel();
            if !is_kernel && !is_closed(function) {
                function.parameters().for_each(|parameter| this.mark(parameter));
            }
            function.instructions().filter(|at| is_seed(*at, rule)).for_each(|seed| this.mark(seed));
        }
        for _ in 0..MOST_ROUNDS {
            this.spread();
            std::mem::take(&mut this.stale).into_iter().for_each(|function| this.follow_branches(function));
        }
        if !this.pending.is_empty() {
            this.divergent.extend(module.definitions().flat_map(Function::blocks));
        }
        this
    }

    /// Whether all the threads that enter the block's function together also run the block together.
    pub fn is_uniform(&self, block: Block<'c>) -> bool {
        !self.divergent.contains(&block)
    }

    /// Whether all the threads that compute a value together get the same. Its block must be uniform.
    pub fn is_same(&self, value: Value<'c>) -> bool {
        !self.varying.contains(&value)
    }

    fn mark(&mut self, value: Value<'c>) {
        if self.varying.insert(value) {
            self.pending.push(value);
        }
    }

    fn spread(&mut self) {
        while let Some(value) = self.pending.pop() {
            if let Some(function) = value.as_function() {
                function.calls().into_iter().for_each(|call| self.mark(call));
            } else if value.is(Opcode::Ret) {
                self.mark(*value.block().function());
            } else if value.is_terminator() {
                self.stale.insert(value.block().function());
            } else {
                value.uses().for_each(|at| self.reach(at.user, at.index));
            }
        }
    }

    fn reach(&mut self, user: Value<'c>, index: usize) {
        match user.called_function() {
            _ if (self.rule)(user) == Some(Variation::Never) => {}
            Some(callee) if !callee.is_declaration() => {
                callee.parameter(index).into_iter().for_each(|at| self.mark(at))
            }
            _ => self.mark(user),
        }
    }

    /// What is computed in divergent code varies, and so does a phi where the paths join.
    fn follow_branches(&mut self, function: Function<'c>) {
        let dependents = control_dependents(function, &self.varying);
        for block in function.blocks() {
            let is_new = dependents.contains(&block) && self.divergent.insert(block);
            if is_new {
                block.instructions().for_each(|instruction| self.mark(instruction));
                block.successors().flat_map(Block::phis).for_each(|phi| self.mark(phi));
            }
        }
    }
}

fn is_seed<'c>(instruction: Value<'c>, rule: Rule<'_, 'c>) -> bool {
    if let Some(variation) = rule(instruction) {
        return variation == Variation::Always;
    }
    match instruction.opcode() {
        Some(Opcode::Alloca | Opcode::AtomicRmw | Opcode::CmpXchg) => true,
        Some(Opcode::Load) => {
            let is_plain = !instruction.is_volatile() && instruction.ordering() == Ordering::NotAtomic;
            !is_plain || !origins(instruction.operand(0)).any(is_common_to_threads)
        }
        Some(Opcode::Call) => instruction.called_function().is_none_or(|callee| callee.is_declaration()),
        _ => false,
    }
}

/// Whether every thread finds the same at this address, unless the program has a race.
fn is_common_to_threads(address: Value<'_>) -> bool {
    let kernel = address.parent_function().filter(|owner| address.kind() == ValueKind::Argument && owner.is_kernel());
    let is_unwritten_argument = |kernel: Function<'_>| {
        let index = kernel.parameters().position(|parameter| parameter == address);
        index.is_some_and(|index| kernel.has_attribute(Place::Parameter(index), "readonly"))
    };
    matches!(address.ty().address_space(), Some(Spir::GLOBAL | Spir::CONSTANT | Spir::LOCAL))
        || kernel.is_some_and(is_unwritten_argument)
}
