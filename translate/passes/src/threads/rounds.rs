//! Warp operations and barriers that only some threads may reach. The kernel becomes one loop of rounds:
//!
//! 1. Each thread that may go runs to its next *stop*: a warp operation, a barrier or a return.
//! 2. After a barrier, each posts its *key* and its word. The key is the operation's mask, or else 0, and then the word
//!    says where the thread is.
//! 3. After another barrier, each reads its warp's posts and decides whether it may go.
//!
//! So the only barriers left are those two, which every thread reaches until all have returned.

use analysis::LoopNest;
use llvm::{
    Block, Builder, Function, GepFlags,
    IntPredicate::{Eq, Ne, Uge, Ult},
    Opcode::{self, Add},
    Ordering, Value,
};
use spirv::{Op, Scope};

use super::{
    WarpOperation, block_operation,
    exchange::{Exchange, first_of_warp, over_lanes, posted, read_before_barrier, word_at},
};
use crate::{
    builtins::{
        Site,
        work_items::{thread_index, warp_size, whole_warp},
    },
    control_flow::order_function,
    edit::{at_start, erase_lifetime, restore_dominance},
};

/// The words of threads whose key is 0. One that is at `Active` posts its stop's number.
const RETURNED: u32 = u32::MAX;
const AT_BARRIER: u32 = u32::MAX - 1;

/// The places of the block's flags. Each holds the last round in which it was true of some thread.
const UNREAD: u32 = 0;
const ANY_AT_BARRIER: u32 = 1;
const ANY_IN_WARP: u32 = 2;
const ANY_MOVED: u32 = 3;

/// Each value that lives across stops gets a phi with an entry for each. Past this product they stay in memory.
const MOST_PHI_ENTRIES: usize = 1 << 20;

/// A thread's own variables.
struct Thread<'c> {
    stop: Value<'c>,
    key: Value<'c>,
    word: Value<'c>,
    /// The lanes that go on from the same operation.
    members: Value<'c>,
    goes: Value<'c>,
    round: Value<'c>,
    /// How many rounds in a row no thread of the block has moved.
    stalls: Value<'c>,
}

pub(super) fn run_in_rounds<'c>(exchange: &Exchange<'_, 'c>) {
    let (kernel, context) = (exchange.kernel, exchange.kernel.context());
    let (stops, int) = (stops_in_order(kernel), context.int(32));
    let returns: Vec<_> = kernel.blocks().filter_map(Block::terminator).filter(|at| at.is(Opcode::Ret)).collect();
    let thread = Thread::new(kernel);
    let (entry, body) = split_entry(kernel);
    let [head, dispatch, meeting, exit] = [(); 4].map(|()| kernel.append_block());

    let builder = Builder::at_end(entry);
    builder.branch(head);
    builder.position_at_end(head);
    builder.branch_if(builder.icmp(Ne, builder.load(int, thread.goes, 4), int.zero()), dispatch, meeting);
    builder.position_at_end(dispatch);
    let resume = builder.switch(builder.load(int, thread.stop, 4), body);
    builder.position_at_end(exit);
    builder.ret(None);
    builder.position_at_end(meeting);
    let again = builder.branch_if(context.const_bool(true), head, exit);

    // From the end, so that splitting a block moves each instruction once.
    for (number, &call) in stops.iter().enumerate().rev() {
        let number = context.const_i32(number as u32 + 1);
        resume.add_case(number, exchange.at(call, |e| thread.stop_at(exchange, e, number, meeting)));
    }
    for end in returns {
        let builder = Builder::before(end);
        thread.post(&builder, int.zero(), context.const_i32(RETURNED));
        builder.branch(meeting);
        end.erase();
    }
    let flags = exchange.shared_words("warp.flags", 4);
    let start = entry.terminator().expect("it branches to the head");
    exchange.at(start, |e| (0..4).for_each(|flag| raise(e, flags, context.const_i32(flag), int.zero())));
    again.set_operand(0, exchange.at(again, |e| thread.meet(exchange, e, flags)));

    order_function(kernel);
    let variables = restore_dominance(kernel);
    if variables.len() * stops.len() <= MOST_PHI_ENTRIES { kernel.promote_allocas() } else { pack(kernel, &variables) }
}

