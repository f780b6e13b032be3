//! Branches and returns.

use common::Result;
use llvm::{Metadata, Opcode, Value};
use spirv::Op;
use spirv_builder::Words;

use super::FunctionWriter;
use crate::{module::literal, writer::not_legal};

impl<'c> FunctionWriter<'_, '_, 'c> {
    pub(super) fn terminator(&mut self, instruction: Value<'c>, opcode: Opcode) -> Result<()> {
        let block = instruction.block();
        self.cast_for_phis(block)?;
        let mut operands: Words = instruction.successors().map(|target| self.labels[&target]).collect();
        let op = match (opcode, instruction.operand_count()) {
            (Opcode::Ret, 0) => Op::Return,
            (Opcode::Ret, _) => {
                let ty = self.writer.signature(block.function())?.result;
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
                    operands.push(self.labels[&target]);
                }
                Op::Switch
            }
            _ => Op::Unreachable,
        };
        self.loops.merge(block, &self.labels, &mut self.code);
        self.code.push(op, &operands);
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
