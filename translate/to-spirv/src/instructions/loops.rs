//! Loop hints. LLVM keeps them on the branch that closes a loop, and SPIR-V in the loop's header.

use common::Version;
use llvm::{Block, Function, Metadata, Opcode};
use rustc_hash::FxHashSet;
use spirv::{LoopControl, Op};

use crate::writer::{Words, Writer};

/// A hint, its control bit, whether that takes the hint's number, and the version that has it. In the order of the bits.
const HINTS: &[(&str, LoopControl, bool, Version)] = &[
    ("llvm.loop.unroll.enable", LoopControl::UNROLL, false, Version::V1_0),
    ("llvm.loop.unroll.full", LoopControl::UNROLL, false, Version::V1_0),
    ("llvm.loop.unroll.disable", LoopControl::DONT_UNROLL, false, Version::V1_0),
    ("llvm.loop.ivdep.enable", LoopControl::DEPENDENCY_INFINITE, false, Version::V1_1),
    ("llvm.loop.ivdep.safelen", LoopControl::DEPENDENCY_LENGTH, true, Version::V1_1),
    ("llvm.loop.unroll.count", LoopControl::PARTIAL_COUNT, true, Version::V1_4),
];

pub struct Merge<'c> {
    exit: Block<'c>,
    latch: Block<'c>,
    /// The mask and its operands.
    control: Words,
}

impl<'c> Writer<'_, 'c> {
    /// A loop that has no exit of its own, or whose header ends in a switch, loses its hints.
    pub(super) fn plan_loops(&mut self, function: Function<'c>) {
        let mut exits = FxHashSet::default();
        for latch in function.blocks() {
            let Some(hints) = latch.terminator().and_then(|branch| branch.metadata("llvm.loop")) else { continue };
            // Labels ascend, and a header dominates its latch, so it comes no later.
            let label = |block: &Block<'c>| self.body.labels[block];
            let header = latch.successors().filter(|target| label(target) <= label(&latch)).max_by_key(label);
            let is_free = |header: &Block<'c>| {
                !self.body.loops.contains_key(header) && header.terminator().is_some_and(|branch| branch.is(Opcode::Br))
            };
            let Some(header) = header.filter(is_free) else { continue };
            if !HINTS.iter().any(|row| find_hint(hints, row.0).is_some()) {
                continue;
            }
            let Some(exit) = find_exit(header, latch, &exits) else { continue };
            let control = self.loop_control(hints);
            exits.insert(exit);
            self.body.loops.insert(header, Merge { exit, latch, control });
        }
    }

    fn loop_control(&mut self, hints: Metadata<'c>) -> Words {
        let (mut mask, mut numbers) = (LoopControl::NONE, Words::new());
        for &(name, bit, takes_number, version) in HINTS {
            let Some(hint) = find_hint(hints, name) else { continue };
            let number = hint.operand(1).and_then(Metadata::as_u32).filter(|_| takes_number);
            let conflicts = match bit {
                LoopControl::DONT_UNROLL => mask.contains(LoopControl::UNROLL),
                LoopControl::DEPENDENCY_LENGTH => mask.contains(LoopControl::DEPENDENCY_INFINITE),
                LoopControl::PARTIAL_COUNT => mask.contains(LoopControl::DONT_UNROLL),
                _ => false,
            };
            // `ivdep` may be limited to some arrays, which it then lists; the control would speak of all.
            let is_limited = hint.operands().any(Metadata::is_node);
            if !conflicts && !is_limited && number.is_some() == takes_number && self.features.try_version(version) {
                mask |= bit;
                numbers.extend(number);
            }
        }
        [mask.bits()].into_iter().chain(numbers).collect()
    }

    pub(super) fn loop_merge(&mut self, block: Block<'c>) {
        if let Some(Merge { exit, latch, control }) = self.body.loops.get(&block) {
            self.out.code.push_parts(Op::LoopMerge, &[self.body.labels[exit], self.body.labels[latch]], control);
        }
    }
}

fn find_hint<'c>(hints: Metadata<'c>, name: &str) -> Option<Metadata<'c>> {
    hints.operands().find(|hint| hint.operand(0).and_then(Metadata::bytes) == Some(name.as_bytes()))
}

/// A block that the loop leaves to, and that no other loop has taken. `None` also if `header` heads no loop.
fn find_exit<'c>(header: Block<'c>, latch: Block<'c>, taken: &FxHashSet<Block<'c>>) -> Option<Block<'c>> {
    let (mut blocks, mut inside) = (vec![header], FxHashSet::from_iter([header]));
    let mut next = blocks.len();
    let backward = header.predecessors().filter(|from| from.terminator().is_some_and(|branch| branch.has_metadata()));
    let same_loop = |from: &Block<'c>| from.terminator()?.metadata("llvm.loop");
    blocks.extend(backward.filter(|from| same_loop(from) == same_loop(&latch) && inside.insert(*from)));
    while let Some(block) = blocks.get(next).copied() {
        block.predecessors().next()?;
        blocks.extend(block.predecessors().filter(|from| inside.insert(*from)));
        next += 1;
    }
    blocks
        .iter()
        .flat_map(|block| block.successors())
        .find(|target| !inside.contains(target) && !taken.contains(target))
}
