//! Keeps a panic from leaving a block's other threads at a barrier.
//!
//! A *meeting* is a barrier or a warp operation. A thread that is bound to panic first goes to the meeting that it
//! would have reached next. There all threads vote, and if any is panicking, all leave. Other meetings stay as they are.
//!
//! That next meeting may be one of several, or lie past the head of a loop that has meetings, where CPU drivers put
//! barriers of their own. Then the kernel becomes one loop that runs from meeting to meeting, with one vote for all.

use std::collections::BTreeMap;

use analysis::with_callers;
use llvm::{Block, Builder, Function, IntPredicate, Module, Opcode, Value};
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    always_inline, is_kernel,
    walks::{closure, reverse_post_order},
};

const BARRIER: &str = "llvm.nvvm.barrier.cta.sync.aligned.all";
const VOTING_BARRIER: &str = "llvm.nvvm.barrier.cta.red.or.aligned.all";

pub fn is_warp_operation(function: Function<'_>) -> bool {
    function
        .intrinsic_name()
        .is_some_and(|name| name.starts_with("llvm.nvvm.shfl") || name.starts_with("llvm.nvvm.vote"))
}

fn is_meeting(function: Function<'_>) -> bool {
    function.intrinsic_name() == Some(BARRIER) || is_warp_operation(function)
}

pub fn calls_meeting(instruction: Value<'_>) -> bool {
    instruction.called_function().is_some_and(is_meeting)
}

pub fn leading_to_meetings<'c>(module: &Module<'c>) -> Vec<Function<'c>> {
    with_callers(module.functions().filter(|function| is_meeting(*function)), |_| true)
}

/// Marks the functions that lead to a meeting for inlining, and says whether there were any.
pub fn inline_into_kernels(module: &Module<'_>) -> bool {
    let mut callers = leading_to_meetings(module);
    callers.retain(|function| !function.is_declaration() && !is_kernel(*function));
    callers.iter().for_each(|function| always_inline(*function));
    !callers.is_empty()
}

/// A block, and the number of one of its successors.
type Edge<'c> = (Block<'c>, usize);

/// One vote.
#[derive(Default)]
struct Hub<'c> {
    /// Blocks that start with a meeting, or with the return of a thread that finishes.
    goals: Vec<Block<'c>>,
    /// The edges on which a thread becomes bound to panic.
    failures: Vec<Edge<'c>>,
}

/// `finishes` are the returns that no panic leads to. If this returns true, it has left variables for `sroa`.
pub fn stop_together<'c>(kernel: Function<'c>, finishes: &FxHashSet<Value<'c>>) -> bool {
    let is_goal = |at: &Value<'c>| finishes.contains(at) || calls_meeting(*at);
    let stops: Vec<_> = kernel.instructions().filter(|at| at.is(Opcode::Ret) && !finishes.contains(at)).collect();
    let goals: Vec<_> = kernel.instructions().filter(is_goal).collect();
    if stops.is_empty() || goals.iter().all(|goal| goal.is(Opcode::Ret)) {
        return false;
    }
    let start = set_variables_apart(kernel);
    let goals: Vec<_> = goals.into_iter().rev().map(Value::split_block_before).collect();
    let (failures, hubs) = plan(kernel, &goals, stops.into_iter().map(Value::block).collect());
    if hubs.as_ref().is_some_and(Vec::is_empty) {
        return false;
    }
    demote(kernel);
    match hubs {
        Some(hubs) => hubs.iter().for_each(|hub| build(kernel, hub, None)),
        None => build(kernel, &Hub { goals, failures }, Some(start)),
    }
    true
}

