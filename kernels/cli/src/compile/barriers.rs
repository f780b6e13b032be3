//! Keeps a panic from leaving a block's other threads at a barrier.
//!
//! A *meeting* is a barrier or a warp operation. A thread that is bound to panic first goes to the meeting that it
//! would have reached next. There all threads vote, and if any is panicking, all leave. Where the next meeting is one of
//! several, or may be the kernel's end, these share one vote: a *hub*. Other meetings cost nothing more than before.

use analysis::with_callers;
use llvm::{Block, Builder, Function, IntPredicate, Module, Opcode, Value};
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{always_inline, is_kernel};

const BARRIER: &str = "llvm.nvvm.barrier.cta.sync.aligned.all";
const VOTING_BARRIER: &str = "llvm.nvvm.barrier.cta.red.or.aligned.all";

pub fn is_warp_operation(function: Function<'_>) -> bool {
    function.intrinsic_name().is_some_and(|name| name.starts_with("llvm.nvvm.shfl") || name.starts_with("llvm.nvvm.vote"))
}

fn is_meeting(function: Function<'_>) -> bool {
    function.intrinsic_name() == Some(BARRIER) || is_warp_operation(function)
}

/// Marks the functions that lead to a meeting for inlining, and says whether there were any.
pub fn inline_into_kernels(module: &Module<'_>) -> bool {
    let mut callers = with_callers(module.functions().filter(|function| is_meeting(*function)), |_| true);
    callers.retain(|function| !function.is_declaration() && !is_kernel(*function));
    callers.iter().for_each(|function| always_inline(*function));
    !callers.is_empty()
}

/// `seeds` and all that `next` leads to.
fn closure<'c, I>(seeds: Vec<Block<'c>>, next: impl Fn(Block<'c>) -> I) -> FxHashSet<Block<'c>>
where
    I: Iterator<Item = Block<'c>>,
{
    let (mut seen, mut pending): (FxHashSet<_>, _) = (seeds.iter().copied().collect(), seeds);
    while let Some(block) = pending.pop() {
        pending.extend(next(block).filter(|block| seen.insert(*block)));
    }
    seen
}

#[derive(Default)]
struct Hub<'c> {
    /// Blocks that start with a meeting, or with the return of a thread that finishes.
    goals: Vec<Block<'c>>,
    /// The edges on which a thread becomes bound to panic.
    failures: Vec<(Block<'c>, usize)>,
}

/// `finishes` are the returns that no panic leads to. If this returns true, it has left variables for `sroa`.
pub fn stop_together<'c>(kernel: Function<'c>, finishes: &FxHashSet<Value<'c>>) -> bool {
    let is_goal = |at: &Value<'c>| finishes.contains(at) || at.called_function().is_some_and(is_meeting);
    let stops: Vec<_> = kernel.instructions().filter(|at| at.is(Opcode::Ret) && !finishes.contains(at)).collect();
    let goals: Vec<_> = kernel.instructions().filter(is_goal).collect();
    if stops.is_empty() || goals.iter().all(|goal| goal.is(Opcode::Ret)) {
        return false;
    }
    let goals: Vec<_> = goals.into_iter().rev().map(Value::split_block_before).collect();
    let hubs = plan(kernel, goals, stops.into_iter().map(Value::block).collect());
    if !hubs.is_empty() {
        demote(kernel);
        hubs.iter().for_each(|hub| build(kernel, hub));
    }
    true
}

fn plan<'c>(kernel: Function<'c>, goals: Vec<Block<'c>>, stops: Vec<Block<'c>>) -> Vec<Hub<'c>> {
    let (is_goal, stopping) = (goals.iter().copied().collect::<FxHashSet<_>>(), closure(stops, Block::predecessors));
    let live = closure(goals.clone(), Block::predecessors);
    let blocks: Vec<_> = kernel.blocks().filter(|block| live.contains(block)).collect();
    let mut failures = Vec::new();
    for &block in &blocks {
        let doomed = block.successors().enumerate().filter(|(_, to)| stopping.contains(to) && !live.contains(to));
        failures.extend(doomed.map(|(index, _)| (block, index)));
    }

    // Each block has a node for its end. A goal has another for its start, and nothing joins the two.
    let number: FxHashMap<_, _> = blocks.iter().copied().zip(0..).collect();
    let start = |block: Block<'c>| number[&block] + if is_goal.contains(&block) { blocks.len() } else { 0 };
    let mut sets = UnionFind::new(2 * blocks.len());
    let onward = |block: Block<'c>| block.successors().filter(|to| live.contains(to));
    let sources = failures.iter().map(|failure| failure.0).collect();
    for block in closure(sources, |block| onward(block).filter(|to| !is_goal.contains(to))) {
        onward(block).for_each(|to| _ = sets.union(number[&block], start(to)));
    }

    let (mut hubs, mut place) = (Vec::<Hub>::new(), FxHashMap::default());
    for failure in failures {
        let index = *place.entry(sets.find(number[&failure.0])).or_insert(hubs.len());
        hubs.resize_with(hubs.len().max(index + 1), Hub::default);
        hubs[index].failures.push(failure);
    }
    for goal in goals {
        place.get(&sets.find(start(goal))).into_iter().for_each(|index| hubs[*index].goals.push(goal));
    }
    hubs.retain(|hub| hub.goals.iter().any(|goal| goal.instructions().next().is_some_and(|at| !at.is(Opcode::Ret))));
    hubs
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

fn build<'c>(kernel: Function<'c>, hub: &Hub<'c>) {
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

    let entrances: Vec<_> = hub.goals.iter().map(|goal| goal.predecessors().filter_map(Block::terminator).collect::<Vec<_>>()).collect();
    let to_goal = Builder::at_end(onward).switch(errand, hub.goals[0]);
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
