//! The steps of a plan, as SPIR-V's structured control flow.

use analysis::Member;
use common::Result;
use llvm::{Metadata, Value};
use mapping::loops::HINTS;
use rustc_hash::FxHashMap;
use spirv::{LoopControl, Op, SelectionControl};
use spirv_builder::Id;

use super::{function::FunctionWriter, types::literal};
use crate::structure::{Condition, Labels, Step};

/// One that has begun and not ended.
enum Construct {
    /// `otherwise` is the block of the second arm, until that begins.
    If {
        merge: Id,
        otherwise: Option<Id>,
    },
    /// The arms that have not begun, by the block that they lead to.
    Switch {
        merge: Id,
        arms: FxHashMap<usize, Id>,
    },
    Loop {
        merge: Id,
        header: Id,
        next: Id,
    },
}

struct Control<'a, 'w, 'm, 'c> {
    f: &'a mut FunctionWriter<'w, 'm, 'c>,
    constructs: Vec<Construct>,
    /// Whether the current SPIR-V block has its terminator.
    is_closed: bool,
    label: Option<Id>,
    result: Option<Id>,
}

pub(super) fn write(f: &mut FunctionWriter<'_, '_, '_>, steps: &[Step]) -> Result<()> {
    let mut control = Control { f, constructs: Vec::new(), is_closed: false, label: None, result: None };
    let (last, steps) = match steps {
        [earlier @ .., Step::Return(block)] => (Some(*block), earlier),
        _ => (None, steps),
    };
    steps.iter().try_for_each(|step| control.step(*step))?;
    let ty = control.f.function.signature().result();
    if ty.is_void() {
        control.f.code.push(Op::Return, &[]);
        return Ok(());
    }
    let result = match last {
        Some(block) => control.terminator_operand(block)?,
        None => {
            let variable = control.result()?;
            control.f.emit(Op::Load, ty, &[variable])?
        }
    };
    control.f.code.push(Op::ReturnValue, &[result]);
    Ok(())
}

