//! Keeps a panic from leaving a block's other threads at a barrier, in a kernel whose threads otherwise stay together.
//!
//! A thread that has recorded its panic goes on to the sync point that it would have reached next. There all threads
//! vote, and if any has panicked, all return. Other sync points stay as they are.

use llvm::{Block, Builder, Function, GepFlags, IntPredicate, Module, Nvptx, Opcode, Ordering, Value};
use passes::edit::add_variable;
use rustc_hash::FxHashSet;

use super::{
    BARRIER, VOTING_BARRIER,
    edges::copy_beyond,
    is_sync_point,
    plan::{Plan, Vote, plan},
    variables::{demote, set_variables_apart, zeroed_variable},
};
use crate::Api;

/// `finishes` are the returns that no panic leads to. If this returns true, it has left variables for `sroa`.
pub fn stop_together<'c>(module: &Module<'c>, kernel: Function<'c>, finishes: &FxHashSet<Value<'c>>, api: Api) -> bool {
    let stops: Vec<_> = kernel.instructions().filter(|at| at.is(Opcode::Ret) && !finishes.contains(at)).collect();
    let points: Vec<_> = kernel.instructions().filter(|at| finishes.contains(at) || is_sync_point(*at)).collect();
    if stops.is_empty() || points.iter().all(|point| point.is(Opcode::Ret)) {
        return false;
    }
    let start = set_variables_apart(kernel);
    let checkpoints = points.into_iter().rev().map(Value::split_block_before).collect();
    match plan(kernel, checkpoints, stops.into_iter().map(Value::block).collect()) {
        Plan::Separate(votes) if votes.is_empty() => return false,
        Plan::Separate(votes) => {
            demote(kernel, api);
            let ballot = Ballot::new(module, kernel, api);
            votes.iter().for_each(|vote| build(kernel, &ballot, vote, None));
        }
        Plan::OneLoop(vote) => {
            demote(kernel, api);
            let ballot = Ballot::new(module, kernel, api);
            build(kernel, &ballot, &vote, Some(start));
        }
    }
    true
}

/// How a kernel's threads vote.
enum Ballot<'c> {
    /// The barrier itself counts.
    Barrier,
    /// Vulkan would need three barriers for that. A thread that has panicked raises a flag instead. Votes use two flags in
    /// turn, so that a thread which is still reading one does not see the next vote.
    Flags { flags: Value<'c>, turn: Value<'c> },
}

impl<'c> Ballot<'c> {
    fn new(module: &Module<'c>, kernel: Function<'c>, api: Api) -> Self {
        const NAME: &str = "panic_flags";
        let word = module.context().int(32);
        if api != Api::Vulkan {
            return Self::Barrier;
        }
        let flags =
            *module.global(NAME).unwrap_or_else(|| add_variable(module, NAME, word.array(2).zero(), Nvptx::SHARED));
        Self::Flags { flags, turn: zeroed_variable(kernel, word) }
    }

    /// Before the vote, in a thread that has panicked.
    fn cast(&self, builder: &Builder<'c>) {
        let (word, &Self::Flags { flags, turn }) = (builder.context().int(32), self) else { return };
        let flag = builder.gep(word, flags, &[builder.load(word, turn, 4)], GepFlags::INBOUNDS);
        builder.store(word.const_int(1), flag, 4).set_atomic(Ordering::Monotonic, "block");
    }

    /// Waits for all threads, and gives whether any has panicked.
    fn count(&self, builder: &Builder<'c>, has_panicked: Value<'c>) -> Value<'c> {
        let word = builder.context().int(32);
        let &Self::Flags { flags, turn } = self else {
            return builder.intrinsic(VOTING_BARRIER, &[], &[word.zero(), has_panicked]);
        };
        builder.intrinsic(BARRIER, &[], &[word.zero()]);
        let now = builder.load(word, turn, 4);
        builder.store(builder.xor(now, word.const_int(1)), turn, 4);
        let flag = builder.load(word, builder.gep(word, flags, &[now], GepFlags::INBOUNDS), 4);
        builder.icmp(IntPredicate::Ne, flag, word.zero())
    }
}

/// With `start`, the kernel's first code is reached through the vote too, which makes the vote a loop with one latch.
fn build<'c>(kernel: Function<'c>, ballot: &Ballot<'c>, group: &Vote<'c>, start: Option<Block<'c>>) {
    let (context, [vote, onward, exit]) = (kernel.context(), [(); 3].map(|()| kernel.append_block()));
    // Where each thread was going: to a checkpoint, numbered from 0, or after a panic, to the number that follows.
    let (builder, checkpoint_count) = (Builder::at_end(vote), group.checkpoints.len() as u32);
    let destination = builder.phi(context.int(32));
    let is_failing = builder.icmp(IntPredicate::Uge, destination, context.const_i32(checkpoint_count));
    builder.branch_if(ballot.count(&builder, is_failing), exit, onward);
    Builder::at_end(exit).ret(None);
    let detour = |number| {
        let block = kernel.append_block();
        Builder::at_end(block).branch(vote);
        destination.add_incoming(context.const_i32(number), block);
        block
    };

    let entrances: Vec<_> = group
        .checkpoints
        .iter()
        .map(|checkpoint| checkpoint.predecessors().filter_map(Block::terminator).collect::<Vec<_>>())
        .collect();
    let to_checkpoint = match start {
        None => Builder::at_end(onward).switch(destination, group.checkpoints[0]),
        Some(start) => {
            // It is volatile so that no optimiser finds a short cut from the entry, and makes two loops of one.
            let (state, beginning) = (zeroed_variable(kernel, context.int(32)), context.const_i32(u32::MAX));
            let entry = kernel.entry().and_then(Block::terminator).expect("a kernel has a body");
            entry.set_successor(0, onward);
            Builder::before(entry).store(beginning, state, 4).set_volatile(true);
            Builder::before(is_failing).store(destination, state, 4).set_volatile(true);
            let builder = Builder::at_end(onward);
            let next = builder.load(context.int(32), state, 4);
            next.set_volatile(true);
            let switch = builder.switch(next, group.checkpoints[0]);
            switch.add_case(beginning, start);
            switch
        }
    };
    for ((&checkpoint, entrances), number) in group.checkpoints.iter().zip(entrances).zip(0..) {
        // Splitting has left a checkpoint with one plain branch to it.
        entrances.into_iter().for_each(|branch| branch.set_successor(0, detour(number)));
        if number > 0 {
            to_checkpoint.add_case(context.const_i32(number), checkpoint);
        }
        let is_barrier = |at: &Value<'c>| at.called_function().and_then(Function::intrinsic_name) == Some(BARRIER);
        checkpoint.instructions().filter(is_barrier).for_each(Value::erase);
    }
    if group.failures.is_empty() {
        return;
    }
    // Other votes may share the code that records a panic, so this one gets a copy.
    let stops = copy_beyond(kernel, &group.failures);
    let failed = detour(checkpoint_count);
    for stop in stops {
        ballot.cast(&Builder::before(stop));
        Builder::before(stop).branch(failed);
        stop.erase();
    }
}
