//! Votes, ballots and shuffles. A sub-group is a warp.

use crate::operations::width;
use intrinsics::friendly::Name;
use llvm::{
    FloatPredicate::Oeq,
    IntPredicate::{Eq, Ne, Ult},
    Opcode::{And, LShr, Shl},
    Value,
};
use spirv::{BuiltIn, GroupOperation, Op, Scope};

use super::{
    Site, core, fits,
    synchronisation::execution_scope,
    word,
    work_items::{WARP, whole_warp},
};

pub(super) fn lower<'c>(e: &Site<'_, 'c>, name: &Name, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let (op, ty) = (core(name)?, e.site().ty());
    if let Some(result) = intel(e, op, arguments) {
        return Some(result);
    }
    let (scope, a) = arguments.split_first()?;
    execution_scope(*scope).filter(|scope| *scope == Scope::Subgroup)?;
    let is = |shape| fits(shape, ty, a);
    let lane = || e.device.lane(e);
    let from = |source| shuffle(e, e.device.active(e), a[0], source);
    let count = |name, mask: Value<'c>| e.intrinsic(name, &[mask.ty()], &[mask, e.context().const_bool(false)]);
    // Only the first word of a ballot has lanes in it.
    let mask = |at: usize| {
        let ballot = a.get(at).filter(|ballot| ballot.ty() == e.context().int(32).vector(4) && ty.is_int())?;
        Some(e.and(e.extract(*ballot, 0), whole_warp(e)))
    };
    let has_bit = |mask, bit| e.is(e.by(And, e.lshr(mask, e.by(And, word(e, bit), WARP - 1)), 1u32), Ne, 0);
    let number = match op {
        Op::GroupNonUniformBroadcast | Op::GroupNonUniformShuffle if is("xxn") => return Some(from(word(e, a[1]))),
        Op::GroupNonUniformShuffleXor if is("xxn") => return Some(from(e.xor(lane(), word(e, a[1])))),
        Op::GroupNonUniformShuffleUp if is("xxn") => return Some(from(e.sub(lane(), word(e, a[1])))),
        Op::GroupNonUniformShuffleDown if is("xxn") => return Some(from(e.add(lane(), word(e, a[1])))),
        Op::GroupNonUniformBroadcastFirst if is("xx") => return Some(from(count("llvm.cttz", e.device.active(e)))),
        Op::GroupNonUniformRotateKHR if is("xxn") || is("xxnn") => {
            let within =
                e.sub(a.get(2).map_or(e.context().const_i32(WARP), |size| word(e, *size)), e.context().const_i32(1));
            return Some(from(e.or(e.and(lane(), e.not(within)), e.and(e.add(lane(), word(e, a[1])), within))));
        }
        Op::GroupNonUniformBallot if is("ib") && ty == e.context().int(32).vector(4) => {
            return Some(e.insert(ty.zero(), e.device.ballot(e, e.device.active(e), a[0]), 0));
        }
        Op::GroupNonUniformElect if is("n") => e.icmp(Eq, lane(), count("llvm.cttz", e.device.active(e))),
        Op::GroupNonUniformAny if is("nb") => e.is(e.device.ballot(e, e.device.active(e), a[0]), Ne, 0),
        Op::GroupNonUniformAll if is("nb") => e.is(e.device.ballot(e, e.device.active(e), e.not(a[0])), Eq, 0),
        Op::GroupNonUniformAllEqual if is("nx") => {
            let first = from(count("llvm.cttz", e.device.active(e)));
            let same = if first.ty().scalar().is_int() { e.icmp(Eq, a[0], first) } else { e.fcmp(Oeq, a[0], first) };
            let same = e.lanes_of(same).into_iter().reduce(|a, b| e.and(a, b)).unwrap_or(same);
            e.is(e.device.ballot(e, e.device.active(e), e.not(same)), Eq, 0)
        }
        Op::GroupNonUniformInverseBallot => has_bit(mask(0)?, lane()),
        Op::GroupNonUniformBallotBitExtract if is("nin") => has_bit(mask(0)?, a[1]),
        Op::GroupNonUniformBallotFindLSB => count("llvm.cttz", mask(0)?),
        Op::GroupNonUniformBallotFindMSB => e.sub(e.context().const_i32(WARP - 1), count("llvm.ctlz", mask(0)?)),
        Op::GroupNonUniformBallotBitCount => {
            let counted = e.and(mask(1)?, contributors(e, GroupOperation::from_u32(a[0].as_u32()?)?)?);
            e.intrinsic("llvm.ctpop", &[counted.ty()], &[counted])
        }
        _ => return None,
    };
    Some(e.resize(number, ty, false))
}

/// Intel's shuffles name no scope. Those up and down reach into a second value beyond the warp's ends.
fn intel<'c>(e: &Site<'_, 'c>, op: Op, a: &[Value<'c>]) -> Option<Value<'c>> {
    let is = |shape| fits(shape, e.site().ty(), a);
    let (lane, from) = (|| e.device.lane(e), |value, source| shuffle(e, e.device.active(e), value, source));
    let either =
        |source, inside, beyond| e.select(e.is(source, Ult, WARP.into()), from(inside, source), from(beyond, source));
    Some(match op {
        Op::SubgroupShuffleINTEL if is("xxn") => from(a[0], word(e, a[1])),
        Op::SubgroupShuffleXorINTEL if is("xxn") => from(a[0], e.xor(lane(), word(e, a[1]))),
        Op::SubgroupShuffleDownINTEL if is("xxxn") => either(e.add(lane(), word(e, a[2])), a[0], a[1]),
        Op::SubgroupShuffleUpINTEL if is("xxxn") => either(e.sub(lane(), word(e, a[2])), a[1], a[0]),
        _ => return None,
    })
}

/// The mask of the lanes whose values go into this lane's result.
pub(super) fn contributors<'c>(e: &Site<'_, 'c>, operation: GroupOperation) -> Option<Value<'c>> {
    match operation {
        GroupOperation::Reduce => Some(e.context().const_i32(u32::MAX)),
        GroupOperation::InclusiveScan => Some(e.device.lane_mask(e, BuiltIn::SubgroupLeMask)),
        GroupOperation::ExclusiveScan => Some(e.device.lane_mask(e, BuiltIn::SubgroupLtMask)),
        _ => None,
    }
}

/// The value that the lane `source`, modulo 32, has. It travels word by word.
pub(super) fn shuffle<'c>(e: &Site<'_, 'c>, members: Value<'c>, value: Value<'c>, source: Value<'c>) -> Value<'c> {
    let scalar = |value: Value<'c>| {
        let bits = e.bitcast(value, e.ints(value.ty(), width(value.ty())));
        let piece = |start: u32| {
            let moved = e.device.shuffle(e, members, word(e, e.by(LShr, bits, start)), source);
            e.by(Shl, e.resize(moved, bits.ty(), false), start)
        };
        e.bitcast(if width(bits.ty()) > 32 { e.or(piece(0), piece(32)) } else { piece(0) }, value.ty())
    };
    match value.ty().is_vector() {
        true => e.composite(value.ty(), &e.lanes_of(value).into_iter().map(scalar).collect::<Vec<_>>()),
        false => scalar(value),
    }
}
