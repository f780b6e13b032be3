//! A kernel whose threads may reach different barriers, or return before one.
//!
//! Its barriers become the kind that waits for every thread that has not returned, wherever it is. A thread that panics
//! raises a flag, at which the others return after their next barrier, since they may be waiting for its results.

use llvm::{Builder, Function, IntPredicate, Module, Nvptx, Ordering, Value};
use passes::edit::{add_variable, called_intrinsic};

use super::{BARRIER, is_barrier, variables::set_variables_apart};

const LOOSE_BARRIER: &str = "llvm.nvvm.barrier.cta.sync.all";
const LOOSE_VOTING_BARRIER: &str = "llvm.nvvm.barrier.cta.red.or.all";

/// `stops` are the returns of threads that panic.
pub fn allow<'c>(module: &Module<'c>, kernel: Function<'c>, stops: &[Value<'c>]) {
    let (context, word) = (module.context(), module.context().int(32));
    let barriers: Vec<_> = kernel.instructions().filter(|at| at.called_function().is_some_and(is_barrier)).collect();
    for &call in &barriers {
        let is_plain = called_intrinsic(call) == Some(BARRIER);
        call.retarget(module.intrinsic(if is_plain { LOOSE_BARRIER } else { LOOSE_VOTING_BARRIER }, &[]));
        // PTX does not let the two kinds meet at one of its numbered barriers.
        call.set_operand(0, context.const_i32((!is_plain).into()));
    }
    if stops.is_empty() {
        return;
    }
    let flag = *add_variable(module, "has_panicked", word.undef(), Nvptx::SHARED);
    let set = |builder: &Builder<'c>, value| {
        builder.store(word.const_int(value), flag, 4).set_atomic(Ordering::Monotonic, "block")
    };
    stops.iter().for_each(|stop| set(&Builder::before(*stop), 1));
    let start = Builder::before(set_variables_apart(kernel).instructions().next().expect("a block has a terminator"));
    set(&start, 0);
    start.intrinsic(LOOSE_BARRIER, &[], &[word.zero()]);

    let exit = kernel.append_block();
    Builder::at_end(exit).ret(None);
    for call in barriers.into_iter().rev() {
        let onward = call.next().expect("a call ends no block").split_block_before();
        if let Some(end) = call.block().terminator() {
            end.erase();
        }
        let builder = Builder::at_end(call.block());
        let seen = builder.load(word, flag, 4);
        seen.set_atomic(Ordering::Monotonic, "block");
        builder.branch_if(builder.icmp(IntPredicate::Ne, seen, word.zero()), exit, onward);
    }
}