impl<'c> Control<'_, '_, '_, 'c> {
    fn step(&mut self, step: Step) -> Result<()> {
        match step {
            Step::Code(block) => self.f.block(block)?,
            Step::Edge { from, to } => self.f.edge(from, to)?,
            Step::Return(_) if self.f.function.signature().result().is_void() => {}
            Step::Return(block) => {
                let operands = [self.result()?, self.terminator_operand(block)?];
                self.f.code.push(Op::Store, &operands);
            }
            Step::SetLabel(label) => {
                let operands = [self.label()?, self.f.writer.word(label)];
                self.f.code.push(Op::Store, &operands);
            }
            Step::If(condition) => self.begin_if(condition)?,
            Step::Switch(block) => self.begin_switch(block)?,
            Step::Loop(index) => {
                self.begin_loop(index);
                self.f.begin_iteration(index)?;
            }
            Step::Else | Step::Case(_) => self.next_arm(step),
            Step::Break => {
                let innermost =
                    self.constructs.iter().rev().find(|construct| matches!(construct, Construct::Loop { .. }));
                let Some(&Construct::Loop { merge, .. }) = innermost else { unreachable!("only a loop has exits") };
                self.branch(merge);
            }
            Step::End => self.end(),
        }
        Ok(())
    }

    fn terminator(&self, block: usize) -> Value<'c> {
        self.f.nest.blocks[block].terminator().expect("a block has a terminator")
    }

    fn terminator_operand(&mut self, block: usize) -> Result<Id> {
        let terminator = self.terminator(block);
        self.f.current = block;
        self.f.operand(terminator, 0).map_err(|error| error.at(terminator))
    }

    fn label(&mut self) -> Result<Id> {
        let variable = self.label.map_or_else(|| self.f.variable(self.f.function.context().int(32)), Ok)?;
        Ok(*self.label.insert(variable))
    }

    fn result(&mut self) -> Result<Id> {
        let variable = self.result.map_or_else(|| self.f.variable(self.f.function.signature().result()), Ok)?;
        Ok(*self.result.insert(variable))
    }

    fn fresh<const N: usize>(&mut self) -> [Id; N] {
        [(); N].map(|()| self.f.writer.spirv.fresh())
    }

    fn branch(&mut self, target: Id) {
        if !std::mem::replace(&mut self.is_closed, true) {
            self.f.code.push(Op::Branch, &[target]);
        }
    }

    fn begin_block(&mut self, label: Id) {
        self.f.code.push(Op::Label, &[label]);
        self.is_closed = false;
    }

    fn test_label(&mut self, Labels { first, count }: Labels, is_inside: bool) -> Result<Id> {
        let (context, variable) = (self.f.function.context(), self.label()?);
        let (label, first) = (self.f.emit(Op::Load, context.int(32), &[variable])?, self.f.writer.word(first));
        if count == 1 {
            return self.f.emit(if is_inside { Op::IEqual } else { Op::INotEqual }, context.bool(), &[label, first]);
        }
        let operands = [self.f.emit(Op::ISub, context.int(32), &[label, first])?, self.f.writer.word(count)];
        self.f.emit(if is_inside { Op::ULessThan } else { Op::UGreaterThanEqual }, context.bool(), &operands)
    }

    fn begin_if(&mut self, condition: Condition) -> Result<()> {
        let condition = match condition {
            Condition::Branch(block) => self.terminator_operand(block)?,
            Condition::LabelIn(labels) => self.test_label(labels, true)?,
            Condition::LabelOutside(labels) => self.test_label(labels, false)?,
        };
        let [then, otherwise, merge] = self.fresh();
        self.f.code.push(Op::SelectionMerge, &[merge, SelectionControl::NONE.bits()]);
        self.f.code.push(Op::BranchConditional, &[condition, then, otherwise]);
        self.begin_block(then);
        self.constructs.push(Construct::If { merge, otherwise: Some(otherwise) });
        Ok(())
    }

    fn begin_switch(&mut self, block: usize) -> Result<()> {
        let (nest, switch, [merge]) = (self.f.nest, self.terminator(block), self.fresh());
        let arms: FxHashMap<_, _> =
            nest.successors[block].iter().map(|to| (*to, self.f.writer.spirv.fresh())).collect();
        let mut operands = vec![self.terminator_operand(block)?, arms[&nest.successors[block][0]]];
        for (value, target) in switch.cases() {
            operands.extend(literal(value));
            operands.push(arms[&nest.index_of[&target]]);
        }
        self.f.code.push(Op::SelectionMerge, &[merge, SelectionControl::NONE.bits()]);
        self.f.code.push(Op::Switch, &operands);
        self.is_closed = true;
        self.constructs.push(Construct::Switch { merge, arms });
        Ok(())
    }

    fn begin_loop(&mut self, index: usize) {
        let [header, body, next, merge] = self.fresh();
        self.branch(header);
        self.begin_block(header);
        let members = self.f.nest.loops[index].members.iter();
        let mut hints = members.filter_map(|member| match *member {
            Member::Block(block) => self.terminator(block).metadata("llvm.loop"),
            Member::Loop(_) => None,
        });
        let control = hints.next().and_then(unrolling).unwrap_or(LoopControl::NONE);
        self.f.code.push(Op::LoopMerge, &[merge, next, control.bits()]);
        self.branch(body);
        self.begin_block(body);
        self.constructs.push(Construct::Loop { merge, header, next });
    }

    fn next_arm(&mut self, step: Step) {
        let (merge, arm) = match (self.constructs.last_mut(), step) {
            (Some(Construct::If { merge, otherwise }), Step::Else) => (*merge, otherwise.take()),
            (Some(Construct::Switch { merge, arms }), Step::Case(target)) => (*merge, arms.remove(&target)),
            _ => unreachable!("an arm is in its own construct"),
        };
        self.branch(merge);
        self.begin_block(arm.expect("each arm begins once"));
    }

    fn end(&mut self) {
        let (merge, mut empty_arms): (_, Vec<_>) = match self.constructs.pop().expect("each construct ends once") {
            Construct::If { merge, otherwise } => (merge, otherwise.into_iter().collect()),
            Construct::Switch { merge, arms } => (merge, arms.into_values().collect()),
            Construct::Loop { merge, header, next } => {
                self.branch(next);
                self.begin_block(next);
                self.branch(header);
                (merge, Vec::new())
            }
        };
        self.branch(merge);
        empty_arms.sort_unstable();
        for arm in empty_arms {
            self.begin_block(arm);
            self.branch(merge);
        }
        self.begin_block(merge);
    }
}

fn unrolling(hints: Metadata<'_>) -> Option<LoopControl> {
    let has =
        |name: &str| hints.operands().any(|hint| hint.operand(0).and_then(Metadata::bytes) == Some(name.as_bytes()));
    HINTS
        .iter()
        .find(|row| row.1.intersects(LoopControl::UNROLL | LoopControl::DONT_UNROLL) && has(row.0))
        .map(|row| row.1)
}
