//! Loop hints. LLVM keeps them on the branch that closes a loop, and SPIR-V in the loop's header.

use common::Version;
use llvm::{Block, Function, Metadata, Opcode};
use mapping::loops::{COUNTS, HINTS, Operand};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Capability, LoopControl, Op};
use spirv_builder::{Features, Instructions, Words};

use super::Labels;

struct Merge<'c> {
    /// `None` for a loop that only `OpLoopControlINTEL` can mark.
    exit: Option<Block<'c>>,
    latch: Block<'c>,
    /// The mask and its operands.
    control: Words,
}

/// The loops that have hints, by their headers.
#[derive(Default)]
pub struct Loops<'c>(FxHashMap<Block<'c>, Merge<'c>>);

impl<'c> Loops<'c> {
    /// A loop that has no exit of its own needs an extension to keep its hints. One whose header ends in a switch
    /// loses them.
    pub fn plan(&mut self, function: Function<'c>, labels: &Labels<'c>, features: &mut Features) {
        let mut exits = FxHashSet::default();
        for latch in function.blocks() {
            let Some(hints) = latch.terminator().and_then(|branch| branch.metadata("llvm.loop")) else { continue };
            // Labels ascend, and a header dominates its latch, so it comes no later.
            let label = |block: &Block<'c>| labels[block];
            let header = latch.successors().filter(|target| label(target) <= label(&latch)).max_by_key(label);
            let is_free = |header: &Block<'c>| {
                !self.0.contains_key(header) && header.terminator().is_some_and(|branch| branch.is(Opcode::Br))
            };
            let Some(header) = header.filter(is_free) else { continue };
            if !HINTS.iter().any(|row| find_hint(hints, row.0).is_some()) {
                continue;
            }
            // A loop that tests neither at its start nor at its end has no one block that it merges to.
            let is_tested = [header, latch].iter().any(|block| block.successors().nth(1).is_some());
            let exit = find_exit(header, latch, &exits);
            let is_unstructured =
                (!is_tested || exit.is_none()) && features.try_capability(Capability::UnstructuredLoopControlsINTEL);
            if exit.is_none() && !is_unstructured {
                continue;
            }
            let exit = exit.filter(|_| !is_unstructured);
            let control = loop_control(features, hints);
            exits.extend(exit);
            self.0.insert(header, Merge { exit, latch, control });
        }
    }

    /// Comes just before the block's terminator.
    pub fn merge(&self, block: Block<'c>, labels: &Labels<'c>, code: &mut Instructions) {
        match self.0.get(&block) {
            Some(Merge { exit: Some(exit), latch, control }) => {
                code.push_parts(Op::LoopMerge, &[labels[exit], labels[latch]], control);
            }
            Some(Merge { control, .. }) => code.push(Op::LoopControlINTEL, control),
            None => {}
        }
    }
}

fn loop_control(features: &mut Features, hints: Metadata) -> Words {
    let (mut mask, mut numbers) = (LoopControl::NONE, Words::new());
    for &(name, bit, operand) in HINTS {
        let Some(hint) = find_hint(hints, name) else { continue };
        let words: Words = match operand {
            Operand::None => Words::new(),
            Operand::Zero => Words::from_slice(&[0]),
            Operand::Number => hint.operand(1).and_then(Metadata::as_u32).into_iter().collect(),
            Operand::Counts => {
                let count = |name| find_hint(hints, name)?.operand(1)?.value()?.as_u64();
                let counts = COUNTS.map(|name| count(name).unwrap_or(u64::MAX));
                counts.into_iter().flat_map(|count| [count as u32, (count >> 32) as u32]).collect()
            }
        };
        let conflicts = match bit {
            LoopControl::DONT_UNROLL => mask.contains(LoopControl::UNROLL),
            LoopControl::DEPENDENCY_LENGTH => mask.contains(LoopControl::DEPENDENCY_INFINITE),
            LoopControl::PARTIAL_COUNT => mask.contains(LoopControl::DONT_UNROLL),
            _ => mask.contains(bit),
        };
        // `ivdep` may be limited to some arrays, which it then lists; the control would speak of all.
        let is_limited = hint.operands().any(Metadata::is_node);
        if !conflicts && !is_limited && words.is_empty() == (operand == Operand::None) && try_control(features, bit) {
            mask |= bit;
            numbers.extend(words);
        }
    }
    [mask.bits()].into_iter().chain(numbers).collect()
}

fn try_control(features: &mut Features, bit: LoopControl) -> bool {
    match bit {
        LoopControl::UNROLL | LoopControl::DONT_UNROLL => true,
        LoopControl::DEPENDENCY_INFINITE | LoopControl::DEPENDENCY_LENGTH => features.try_version(Version::V1_1),
        LoopControl::PARTIAL_COUNT => features.try_version(Version::V1_4),
        _ => features.try_capability(Capability::FPGALoopControlsALTERA),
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