/// Makes one array of the numbers of each type. A module may have only so many variables.
fn pack<'c>(kernel: Function<'c>, variables: &[Value<'c>]) {
    let mut groups: Vec<Vec<Value<'c>>> = Vec::new();
    for &variable in variables.iter().filter(|at| at.allocated_type().width().is_some_and(|width| width >= 8)) {
        match groups.iter_mut().find(|group| group[0].allocated_type() == variable.allocated_type()) {
            Some(group) => group.push(variable),
            None => groups.push(vec![variable]),
        }
    }
    for group in groups {
        let ty = group[0].allocated_type();
        let array = at_start(kernel).alloca(ty.array(group.len() as u64), None);
        for (variable, index) in group.into_iter().zip(0..) {
            for at in variable.uses().collect::<Vec<_>>() {
                let index = kernel.context().const_i32(index);
                at.user.set_operand(at.index, Builder::before(at.user).gep(ty, array, &[index], GepFlags::empty()));
            }
            variable.erase();
        }
    }
}

/// In this order a loop's stops come before those that follow the loop.
fn stops_in_order(kernel: Function<'_>) -> Vec<Value<'_>> {
    let nest = LoopNest::of(kernel);
    let is_stop =
        |at: &Value<'_>| WarpOperation::called_by(*at).is_some() || block_operation(*at) == Some(Op::ControlBarrier);
    nest.blocks_in(0).into_iter().flat_map(|block| nest.blocks[block].instructions()).filter(is_stop).collect()
}

/// Leaves an entry block with the variables and no terminator, and returns it with the block that has the rest.
fn split_entry(kernel: Function<'_>) -> (Block<'_>, Block<'_>) {
    let entry = kernel.entry().expect("a kernel has a body");
    let is_setup = |at: &Value<'_>| at.is(Opcode::Alloca) && at.operand(0).is_constant() || is_initial_store(*at);
    let first = entry.instructions().find(|at| !is_setup(at)).expect("a block has a terminator");
    let variables: Vec<_> = entry.instructions().filter(|at| at.is(Opcode::Alloca) && is_setup(at)).collect();
    let body = first.split_block_before();
    let branch = entry.terminator().expect("splitting leaves a branch");
    for variable in variables {
        // A lifetime that began in one round would have to outlast the other threads' turns.
        erase_lifetime(variable);
        if variable.block() == body {
            variable.move_before(branch);
        }
    }
    branch.erase();
    (entry, body)
}

fn is_initial_store(instruction: Value<'_>) -> bool {
    instruction.is(Opcode::Store) && instruction.operand(0).is_constant() && instruction.operand(1).is(Opcode::Alloca)
}

impl<'c> Thread<'c> {
    fn new(kernel: Function<'c>) -> Self {
        let builder = at_start(kernel);
        let variable = |initial: u32| {
            let initial = kernel.context().const_i32(initial);
            let variable = builder.alloca(initial.ty(), None);
            builder.store(initial, variable, 4);
            variable
        };
        let [stop, key, word, members, stalls] = [0; 5].map(variable);
        Self { stop, key, word, members, goes: variable(1), round: variable(1), stalls }
    }

    fn post(&self, builder: &Builder<'c>, key: Value<'c>, word: Value<'c>) {
        builder.store(key, self.key, 4);
        builder.store(word, self.word, 4);
    }

    /// Leaves for the meeting just before the site, and returns the block at which to resume.
    fn stop_at(
        &self,
        exchange: &Exchange<'_, 'c>,
        e: &Site<'_, 'c>,
        number: Value<'c>,
        meeting: Block<'c>,
    ) -> Block<'c> {
        let (call, int, operation) = (e.site(), number.ty(), WarpOperation::called_by(e.site()));
        let is_wider = |scope: Value<'c>| scope.as_u32().is_none_or(|scope| scope < Scope::Workgroup as u32);
        let fence = || (operation.is_none() && is_wider(call.operand(1))).then(|| e.fence(Ordering::SeqCst, ""));
        fence();
        e.store(number, self.stop, 4);
        match operation {
            None => self.post(e, int.zero(), e.context().const_i32(AT_BARRIER)),
            Some(WarpOperation::Active) => self.post(e, int.zero(), number),
            Some(operation) => self.post(e, call.operand(0), posted(e, operation)),
        }
        let (before, resumed) = (call.block(), call.split_block_before());
        before.terminator().into_iter().for_each(|branch| branch.set_successor(0, meeting));
        e.position_before(call);
        fence();
        match operation {
            None => e.finish(None),
            Some(WarpOperation::Active) => e.finish(Some(e.load(int, self.members, 4))),
            Some(operation) => exchange.finish(e, operation, || e.load(int, self.members, 4)),
        }
        resumed
    }

    /// Steps 2 and 3. Gives whether any thread has yet to return.
    fn meet(&self, exchange: &Exchange<'_, 'c>, e: &Site<'_, 'c>, flags: Value<'c>) -> Value<'c> {
        let (int, number) = (e.context().int(32), |number| e.context().const_i32(number));
        let [key, word, went, round] = [self.key, self.word, self.goes, self.round].map(|at| e.load(int, at, 4));
        let is_at = |place: u32| e.and(e.is(key, Eq, 0), e.is(word, Eq, place.into()));
        let (has_returned, is_at_barrier) = (is_at(RETURNED), is_at(AT_BARRIER));
        let keys = exchange.word_for_each_thread("warp.keys");

        e.device.synchronise_block(e);
        e.store(key, word_at(e, keys, thread_index(e)), 4);
        e.store(word, word_at(e, exchange.values, thread_index(e)), 4);
        let waiting = e.select(is_at_barrier, number(ANY_AT_BARRIER), number(ANY_IN_WARP));
        raise(e, flags, e.select(has_returned, number(UNREAD), waiting), round);
        raise(e, flags, e.select(e.is(went, Ne, 0), number(ANY_MOVED), number(UNREAD)), round);
        e.device.synchronise_block(e);

        let is_raised = |flag| e.icmp(Eq, read_before_barrier(e, word_at(e, flags, number(flag))), round);
        let [any_at_barrier, any_in_warp, any_moved] = [ANY_AT_BARRIER, ANY_IN_WARP, ANY_MOVED].map(is_raised);
        let stalls = e.select(any_moved, int.zero(), e.by(Add, e.load(int, self.stalls, 4), 1u32));
        let lanes = e.select(e.or(has_returned, is_at_barrier), int.zero(), warp_size(e));
        let posts = [keys, exchange.values].map(|words| word_at(e, words, first_of_warp(e)));
        let warp = Warp::survey(e, posts, lanes, key, word);

        let missing = e.and(e.and(key, whole_warp(e)), e.not(e.or(warp.alike, warp.returned)));
        // Lanes that may yet catch up are waited for, unless they wait for this one.
        let has_gathered = e.and(e.is(warp.earlier, Eq, 0), e.or(e.is(warp.masked, Eq, 0), e.is(stalls, Uge, 1)));
        let is_ready = e.select(e.is(key, Ne, 0), e.is(missing, Eq, 0), has_gathered);
        let is_ready = e.select(is_at_barrier, e.not(any_in_warp), is_ready);
        // A deadlock is undefined behaviour in the source, and must not hang the device.
        let goes = e.and(e.or(is_ready, e.is(stalls, Uge, 2)), e.not(has_returned));

        e.store(e.resize(goes, int, false), self.goes, 4);
        e.store(warp.alike, self.members, 4);
        e.store(stalls, self.stalls, 4);
        e.store(e.by(Add, round, 1u32), self.round, 4);
        e.or(any_at_barrier, any_in_warp)
    }
}

/// Threads that write one flag together all write the same.
fn raise<'c>(e: &Site<'_, 'c>, flags: Value<'c>, flag: Value<'c>, round: Value<'c>) {
    e.store(round, word_at(e, flags, flag), 4).set_atomic(Ordering::Monotonic, "workgroup");
}

