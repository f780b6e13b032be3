//! Warp operations through shared memory: each thread posts a word, and after a barrier reads those of its warp.

use common::Faults;
use llvm::{
    Function, GepFlags,
    IntPredicate::{Eq, Ne},
    Opcode::{Add, And},
    Spir, Value,
};
use spirv::Op;

use super::WarpOperation;
use crate::{
    builtins::{
        Device, Site,
        groups::Operator,
        work_items::{WARP, thread_index, whole_warp},
    },
    edit::add_variable,
    interface::fixed_block_size,
    operations::{Emitter, Helpers},
};

/// Metadata of a shared array of words that needs only one for each thread of the block, rounded up to whole warps.
pub const PER_THREAD: &str = "per_thread";

/// CUDA's limit on a block.
const MOST_THREADS: u64 = 1024;

pub(super) struct Exchange<'a, 'c> {
    helpers: &'a Helpers<'a, 'c>,
    device: &'a dyn Device,
    pub kernel: Function<'c>,
    /// The word that each thread has posted.
    pub values: Value<'c>,
}

impl<'a, 'c> Exchange<'a, 'c> {
    pub fn new(helpers: &'a Helpers<'a, 'c>, device: &'a dyn Device, kernel: Function<'c>) -> Self {
        let mut exchange = Self { helpers, device, kernel, values: *kernel };
        exchange.values = exchange.word_for_each_thread("warp.values");
        exchange
    }

    pub fn shared_words(&self, name: &str, count: u64) -> Value<'c> {
        let words = self.kernel.context().int(32).array(count);
        *add_variable(self.helpers.module(), name, words.undef(), Spir::LOCAL)
    }

    pub fn word_for_each_thread(&self, name: &str) -> Value<'c> {
        let threads = fixed_block_size(self.kernel)
            .map(|size| size.iter().fold(1, |all, axis| u64::from(*axis).saturating_mul(all)));
        let words = self.shared_words(name, threads.unwrap_or(MOST_THREADS).min(1 << 20).next_multiple_of(WARP.into()));
        words.set_metadata(PER_THREAD, threads.is_none().then(|| self.kernel.context().md_node(&[])));
        words
    }

    /// Builds before an instruction.
    pub fn at<T>(&self, instruction: Value<'c>, build: impl FnOnce(&Site<'_, 'c>) -> T) -> T {
        build(&Site::new(&Emitter::replacing(self.helpers, instruction), self.device))
    }

    /// For a kernel whose threads all reach each operation together.
    pub fn in_lockstep(&self) {
        let calls: Vec<_> =
            self.kernel.instructions().filter_map(|at| Some((at, WarpOperation::called_by(at)?))).collect();
        for (call, operation) in calls {
            self.at(call, |e| {
                if operation == WarpOperation::Active {
                    return e.finish(Some(whole_warp(e)));
                }
                // The words of the last operation may still be being read.
                e.device.synchronise_block(e);
                if operation != WarpOperation::Synchronise {
                    e.store(posted(e, operation), word_at(e, self.values, thread_index(e)), 4);
                    e.device.synchronise_block(e);
                }
                self.finish(e, operation, || e.and(call.operand(0), whole_warp(e)));
            });
        }
    }

    /// Replaces the site with its result, now that `members` have posted their words.
    pub fn finish(&self, e: &Site<'_, 'c>, operation: WarpOperation, members: impl Fn() -> Value<'c>) {
        let call = e.site();
        let of_warp = || word_at(e, self.values, first_of_warp(e));
        let fold = |op: Op| {
            e.helper(&format!("warp.{op:?}"), call.ty(), &[of_warp(), members()], |e, a| {
                Some(fold_lanes(e, Operator::of(op)?, a[1], |lane| e.load(lane.ty(), word_at(e, a[0], lane), 4)))
            })
        };
        e.finish(match operation {
            WarpOperation::Active => unreachable!("it exchanges nothing"),
            WarpOperation::Synchronise => None,
            WarpOperation::Ballot => Some(fold(Op::GroupNonUniformBitwiseOr)),
            WarpOperation::Reduce(op) => Some(fold(op)),
            WarpOperation::Match => {
                Some(e.helper("warp.match", call.ty(), &[of_warp(), members(), call.operand(1)], |e, a| {
                    matching_lanes(e, a[1], a[2], |lane| e.load(lane.ty(), word_at(e, a[0], lane), 4))
                }))
            }
            WarpOperation::Shuffle | WarpOperation::ShuffleXor => {
                let is_xor = operation == WarpOperation::ShuffleXor;
                let lane = if is_xor { e.xor(e.device.lane(e), call.operand(2)) } else { call.operand(2) };
                Some(e.bitcast(read_before_barrier(e, word_at(e, of_warp(), lane)), call.ty()))
            }
        });
    }
}

