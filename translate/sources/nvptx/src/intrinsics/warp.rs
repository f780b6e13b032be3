//! Warps as sub-groups of 32.

use intrinsics::nvvm::{Meaning, Shuffle, Vote, WARP_SIZE};
use llvm::{IntPredicate, Value};
use spirv::{BuiltIn, GroupOperation, Op, Scope};

use super::Site;

pub(super) fn needs_warps(meaning: Meaning) -> bool {
    use Meaning::*;
    matches!(meaning, Warp(_) | LaneMask(_) | Shuffle(_) | Vote(_) | Reduce(..) | Barrier(Scope::Subgroup))
}

impl<'c> Site<'_, 'c> {
    fn lane(&self) -> Value<'c> {
        self.builtin(BuiltIn::SubgroupLocalInvocationId, self.context().int(32), &[])
    }

    fn warp(&self) -> Value<'c> {
        self.int(Scope::Subgroup as u32)
    }

    /// PTX's `shfl`. Its last operand holds a mask that cuts the warp into segments, and a bound within the segment.
    pub(super) fn shuffle_lanes(&self, shuffle: Shuffle) -> Value<'c> {
        let [value, distance, control] = [3, 2, 1].map(|back| self.arguments[self.arguments.len() - back]);
        let five_bits = |bits| self.and(bits, self.int(WARP_SIZE - 1));
        let (lane, distance, segments) = (self.lane(), five_bits(distance), five_bits(self.lshr(control, self.int(8))));
        let in_segment = |offset| self.or(self.and(lane, segments), self.and(offset, self.not(segments)));
        let (source, within) = match shuffle {
            Shuffle::Up => (self.sub(lane, distance), IntPredicate::Sge),
            Shuffle::Down => (self.add(lane, distance), IntPredicate::Sle),
            Shuffle::Butterfly => (self.xor(lane, distance), IntPredicate::Sle),
            Shuffle::Index => (in_segment(distance), IntPredicate::Sle),
        };
        let is_within = self.icmp(within, source, in_segment(five_bits(control)));
        let source = self.select(is_within, source, lane);
        let read = self.builtin(Op::GroupNonUniformShuffle, value.ty(), &[self.warp(), value, source]);
        if self.call.ty().is_struct() { self.composite(self.call.ty(), &[read, is_within]) } else { read }
    }

    /// A ballot, cut to the lanes of the mask if there is one.
    pub(super) fn vote(&self, vote: Vote) -> Value<'c> {
        let predicate = self.arguments.last().copied().unwrap_or(self.context().const_bool(true));
        let ballot = |predicate| {
            let words =
                self.builtin(Op::GroupNonUniformBallot, self.context().int(32).vector(4), &[self.warp(), predicate]);
            let lanes = self.extract(words, 0);
            if self.arguments.len() == 2 { self.and(lanes, self.arguments[0]) } else { lanes }
        };
        let none = |predicate| self.icmp(IntPredicate::Eq, ballot(predicate), self.int(0));
        match vote {
            Vote::Ballot | Vote::Active => ballot(predicate),
            Vote::All => none(self.not(predicate)),
            Vote::Any => self.not(none(predicate)),
            Vote::Uniform => self.or(none(predicate), none(self.not(predicate))),
        }
    }

    /// A reduction over the active lanes, which PTX requires to be those of the mask.
    pub(super) fn reduce(&self, op: Op) -> Value<'c> {
        self.builtin(op, self.call.ty(), &[self.warp(), self.int(GroupOperation::Reduce as u32), self.arguments[0]])
    }
}
