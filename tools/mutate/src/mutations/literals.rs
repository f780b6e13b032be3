//! Changes numbers and enumerants.

use fastrand::Rng;
use spirv::Op;
use spv::grammar::{self, OperandKind};

use super::{Mutator, invented};

/// A small number, or one next to a power of two.
pub fn boundary(rng: &mut Rng) -> u32 {
    match rng.u8(..4) {
        0 => rng.u32(..5),
        1 => rng.u32(..20),
        2 => 1 << rng.u32(..8),
        _ => (1_u64 << rng.u32(..=32)).wrapping_add_signed(rng.i64(-1..=1)) as u32,
    }
}

/// A value that the grammar knows, if one turns up. Core values are small, and vendors have ranges above 4096.
pub fn enumerant(kind: OperandKind, rng: &mut Rng) -> u32 {
    let is_core = rng.bool();
    let mut guess = || match grammar::is_mask(kind) {
        true => (1 << rng.u32(..32) | 1 << rng.u32(..8)) >> rng.u32(..2),
        false if is_core => rng.u32(..64),
        false => rng.u32(4096..6600),
    };
    let known = std::iter::repeat_with(&mut guess).take(400).find(|&value| grammar::enumerant(kind, value).is_some());
    known.unwrap_or_else(|| rng.u32(..12))
}

fn is_number(kind: OperandKind) -> bool {
    matches!(kind, OperandKind::LiteralInteger | OperandKind::LiteralContextDependentNumber | OperandKind::LiteralFloat)
}

pub fn change_number(mutator: &mut Mutator) -> Option<()> {
    let place = mutator.operand(|it, operand| it.op != Op::Line && is_number(operand.kind))?;
    let (word, everywhere, choice) = (boundary(mutator.rng), mutator.rng.u8(..4) == 0, mutator.rng.usize(..));
    let words = &mut mutator.at(place).words;
    let index = choice % words.len();
    if everywhere {
        words.fill(word)
    } else {
        words[index] = word
    }
    Some(())
}

pub fn change_enumerant(mutator: &mut Mutator) -> Option<()> {
    let is_enumerant = |kind| !is_number(kind) && !grammar::is_id(kind) && kind != OperandKind::LiteralString;
    let (at, slot) = mutator.operand(|_, operand| is_enumerant(operand.kind))?;
    let kind = mutator.at((at, slot)).kind;
    match mutator.rng.u8(..4) {
        0 => mutator.at((at, slot)).words[0] = boundary(mutator.rng),
        1 => mutator.at((at, slot)).words[0] = enumerant(kind, mutator.rng),
        _ => {
            let with_parameters = invented::operands(mutator, at, kind);
            mutator.draft.instructions[at].operands.splice(slot..=slot, with_parameters);
        }
    }
    Some(())
}

/// The debug sets end near 110, with a few more from 200. OpenCL.std ends near 205.
pub fn change_extended_opcode(mutator: &mut Mutator) -> Option<()> {
    let place = mutator.operand(|_, operand| operand.kind == OperandKind::LiteralExtInstInteger)?;
    let end = mutator.rng.choice([40, 210])?;
    mutator.at(place).words[0] = mutator.rng.u32(..end);
    Some(())
}
