//! Changes whole instructions.

use std::collections::HashMap;

use spirv::Op;
use spv::grammar::{self, OperandKind};

use super::{Mutator, ids, invented, pick};
use crate::draft::{Instruction, Operand};

/// The most definitions that come along with a spliced instruction.
const MOST_IMPORTS: usize = 64;

/// To an opcode of the same class and with the same results, so that the rest of the module still fits.
pub fn change_opcode(mutator: &mut Mutator) -> Option<()> {
    let at = mutator.instruction(|it| !it.op.is_debug())?;
    let old = mutator.draft.instructions[at].op;
    let class = |op: Op| (grammar::results(op), op.is_type(), op.is_constant(), op.is_annotation());
    // Neighbours in the numbering mostly take the same operands.
    let is_near = mutator.rng.bool();
    let candidates = std::iter::repeat_with(|| match is_near {
        true => Op::from_u32((old as u32).wrapping_add_signed(mutator.rng.i32(-8..=8))),
        false => Some(invented::kernel_opcode(mutator.rng)),
    });
    mutator.draft.instructions[at].op =
        candidates.take(64).flatten().find(|&op| op != old && class(op) == class(old))?;
    Some(())
}

pub fn change_operand_count(mutator: &mut Mutator) -> Option<()> {
    let (at, slot) = mutator.operand(|it, operand| !it.op.is_debug() && operand.kind != OperandKind::IdResult)?;
    let operands = &mut mutator.draft.instructions[at].operands;
    match mutator.rng.u8(..4) {
        0 => operands.truncate(slot),
        1 => _ = operands.remove(slot),
        2 => operands.insert(slot, operands[slot].clone()),
        _ => operands.extend(vec![operands[slot].clone(); 1 << mutator.rng.u8(..5)]),
    }
    Some(())
}

pub fn delete(mutator: &mut Mutator) -> Option<()> {
    let at = mutator.instruction(|it| it.op != Op::Name)?;
    mutator.draft.instructions.remove(at);
    Some(())
}

pub fn duplicate(mutator: &mut Mutator) -> Option<()> {
    let at = mutator.instruction(|it| it.op != Op::Name)?;
    let mut copy = mutator.draft.instructions[at].clone();
    if mutator.rng.bool() {
        let results = copy.operands.iter_mut().filter(|operand| operand.kind == OperandKind::IdResult);
        results.for_each(|result| result.words[0] = mutator.draft.fresh_id());
    }
    mutator.draft.instructions.insert(at, copy);
    Some(())
}

pub fn relocate(mutator: &mut Mutator) -> Option<()> {
    let from = mutator.instruction(|it| it.op != Op::Name)?;
    let instructions = &mut mutator.draft.instructions;
    let moved = instructions.remove(from);
    let reach = mutator.rng.choice([3, instructions.len()])?;
    instructions.insert(mutator.rng.usize(from.saturating_sub(reach)..=instructions.len().min(from + reach)), moved);
    Some(())
}

/// Copies an instruction of the donor's with the types and constants that it needs, or with one of ours instead.
pub fn splice(mutator: &mut Mutator) -> Option<()> {
    let donor = mutator.donor;
    let from = pick(mutator.rng, (0..donor.instructions.len()).filter(|&at| !donor.instructions[at].op.is_debug()))?;
    let mut at = if from < donor.globals_end() { mutator.draft.globals_end() } else { invented::in_block(mutator)? };
    let mut import = Import { ids: HashMap::new(), globals: Vec::new() };
    let mut copy = import.copy(mutator, &donor.instructions[from]);
    let references = (0..copy.operands.len()).filter(|&slot| copy.operands[slot].is_reference());
    if let Some(slot) = pick(mutator.rng, references).filter(|_| mutator.rng.u8(..4) > 0) {
        let is_type = copy.operands[slot].kind == OperandKind::IdResultType || copy.op.is_type();
        copy.operands[slot].words[0] = mutator.visible(at, if is_type { ids::is_type } else { ids::is_value })?;
    }
    let globals_end = mutator.draft.globals_end();
    at += import.globals.len();
    mutator.draft.instructions.splice(globals_end..globals_end, import.globals);
    mutator.draft.instructions.insert(at, copy);
    Some(())
}

struct Import {
    /// Our id for each of the donor's.
    ids: HashMap<u32, u32>,
    globals: Vec<Instruction>,
}

impl Import {
    fn copy(&mut self, mutator: &mut Mutator, original: &Instruction) -> Instruction {
        let mut copy = original.clone();
        for operand in copy.operands.iter_mut().filter(|operand| grammar::is_id(operand.kind)) {
            let is_reference = operand.is_reference();
            operand.words[0] = self.id(mutator, operand.words[0], is_reference);
        }
        copy
    }

    /// A value that the donor computes in a function becomes an `OpUndef`.
    fn id(&mut self, mutator: &mut Mutator, theirs: u32, needs_definition: bool) -> u32 {
        if let Some(&ours) = self.ids.get(&theirs) {
            return ours;
        }
        let (ours, donor) = (mutator.draft.fresh_id(), mutator.donor);
        self.ids.insert(theirs, ours);
        if needs_definition && self.ids.len() < MOST_IMPORTS {
            let global = donor.instructions[..donor.globals_end()].iter().find(|it| it.id() == Some(theirs));
            let definition = global.cloned().or_else(|| {
                let ty = Operand::word(OperandKind::IdResultType, donor.definition(theirs)?.ty()?);
                Some(Instruction { op: Op::Undef, operands: vec![ty, Operand::word(OperandKind::IdResult, theirs)] })
            });
            let copy = definition.map(|definition| self.copy(mutator, &definition));
            self.globals.extend(copy);
        }
        ours
    }
}