/// Masks of the lanes of a thread's warp.
struct Warp<'c> {
    /// Those with the same key, and for key 0 the same word.
    alike: Value<'c>,
    returned: Value<'c>,
    /// Those at an operation with a mask.
    masked: Value<'c>,
    /// Those at an earlier `Active`.
    earlier: Value<'c>,
}

impl<'c> Warp<'c> {
    /// `posts` are the warp's keys and words.
    fn survey(e: &Site<'_, 'c>, posts: [Value<'c>; 2], lanes: Value<'c>, key: Value<'c>, word: Value<'c>) -> Self {
        let int = key.ty();
        let masks = e.helper("warp.survey", int.vector(4), &[posts[0], posts[1], lanes, key, word], |e, a| {
            let step = |masks: Value<'c>, lane| {
                let [key, word] = [a[0], a[1]].map(|words| e.load(int, word_at(e, words, lane), 4));
                let is_masked = e.is(key, Ne, 0);
                let facts = [
                    e.and(e.icmp(Eq, key, a[3]), e.or(is_masked, e.icmp(Eq, word, a[4]))),
                    e.and(e.not(is_masked), e.is(word, Eq, RETURNED.into())),
                    is_masked,
                    e.and(e.not(is_masked), e.icmp(Ult, word, a[4])),
                ];
                let bits = facts.map(|fact| e.shl(e.resize(fact, int, false), lane));
                e.or(masks, e.composite(masks.ty(), &bits))
            };
            Some(over_lanes(e, int.vector(4).zero(), a[2], step))
        });
        let [alike, returned, masked, earlier] = [0, 1, 2, 3].map(|lane| e.extract(masks, lane));
        Self { alike, returned, masked, earlier }
    }
}