/// All failures, and a hub for each meeting that follows one, unless the kernel must become a loop.
fn plan<'c>(kernel: Function<'c>, goals: &[Block<'c>], stops: Vec<Block<'c>>) -> (Vec<Edge<'c>>, Option<Vec<Hub<'c>>>) {
    let is_goal: FxHashSet<_> = goals.iter().copied().collect();
    let (stopping, live) = (closure(stops, Block::predecessors), closure(goals.to_vec(), Block::predecessors));
    let blocks: Vec<_> = reverse_post_order(kernel).filter(|block| live.contains(block)).collect();
    let mut failures = Vec::new();
    for &block in &blocks {
        let doomed = block.successors().enumerate().filter(|(_, to)| stopping.contains(to) && !live.contains(to));
        failures.extend(doomed.map(|(index, _)| (block, index)));
    }

    // Each block has a node for its end. A goal has another for its start, and nothing joins the two.
    let number: FxHashMap<_, _> = blocks.iter().copied().zip(0..).collect();
    let start = |block: Block<'c>| number[&block] + if is_goal.contains(&block) { blocks.len() } else { 0 };
    let (mut sets, mut passed) = (UnionFind::new(2 * blocks.len()), FxHashSet::default());
    let onward = |block: Block<'c>| block.successors().filter(|to| live.contains(to));
    let sources = failures.iter().map(|failure| failure.0).collect();
    for block in closure(sources, |block| onward(block).filter(|to| !is_goal.contains(to))) {
        passed.extend(onward(block).inspect(|to| _ = sets.union(number[&block], start(*to))));
    }
    // In this order, only the edge to a loop's head leads backwards.
    let heads_meetings = |head: Block<'c>| {
        let latches = head.predecessors().filter(|from| number.get(from) >= number.get(&head)).collect();
        let body = closure(latches, |block| block.predecessors().filter(move |_| block != head));
        body.iter().any(|block| is_goal.contains(block))
    };

    let mut hubs: BTreeMap<usize, Hub> = BTreeMap::new();
    let leaders: FxHashMap<_, _> = goals.iter().map(|goal| (sets.find(start(*goal)), start(*goal))).collect();
    let leader = |node| leaders.get(&sets.find(node)).copied().unwrap_or_default();
    goals.iter().for_each(|goal| hubs.entry(leader(start(*goal))).or_default().goals.push(*goal));
    failures.iter().for_each(|failure| hubs.entry(leader(number[&failure.0])).or_default().failures.push(*failure));
    let meets = |goal: &Block<'c>| goal.instructions().next().is_some_and(|first| !first.is(Opcode::Ret));
    let hubs: Vec<_> =
        hubs.into_values().filter(|hub| !hub.failures.is_empty() && hub.goals.iter().any(meets)).collect();
    let is_simple = hubs.iter().all(|hub| hub.goals.len() == 1) && !passed.into_iter().any(heads_meetings);
    (failures, is_simple.then_some(hubs))
}

/// Leaves only variables in the entry block, and returns the rest of it.
pub fn set_variables_apart(function: Function<'_>) -> Block<'_> {
    let entry = function.entry().expect("it is a definition");
    let rest = entry.instructions().next().expect("a block has a terminator").split_block_before();
    let end = entry.terminator().expect("splitting leaves a branch");
    rest.instructions().filter(|at| at.is(Opcode::Alloca)).for_each(|variable| variable.move_before(end));
    rest
}

/// Moves each phi, and each value that is used outside its block, to a variable, so that edges can be redirected.
fn demote<'c>(kernel: Function<'c>) {
    let instructions: Vec<_> = kernel.instructions().collect();
    let variable = |value: Value<'c>| variable(kernel, value.ty());
    let mut values = Vec::new();
    for &instruction in instructions.iter().filter(|at| !at.is(Opcode::Alloca)) {
        if !instruction.is(Opcode::Phi) {
            values.push(instruction);
            continue;
        }
        let place = variable(instruction);
        for (value, from) in instruction.incoming() {
            from.terminator().into_iter().for_each(|end| _ = Builder::before(end).store(value, place, 1));
        }
        let first = instruction.block().first_non_phi().unwrap_or(instruction);
        let load = Builder::before(first).load(instruction.ty(), place, 1);
        instruction.replace_and_erase(load);
        values.push(load);
    }
    for value in values {
        let uses: Vec<_> = value.uses().filter(|at| at.user.block() != value.block()).collect();
        let Some(next) = value.next().filter(|_| !uses.is_empty()) else { continue };
        let place = variable(value);
        Builder::before(next).store(value, place, 1);
        uses.iter().for_each(|at| at.user.set_operand(at.index, Builder::before(at.user).load(value.ty(), place, 1)));
    }
}

