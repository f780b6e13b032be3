//! PTX's shuffles, votes and matches, in terms of the common dialect's warp operations.

use intrinsics::nvvm::{Meaning, Shuffle, Vote, WARP_SIZE};
use llvm::{IntPredicate, Value};
use passes::threads::WarpOperation;
use spirv::{BuiltIn, Scope};

use super::Site;

pub(super) fn needs_warps(meaning: Meaning) -> bool {
    use Meaning::*;
    matches!(
        meaning,
        Warp(_) | LaneMask(_) | Shuffle(_) | Vote(_) | Reduce(..) | Match | Elect | Barrier(Scope::Subgroup)
    )
}

impl<'c> Site<'_, 'c> {
    pub(super) fn lane(&self) -> Value<'c> {
        self.builtin(BuiltIn::SubgroupLocalInvocationId, self.context().int(32), &[])
    }

    /// The call's mask is its first argument if it has `count` of them. The forms without `sync` have none.
    fn members(&self, count: usize) -> Value<'c> {
        if self.arguments.len() == count { self.arguments[0] } else { self.warp(WarpOperation::Active, &[]) }
    }

    pub(super) fn warp(&self, operation: WarpOperation, arguments: &[Value<'c>]) -> Value<'c> {
        operation.call(self.module, self, arguments)
    }

    /// PTX's `shfl`. Its last operand holds a mask that cuts the warp into segments, and a bound within the segment.
    pub(super) fn shuffle_lanes(&self, shuffle: Shuffle) -> Value<'c> {
        let [value, distance, control] = [3, 2, 1].map(|back| self.arguments[self.arguments.len() - back]);
        let five_bits = |bits| self.and(bits, self.int(WARP_SIZE - 1));
        // These cannot leave the warp. AMD's GPUs have a far cheaper instruction for the first.
        let plain = [(Shuffle::Butterfly, WarpOperation::ShuffleXor), (Shuffle::Index, WarpOperation::Shuffle)];
        if let Some((_, operation)) = plain.into_iter().find(|row| row.0 == shuffle)
            && control.as_u32() == Some(WARP_SIZE - 1)
            && !self.call.ty().is_struct()
        {
            return self.warp(operation, &[self.members(4), value, five_bits(distance)]);
        }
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
        let read = self.warp(WarpOperation::Shuffle, &[self.members(4), value, source]);
        if self.call.ty().is_struct() { self.composite(self.call.ty(), &[read, is_within]) } else { read }
    }

    /// Wide values are equal if each of their words is.
    pub(super) fn match_lanes(&self) -> Value<'c> {
        let (members, value, ty) = (self.arguments[0], self.arguments[1], self.call.ty());
        let lanes_with = |word| self.warp(WarpOperation::Match, &[members, self.resize(word, members.ty(), false)]);
        let mut alike = lanes_with(value);
        if value.ty() != members.ty() {
            alike = self.and(alike, lanes_with(self.lshr(value, value.ty().const_int(32))));
        }
        if !ty.is_struct() {
            return alike;
        }
        let present = self.warp(WarpOperation::Ballot, &[members, self.context().const_bool(true)]);
        let agree = self.icmp(IntPredicate::Eq, alike, self.and(present, members));
        self.composite(ty, &[self.select(agree, alike, self.int(0)), agree])
    }

    pub(super) fn elect(&self) -> Value<'c> {
        let members = self.arguments[0];
        let present = self.and(self.warp(WarpOperation::Ballot, &[members, self.context().const_bool(true)]), members);
        let leader = self.intrinsic("llvm.cttz", &[present.ty()], &[present, self.context().const_bool(false)]);
        self.composite(self.call.ty(), &[leader, self.icmp(IntPredicate::Eq, leader, self.lane())])
    }

    /// A ballot, cut to the lanes of the mask if there is one.
    pub(super) fn vote(&self, vote: Vote) -> Value<'c> {
        let members = self.members(2);
        let Some(&predicate) = self.arguments.last() else { return members };
        let ballot = |predicate| {
            let lanes = self.warp(WarpOperation::Ballot, &[members, predicate]);
            if self.arguments.len() == 2 { self.and(lanes, members) } else { lanes }
        };
        let none = |predicate| self.icmp(IntPredicate::Eq, ballot(predicate), self.int(0));
        match vote {
            Vote::Ballot | Vote::Active => ballot(predicate),
            Vote::All => none(self.not(predicate)),
            Vote::Any => self.not(none(predicate)),
            Vote::Uniform => self.or(none(predicate), none(self.not(predicate))),
        }
    }
}
