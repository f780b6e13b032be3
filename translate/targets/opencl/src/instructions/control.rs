//! Branches, returns and phis.

use common::Result;
use llvm::{Block, Function, Metadata, Opcode, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;

use crate::{
    module::literal,
    output::Id,
    writer::{Operand, Words, Writer, not_legal},
};

/// A phi may name values that come later, so its operands are filled in when the function ends.
#[derive(Default)]
pub struct Phis<'c> {
    /// The position of an operand's word, and the phi, value and block that it is for.
    holes: Vec<(usize, Value<'c>, Value<'c>, Block<'c>)>,
    /// The pointers that a block hands to phis, which it must cast to their types before it branches.
    handed: FxHashMap<Block<'c>, Vec<(Value<'c>, Value<'c>)>>,
    cast: FxHashMap<(Value<'c>, Block<'c>), Id>,
}

impl<'c> Writer<'_, 'c> {
    pub(super) fn plan_phis(&mut self, function: Function<'c>) {
        for phi in function.blocks().flat_map(Block::phis).filter(|phi| phi.ty().is_pointer()) {
            phi.incoming().for_each(|(value, from)| self.body.phis.handed.entry(from).or_default().push((phi, value)));
        }
    }

    pub(super) fn phi(&mut self, phi: Value<'c>) -> Result<Operand> {
        let ty = self.chosen_type(phi)?;
        let (mut operands, mut seen) = (Words::new(), FxHashSet::default());
        let first = self.out.code.words.len() + 3;
        // LLVM has an entry for each edge, and SPIR-V for each block.
        let is_short = phi.operand_count() <= 2;
        for (value, from) in phi.incoming() {
            let label = self.body.labels[&from];
            if if is_short { operands.get(1) != Some(&label) } else { seen.insert(label) } {
                self.body.phis.holes.push((first + operands.len(), phi, value, from));
                operands.extend([0, label]);
            }
        }
        if operands.len() + 2 > crate::output::MOST_OPERANDS {
            return Err(not_legal(format_args!("a phi of {} blocks", operands.len() / 2)));
        }
        Ok(self.emit(Op::Phi, ty, &operands))
    }

    pub(super) fn complete_phis(&mut self) -> Result<()> {
        for (position, phi, value, from) in std::mem::take(&mut self.body.phis.holes) {
            self.out.code.words[position] = match self.body.phis.cast.get(&(phi, from)) {
                Some(id) => *id,
                None => self.id(value).map_err(|error| error.at(phi))?,
            };
        }
        Ok(())
    }

    pub(super) fn terminator(&mut self, instruction: Value<'c>, opcode: Opcode) -> Result<()> {
        let block = instruction.block();
        for (phi, value) in self.body.phis.handed.remove(&block).unwrap_or_default() {
            let ty = self.chosen_type(phi)?;
            let id = self.id_as(value, ty)?;
            self.body.phis.cast.insert((phi, block), id);
        }
        let mut operands: Words = instruction.successors().map(|target| self.body.labels[&target]).collect();
        let op = match (opcode, instruction.operand_count()) {
            (Opcode::Ret, 0) => Op::Return,
            (Opcode::Ret, _) => {
                let ty = self.signature(block.function())?.result;
                operands.push(self.id_as(instruction.operand(0), ty)?);
                Op::ReturnValue
            }
            (Opcode::Br, 1) => Op::Branch,
            // From version 1.6 the two targets must differ.
            (Opcode::Br, _) if operands[0] == operands[1] => {
                operands.pop();
                Op::Branch
            }
            (Opcode::Br, _) => {
                operands.insert(0, self.id(instruction.operand(0))?);
                operands.extend(branch_weights(instruction).into_iter().flatten());
                Op::BranchConditional
            }
            (Opcode::Switch, _) if instruction.operand(0).ty().is_bool() => return Err(not_legal("a switch on i1")),
            (Opcode::Switch, _) => {
                operands = Words::from_slice(&[self.id(instruction.operand(0))?, operands[0]]);
                for (value, target) in instruction.cases() {
                    operands.extend(literal(value)?);
                    operands.push(self.body.labels[&target]);
                }
                Op::Switch
            }
            _ => Op::Unreachable,
        };
        self.loop_merge(block);
        self.out.code.push(op, &operands);
        Ok(())
    }
}

/// SPIR-V wants a sum that is not zero and fits a word.
fn branch_weights(branch: Value<'_>) -> Option<[u32; 2]> {
    let node =
        branch.metadata("prof").filter(|node| node.operand(0).and_then(Metadata::bytes) == Some(b"branch_weights"))?;
    let weights: [u32; 2] = node.operands().filter_map(Metadata::as_u32).collect::<Vec<_>>().try_into().ok()?;
    weights[0].checked_add(weights[1]).filter(|sum| *sum > 0).map(|_| weights)
}
