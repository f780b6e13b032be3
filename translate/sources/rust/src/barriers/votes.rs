//! Keeps a panic from leaving a block's other threads at a barrier, in a kernel whose threads otherwise stay together.
//!
//! A thread that is bound to panic first goes to the sync point that it would have reached next. There all threads
//! vote, and if any is panicking, all leave. Other sync points stay as they are.

use llvm::{Block, Builder, Function, IntPredicate, Opcode, Value};
use rustc_hash::FxHashSet;

use super::{
    BARRIER, VOTING_BARRIER, is_sync_point,
    plan::{Edge, Plan, Vote, plan},
    variables::{demote, set_variables_apart, variable},
};

/// `finishes` are the returns that no panic leads to. If this returns true, it has left variables for `sroa`.
pub fn stop_together<'c>(kernel: Function<'c>, finishes: &FxHashSet<Value<'c>>) -> bool {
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
            demote(kernel);
            votes.iter().for_each(|vote| build(kernel, vote, None));
        }
        Plan::OneLoop(vote) => {
            demote(kernel);
            build(kernel, &vote, Some(start));
        }
    }
    true
}

/// With `start`, the kernel's first code is reached through the vote too, which makes the vote a loop with one latch.
fn build<'c>(kernel: Function<'c>, group: &Vote<'c>, start: Option<Block<'c>>) {
    let (context, [vote, onward, leave, exit]) = (kernel.context(), [(); 4].map(|()| kernel.append_block()));
    // Where each thread was going: to a checkpoint, numbered from 0, or to a failure, numbered after the checkpoints.
    let (builder, checkpoint_count) = (Builder::at_end(vote), group.checkpoints.len() as u32);
    let destination = builder.phi(context.int(32));
    let is_failing = builder.icmp(IntPredicate::Uge, destination, context.const_i32(checkpoint_count));
    builder.branch_if(builder.intrinsic(VOTING_BARRIER, &[], &[context.const_i32(0), is_failing]), leave, onward);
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
            let (state, beginning) = (variable(kernel, context.int(32)), context.const_i32(u32::MAX));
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
    let to_failure = Builder::at_end(leave).switch(destination, exit);
    for (&Edge { from: block, index }, number) in group.failures.iter().zip(checkpoint_count..) {
        let (Some(branch), Some(target)) = (block.terminator(), block.successors().nth(index)) else { continue };
        to_failure.add_case(context.const_i32(number), target);
        branch.set_successor(index, detour(number));
    }
}
