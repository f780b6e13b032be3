//! Edges that SPIR-V cannot state: several from one block to the same phi, and too many in one switch.

use llvm::{Block, Builder, Function, Opcode, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use spv::limits::MOST_CASES;

/// Returns whether blocks were added, which leaves them out of order.
pub(super) fn simplify(function: Function<'_>) -> bool {
    let mut changed = false;
    let mut detours = Detours::default();
    let mut long_switches = Vec::new();
    for terminator in function.blocks().filter_map(Block::terminator) {
        let mut targets = terminator.successors();
        if targets.len() > 2 || targets.len() == 2 && targets.next() == targets.next() {
            changed |= detours.add(terminator);
        }
        if terminator.successors().len() > MOST_CASES + 1 {
            long_switches.push(terminator);
        }
    }
    detours.update_phis();
    changed |= !long_switches.is_empty();
    long_switches.into_iter().for_each(split_switch);
    changed
}

/// New blocks on edges, by the edge's source and target.
#[derive(Default)]
struct Detours<'c> {
    by_edge: FxHashMap<(Block<'c>, Block<'c>), Block<'c>>,
    targets: Vec<Block<'c>>,
}

impl<'c> Detours<'c> {
    /// Sends all edges that reach the same phi through one new block. `OpPhi` names each parent once.
    fn add(&mut self, terminator: Value<'c>) -> bool {
        let source = terminator.block();
        let mut seen = FxHashSet::default();
        let before = self.targets.len();
        for target in terminator.successors().filter(|target| !seen.insert(*target) && target.phis().next().is_some()) {
            self.by_edge.entry((source, target)).or_insert_with(|| {
                let detour = source.function().append_block();
                detour.move_after(source);
                Builder::at_end(detour).branch(target).copy_location_from(terminator);
                self.targets.push(target);
                detour
            });
        }
        for (index, target) in terminator.successors().enumerate() {
            let Some(detour) = self.by_edge.get(&(source, target)) else { continue };
            terminator.set_successor(index, *detour);
            // Loop hints are read from the latch, and ignored on a branch that is none.
            if let (Some(hints), Some(branch)) = (terminator.metadata("llvm.loop"), detour.terminator()) {
                branch.set_metadata("llvm.loop", hints);
            }
        }
        self.targets.len() > before
    }

    fn update_phis(&self) {
        let mut done = FxHashSet::default();
        for &target in self.targets.iter().filter(|target| done.insert(**target)) {
            for phi in target.phis() {
                let mut seen = FxHashSet::default();
                for index in (0..phi.operand_count()).rev() {
                    match self.by_edge.get(&(phi.incoming_block(index), target)) {
                        Some(&detour) if seen.insert(detour) => phi.set_incoming_block(index, detour),
                        Some(_) => phi.remove_incoming(index),
                        None => {}
                    }
                }
            }
        }
    }
}

/// Makes a chain of switches, each the default of the one before. No phi is reached by two of the edges.
fn split_switch(switch: Value<'_>) {
    debug_assert!(switch.is(Opcode::Switch));
    let (source, selector) = (switch.block(), switch.operand(0));
    let Some(mut next) = switch.successors().next() else { return };
    let (default, mut last) = (next, None);
    let builder = Builder::before(switch);
    let cases: Vec<_> = switch.cases().collect();
    let mut parents = FxHashMap::default();
    for chunk in cases.chunks(MOST_CASES).rev() {
        let block = source.function().append_block();
        block.move_after(source);
        builder.position_at_end(block);
        let part = builder.switch(selector, next);
        for &(value, target) in chunk {
            part.add_case(value, target);
            parents.insert(target, block);
        }
        last.get_or_insert(block);
        next = block;
    }
    parents.extend(last.map(|last| (default, last)));
    for target in switch.successors() {
        for (phi, parent) in target.phis().zip(std::iter::repeat(parents[&target])) {
            if let Some(index) = phi.incoming().position(|(_, from)| from == source) {
                phi.set_incoming_block(index, parent);
            }
        }
    }
    Builder::before(switch).branch(next);
    switch.erase();
}