/// It starts as zero, since PoCL miscompiles a phi of `undef` that lives across a barrier.
fn variable<'c>(kernel: Function<'c>, ty: llvm::Type<'c>) -> Value<'c> {
    let builder = Builder::before(kernel.instructions().next().expect("a kernel has a body"));
    let place = builder.alloca(ty, None);
    builder.store(ty.zero(), place, 1);
    place
}

/// With `start`, the kernel's first code is reached through the hub too, which makes the hub a loop with one latch.
fn build<'c>(kernel: Function<'c>, hub: &Hub<'c>, start: Option<Block<'c>>) {
    let (context, [vote, onward, leave, exit]) = (kernel.context(), [(); 4].map(|()| kernel.append_block()));
    // Where each thread was going: to a goal, numbered from 0, or to a failure, numbered after the goals.
    let (builder, goal_count) = (Builder::at_end(vote), hub.goals.len() as u32);
    let errand = builder.phi(context.int(32));
    let is_failing = builder.icmp(IntPredicate::Uge, errand, context.const_i32(goal_count));
    builder.branch_if(builder.intrinsic(VOTING_BARRIER, &[], &[context.const_i32(0), is_failing]), leave, onward);
    Builder::at_end(exit).ret(None);
    let detour = |number| {
        let block = kernel.append_block();
        Builder::at_end(block).branch(vote);
        errand.add_incoming(context.const_i32(number), block);
        block
    };

    let entrances: Vec<_> =
        hub.goals.iter().map(|goal| goal.predecessors().filter_map(Block::terminator).collect::<Vec<_>>()).collect();
    let to_goal = match start {
        None => Builder::at_end(onward).switch(errand, hub.goals[0]),
        Some(start) => {
            // It is volatile so that no optimiser finds a short cut from the entry, and makes two loops of one.
            let (state, beginning) = (variable(kernel, context.int(32)), context.const_i32(u32::MAX));
            let entry = kernel.entry().and_then(Block::terminator).expect("a kernel has a body");
            entry.set_successor(0, onward);
            Builder::before(entry).store(beginning, state, 4).set_volatile(true);
            Builder::before(is_failing).store(errand, state, 4).set_volatile(true);
            let builder = Builder::at_end(onward);
            let next = builder.load(context.int(32), state, 4);
            next.set_volatile(true);
            let switch = builder.switch(next, hub.goals[0]);
            switch.add_case(beginning, start);
            switch
        }
    };
    for ((&goal, entrances), number) in hub.goals.iter().zip(entrances).zip(0..) {
        // Splitting has left a goal with one plain branch to it.
        entrances.into_iter().for_each(|branch| branch.set_successor(0, detour(number)));
        if number > 0 {
            to_goal.add_case(context.const_i32(number), goal);
        }
        let is_barrier = |at: &Value<'c>| at.called_function().and_then(Function::intrinsic_name) == Some(BARRIER);
        goal.instructions().filter(is_barrier).for_each(Value::erase);
    }
    let to_failure = Builder::at_end(leave).switch(errand, exit);
    for (&(block, index), number) in hub.failures.iter().zip(goal_count..) {
        let (Some(branch), Some(target)) = (block.terminator(), block.successors().nth(index)) else { continue };
        to_failure.add_case(context.const_i32(number), target);
        branch.set_successor(index, detour(number));
    }
}
