//! Makes operands name other things.

use spirv::Op;
use spv::grammar::OperandKind;

use super::{Mutator, pick};
use crate::draft::Instruction;

pub fn is_type(instruction: &Instruction) -> bool {
    instruction.op.is_type()
}

/// Whether instructions can compute with it. Debug info has results too, which would crowd the values out.
pub fn is_value(instruction: &Instruction) -> bool {
    instruction.ty().is_some() && !matches!(instruction.op, Op::ExtInst | Op::Function)
}

fn any_reference(mutator: &mut Mutator) -> Option<(usize, usize)> {
    mutator.operand(|it, operand| it.op != Op::Name && operand.is_reference())
}

/// Another value, another type, or else another result of the same opcode.
pub fn swap_for_similar(mutator: &mut Mutator) -> Option<()> {
    let place = any_reference(mutator)?;
    let id = mutator.at(place).words[0];
    let old = mutator.draft.definition(id)?.clone();
    mutator.at(place).words[0] = match mutator.rng.bool() {
        true if is_value(&old) => mutator.visible(place.0, is_value),
        true if is_type(&old) => mutator.visible(place.0, is_type),
        false if is_value(&old) => mutator.visible(place.0, |it| it.ty() == old.ty()),
        _ => pick(mutator.rng, mutator.draft.instructions.iter().filter(|it| it.op == old.op))?.id(),
    }?;
    Some(())
}

pub fn swap_for_any(mutator: &mut Mutator) -> Option<()> {
    let place = any_reference(mutator)?;
    mutator.at(place).words[0] = pick(mutator.rng, mutator.draft.instructions.iter().filter_map(Instruction::id))?;
    Some(())
}

/// In debug info this gives cycles, and nodes of the wrong kind.
pub fn swap_in_extended_instruction(mutator: &mut Mutator) -> Option<()> {
    let at = mutator.instruction(|it| it.op == Op::ExtInst)?;
    let slot = mutator.rng.choice(4..mutator.draft.instructions[at].operands.len())?;
    let other = mutator.instruction(|it| matches!(it.op, Op::ExtInst | Op::Constant))?;
    let other = if mutator.rng.u8(..8) == 0 { at } else { other };
    mutator.at((at, slot)).words[0] = mutator.draft.instructions[other].id()?;
    Some(())
}

pub fn swap_type(mutator: &mut Mutator) -> Option<()> {
    let place = mutator.operand(|_, operand| operand.kind == OperandKind::IdResultType)?;
    mutator.at(place).words[0] = mutator.visible(place.0, is_type)?;
    Some(())
}

/// A module whose types still agree gets past the first checks.
pub fn retype_everywhere(mutator: &mut Mutator) -> Option<()> {
    let at = mutator.instruction(is_type)?;
    let (old, new) = (mutator.draft.instructions[at].id()?, mutator.visible(mutator.draft.globals_end(), is_type)?);
    let users = mutator.draft.instructions.iter_mut().filter(|it| it.op != Op::Constant && it.id() != Some(new));
    for operand in users.flat_map(|it| &mut it.operands).filter(|it| it.is_reference() && it.words[0] == old) {
        operand.words[0] = new;
    }
    Some(())
}

pub fn swap_for_undefined(mutator: &mut Mutator) -> Option<()> {
    let place = mutator.operand(|_, operand| spv::grammar::is_id(operand.kind))?;
    let own = mutator.draft.instructions[place.0].id().unwrap_or(1);
    let ids = [0, own, mutator.draft.fresh_id(), mutator.draft.bound, u32::MAX];
    mutator.at(place).words[0] = mutator.rng.choice(ids)?;
    Some(())
}
