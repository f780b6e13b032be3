//! libcu++ reads the timer while it waits for a barrier or an atomic, only to choose how long to sleep. A thread here never
//! sleeps, so such a read needs no clock.

use analysis::{closure, cycles};
use llvm::{Block, Function, Module, Opcode, Value};
use passes::edit::called_intrinsic;
use rustc_hash::{FxHashMap, FxHashSet};

const SLEEP: Option<&str> = Some("llvm.nvvm.nanosleep");

pub(super) fn stop_timers(module: &Module<'_>) {
    let Some(timer) = module.function("llvm.nvvm.read.ptx.sreg.globaltimer") else { return };
    let mut reads = FxHashMap::<_, Vec<_>>::default();
    timer.calls().into_iter().for_each(|read| reads.entry(read.block().function()).or_default().push(read));
    for (function, reads) in reads {
        if only_chooses_sleep(function, &reads) {
            reads.into_iter().for_each(|read| read.replace_and_erase(read.ty().zero()));
        }
    }
}

/// Whether the time is never stored or passed on, and only decides among paths through a loop that sleeps. A wait with a
/// deadline leaves its loop by it.
fn only_chooses_sleep<'c>(function: Function<'c>, reads: &[Value<'c>]) -> bool {
    let edges = function.blocks().flat_map(|block| block.successors().map(move |next| (block, next)));
    let sleeps = |blocks: &Vec<Block<'c>>| {
        blocks.iter().flat_map(|block| block.instructions()).any(|at| called_intrinsic(at) == SLEEP)
    };
    let waiting: FxHashSet<_> = cycles(edges).into_iter().filter(sleeps).flatten().collect();
    let polls = |block: Block<'c>| block.instructions().any(|at| at.is(Opcode::Load));
    let is_harmless = |user: Value<'c>| match user.opcode() {
        _ if user.is_terminator() => {
            !user.is(Opcode::Ret) && user.successors().all(|next| waiting.contains(&next) && !has_effect(next))
        }
        Some(Opcode::Call) => {
            called_intrinsic(user).is_some() && (called_intrinsic(user) == SLEEP || !user.may_have_side_effects())
        }
        _ => !user.may_have_side_effects(),
    };
    let timed = closure(reads.to_vec(), Value::users);
    waiting.iter().any(|block| polls(*block)) && timed.into_iter().filter(|at| !reads.contains(at)).all(is_harmless)
}

fn has_effect(block: Block<'_>) -> bool {
    block.instructions().any(|at| matches!(at.opcode(), Some(Opcode::Store | Opcode::AtomicRmw | Opcode::CmpXchg)))
}