/// The word that the site's operation gives to the other lanes.
pub(super) fn posted<'c>(e: &Site<'_, 'c>, operation: WarpOperation) -> Value<'c> {
    let (int, operand) = (e.context().int(32), || e.site().operand(1));
    match operation {
        WarpOperation::Active | WarpOperation::Synchronise => int.zero(),
        WarpOperation::Ballot => e.shl(e.resize(operand(), int, false), e.device.lane(e)),
        WarpOperation::Shuffle | WarpOperation::ShuffleXor | WarpOperation::Reduce(_) | WarpOperation::Match => {
            e.bitcast(operand(), int)
        }
    }
}

/// Reads a word that will be overwritten after the next barrier.
pub(super) fn read_before_barrier<'c>(e: &Site<'_, 'c>, address: Value<'c>) -> Value<'c> {
    let load = e.load(e.context().int(32), address, 4);
    load.set_volatile(e.target().avoids(Faults::REPEATED_LOADS));
    load
}

pub(super) fn word_at<'c>(e: &Site<'_, 'c>, words: Value<'c>, index: Value<'c>) -> Value<'c> {
    e.gep(e.context().int(32), words, &[index], GepFlags::empty())
}

pub(super) fn first_of_warp<'c>(e: &Site<'_, 'c>) -> Value<'c> {
    e.by(And, thread_index(e), !(WARP - 1))
}

/// Combines what `read` gives for each lane among `members`. It is for a helper's body, and reads every lane.
pub(super) fn fold_lanes<'c>(
    e: &Site<'_, 'c>,
    operator: &Operator,
    members: Value<'c>,
    read: impl FnOnce(Value<'c>) -> Value<'c>,
) -> Value<'c> {
    let int = members.ty();
    let step = |total, lane| {
        let is_member = e.is(e.by(And, e.lshr(members, lane), 1u32), Ne, 0);
        e.select(is_member, operator.combine(e, total, read(lane)), total)
    };
    over_lanes(e, operator.identity(int), int.const_int(WARP.into()), step)
}

/// The lanes among `members` for which `read` gives `value`. It is for a helper's body too.
pub(super) fn matching_lanes<'c>(
    e: &Site<'_, 'c>,
    members: Value<'c>,
    value: Value<'c>,
    read: impl FnOnce(Value<'c>) -> Value<'c>,
) -> Option<Value<'c>> {
    let bit = |lane| e.shl(e.resize(e.icmp(Eq, read(lane), value), members.ty(), false), lane);
    Some(fold_lanes(e, Operator::of(Op::GroupNonUniformBitwiseOr)?, members, bit))
}

/// Takes `step` for each lane below `count`. A driver that unrolled this for each operation would take long to compile.
pub(super) fn over_lanes<'c>(
    e: &Site<'_, 'c>,
    initial: Value<'c>,
    count: Value<'c>,
    step: impl FnOnce(Value<'c>, Value<'c>) -> Value<'c>,
) -> Value<'c> {
    // It counts down, for the reason that `Emitter::for_each` does.
    let next = |[state, left]: [Value<'c>; 2]| {
        let lane = e.by(Add, left, u32::MAX);
        [step(state, lane), lane]
    };
    let [last, _] = e.repeat_while([initial, count], |[_, left]| e.is(left, Ne, 0), next);
    let hints = e.context().md_self_node(&[e.context().md_node(&[e.context().md_string("llvm.loop.unroll.disable")])]);
    last.incoming_block(1).terminator().into_iter().for_each(|latch| latch.set_metadata("llvm.loop", hints));
    last
}
