//! Makes new instructions from the grammar, with whatever ids are at hand.

use std::sync::LazyLock;

use fastrand::Rng;
use rspirv::grammar::INSTRUCTION_TABLE;
use spirv::Op;
use spv::grammar::{self, LogicalOperand, OperandKind, OperandQuantifier};

use super::{Mutator, ids, literals, strings};
use crate::draft::{Instruction, Operand};

/// Any opcode, but mostly one of the core, where the translator has the most to do.
pub fn kernel_opcode(rng: &mut Rng) -> Op {
    static ALL: LazyLock<Vec<Op>> = LazyLock::new(|| INSTRUCTION_TABLE.iter().map(|entry| entry.opcode).collect());
    let core = Op::from_u32(rng.u32(..=Op::PtrDiff as u32)).filter(|_| rng.u8(..3) > 0);
    core.unwrap_or_else(|| ALL[rng.usize(..ALL.len())])
}

/// An index at which an instruction is inside a block.
pub fn in_block(mutator: &mut Mutator) -> Option<usize> {
    mutator.instruction(|it| matches!(it.op, Op::Return | Op::ReturnValue | Op::Branch | Op::Store | Op::FunctionCall))
}

/// An operand of this kind for the instruction at an index, with the parameters that it brings.
pub fn operands(mutator: &mut Mutator, at: usize, kind: OperandKind) -> Vec<Operand> {
    use OperandKind::*;
    let word = match kind {
        PairLiteralIntegerIdRef => return [LiteralInteger, IdRef].map(|half| operands(mutator, at, half)).concat(),
        PairIdRefLiteralInteger => return [IdRef, LiteralInteger].map(|half| operands(mutator, at, half)).concat(),
        PairIdRefIdRef => return [IdRef, IdRef].map(|half| operands(mutator, at, half)).concat(),
        LiteralString => return vec![Operand::string(&strings::any(mutator).unwrap_or_default())],
        LiteralSpecConstantOpInteger => {
            let op = kernel_opcode(mutator.rng);
            let inner = fill(mutator, at, grammar::instruction(op).operands.get(2..).unwrap_or_default());
            return [vec![Operand::word(kind, op as u32)], inner].concat();
        }
        IdResult => Some(mutator.draft.fresh_id()),
        IdResultType => mutator.visible(at, ids::is_type),
        IdScope | IdMemorySemantics if mutator.rng.u8(..4) > 0 => mutator.visible(at, |it| it.op == Op::Constant),
        IdRef if mutator.rng.u8(..16) == 0 => mutator.visible(at, |_| true),
        IdRef | IdScope | IdMemorySemantics => mutator.visible(at, ids::is_value),
        LiteralInteger | LiteralFloat | LiteralContextDependentNumber => Some(literals::boundary(mutator.rng)),
        LiteralExtInstInteger => Some(mutator.rng.u32(..210)),
        _ => Some(literals::enumerant(kind, mutator.rng)),
    };
    let word = word.unwrap_or(1);
    let parameters = grammar::enumerant(kind, word).map(|known| known.additional_operands()).unwrap_or_default();
    [vec![Operand::word(kind, word)], fill(mutator, at, &parameters)].concat()
}

fn fill(mutator: &mut Mutator, at: usize, slots: &[LogicalOperand]) -> Vec<Operand> {
    let mut filled = Vec::new();
    for slot in slots {
        let count = match slot.quantifier {
            OperandQuantifier::One => 1,
            OperandQuantifier::ZeroOrOne => mutator.rng.u8(..2),
            OperandQuantifier::ZeroOrMore => mutator.rng.u8(..5),
        };
        (0..count).for_each(|_| filled.extend(operands(mutator, at, slot.kind)));
    }
    filled
}

/// Inserts an instruction, and gives its operands for further changes.
fn insert<'m>(mutator: &'m mut Mutator, at: usize, op: Op) -> &'m mut [Operand] {
    let operands = fill(mutator, at, grammar::instruction(op).operands);
    mutator.draft.instructions.insert(at, Instruction { op, operands });
    &mut mutator.draft.instructions[at].operands
}

pub fn computation(mutator: &mut Mutator) -> Option<()> {
    let at = in_block(mutator)?;
    let set = mutator.visible(at, |it| it.op == Op::ExtInstImport).filter(|_| mutator.rng.u8(..5) == 0);
    let op = if set.is_some() { Op::ExtInst } else { kernel_opcode(mutator.rng) };
    let operands = insert(mutator, at, op);
    set.into_iter().for_each(|set| operands[2].words[0] = set);
    Some(())
}

/// A type, or a constant. A new type gets a value, so that later changes can use it.
pub fn global(mutator: &mut Mutator) -> Option<()> {
    let at = mutator.draft.globals_end();
    let is_type = mutator.rng.bool();
    let mut candidates = std::iter::repeat_with(|| kernel_opcode(mutator.rng));
    let op = candidates.find(|op| if is_type { op.is_type() } else { op.is_constant() || *op == Op::Variable })?;
    let element = mutator.visible(at, ids::is_type)?;
    let operands = insert(mutator, at, op);
    if is_type {
        let ty = operands.first()?.words[0];
        operands.iter_mut().filter(|it| it.is_reference()).take(1).for_each(|operand| operand.words[0] = element);
        let op = mutator.rng.choice([Op::Undef, Op::ConstantNull])?;
        insert(mutator, at + 1, op)[0].words[0] = ty;
    }
    Some(())
}

/// A decoration of any id, or an execution mode or entry point of any function.
pub fn annotation(mutator: &mut Mutator) -> Option<()> {
    let (op, slot) = mutator.rng.choice([
        (Op::Decorate, 0),
        (Op::Decorate, 0),
        (Op::Decorate, 0),
        (Op::Name, 0),
        (Op::ExecutionMode, 0),
        (Op::EntryPoint, 1),
    ])?;
    let is_of_function = matches!(op, Op::ExecutionMode | Op::EntryPoint) || mutator.rng.u8(..8) == 0;
    let target = mutator.instruction(|it| if is_of_function { it.op == Op::Function } else { it.id().is_some() })?;
    let (target, at) = (mutator.draft.instructions[target].id()?, mutator.draft.globals_end());
    let operands = insert(mutator, at, op);
    operands[..slot].iter_mut().for_each(|model| model.words[0] = spirv::ExecutionModel::Kernel as u32);
    operands[slot].words[0] = target;
    Some(())
}
