//! Loops that wait for another thread's store.
//!
//! That thread may itself be waiting for the block to meet, at a warp operation. So a poll becomes a stop of its own.

use analysis::{cycles, with_callers};
use llvm::{Block, Function, Module, Opcode, Ordering, Spir, Value};
use rustc_hash::FxHashSet;

use crate::operations::is_private;

/// A load that may find something new each time.
fn is_poll(instruction: Value<'_>) -> bool {
    instruction.is(Opcode::Load)
        && (instruction.is_volatile() || instruction.ordering() != Ordering::NotAtomic)
        && !is_private(instruction.operand(0), Some(Spir::PRIVATE))
}

fn in_loops<'c>(function: Function<'c>) -> impl Iterator<Item = Value<'c>> {
    let edges = function.blocks().flat_map(|block| block.successors().map(move |next| (block, next)));
    cycles(edges).into_iter().flatten().flat_map(Block::instructions)
}

pub(super) fn polls_in_loops<'c>(function: Function<'c>) -> Vec<Value<'c>> {
    in_loops(function).filter(|at| is_poll(*at)).collect()
}

/// Each set has the callers of its members too.
pub(super) struct Polling<'c> {
    pub readers: FxHashSet<Function<'c>>,
    /// Those that poll in a loop.
    pub spinners: FxHashSet<Function<'c>>,
}

impl<'c> Polling<'c> {
    pub fn of(module: &Module<'c>) -> Self {
        let direct = module.definitions().filter(|function| function.instructions().any(is_poll));
        let readers: FxHashSet<_> = with_callers(direct, |_| true).into_iter().collect();
        let reads = |at: Value<'c>| is_poll(at) || at.called_function().is_some_and(|callee| readers.contains(&callee));
        let direct = readers.iter().copied().filter(|function| in_loops(*function).any(reads));
        Self { spinners: with_callers(direct, |_| true).into_iter().collect(), readers }
    }
}
