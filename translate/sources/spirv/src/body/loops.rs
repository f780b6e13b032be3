//! Loop hints. SPIR-V marks a loop's header, and LLVM the branches back to it.

use common::Result;
use llvm::{Context, Metadata};
use mapping::loops::{COUNTS, HINTS, Operand};
use spirv::{LoopControl, Op};

use super::blocks::Blocks;
use crate::source::{Inst, Source};

/// The last `OpLoopMerge` or `OpLoopControlINTEL` of a block.
struct Mark<'m> {
    inst: Inst<'m>,
    header: usize,
}

#[derive(Default)]
pub struct Loops<'m>(Vec<Mark<'m>>);

impl<'m> Loops<'m> {
    pub fn mark(&mut self, inst: Inst<'m>, header: usize) {
        self.0.pop_if(|earlier| earlier.header == header);
        self.0.push(Mark { inst, header });
    }

    /// All blocks must have been read.
    pub fn attach_hints<'c>(&self, source: &Source, context: &'c Context, blocks: &Blocks<'m, 'c>) -> Result<()> {
        for &Mark { inst, header } in &self.0 {
            let labels = if inst.op == Op::LoopMerge { 2 } else { 0 };
            let hints = Inst { operands: inst.operands.get(labels..).unwrap_or_default(), ..inst };
            let ([control], parameters) = hints.split().map_err(|error| source.locate(error, inst.raw))?;
            let node = context.md_self_node(&loop_hints(context, LoopControl::from_bits_retain(control), parameters));
            let mut latches: Vec<_> = blocks.predecessors(header).iter().filter(|&&parent| parent >= header).collect();
            if latches.is_empty() {
                // Some producers mark the latch of a loop that tests at its end.
                latches.push(&header);
            }
            for branch in latches.into_iter().filter_map(|&latch| blocks.get(latch).llvm.terminator()) {
                branch.set_metadata("llvm.loop", node);
            }
        }
        Ok(())
    }
}

fn loop_hints<'c>(context: &'c Context, control: LoopControl, parameters: &[u32]) -> Vec<Metadata<'c>> {
    let words = |wanted: LoopControl| {
        let earlier = spv::grammar::bits(control.bits() & (wanted.bits() - 1)).map(LoopControl::from_bits_retain);
        let index = earlier.fold(0, |index, bit| index + parameter_count(bit, parameters.get(index)));
        parameters.get(index..).filter(|_| control.contains(wanted)).unwrap_or_default()
    };
    let parameter = |wanted| words(wanted).first().copied();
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
            Operand::Counts => return None,
            Operand::None => None,
            Operand::Zero => parameter(bit).filter(|value| *value == 0).map(|_| None)?,
            Operand::Number => Some(parameter(bit)?),
        };
        seen |= bit;
        Some((name, value))
    });
    let node = |(name, value): (&str, Option<u32>)| match value {
        Some(value) => context.md_node(&[context.md_string(name), context.md_i32(value)]),
        None => context.md_node(&[context.md_string(name)]),
    };
    let counts = words(LoopControl::LOOP_COUNT_ALTERA).as_chunks().0.iter().zip(COUNTS);
    let counts = counts.filter_map(|(&[low, high], name)| {
        let count = Some(u64::from(high) << 32 | u64::from(low)).filter(|count| *count != u64::MAX)?;
        Some(context.md_node(&[context.md_string(name), context.int(64).const_int(count).to_metadata()]))
    });
    unroll.into_iter().chain(others).map(node).chain(counts).collect()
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
