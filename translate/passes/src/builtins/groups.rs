//! Reductions, scans and broadcasts, in a warp by shuffles and in a block through shared memory.

use crate::operations::{
    Sign::{Signed, Unsigned},
    width,
};
use intrinsics::friendly::Name;
use llvm::{
    IntPredicate::{Eq, Ne, Uge},
    Linkage,
    Opcode::{Add, And, Sub},
    Spir, Type, Value,
};
use spirv::{
    GroupOperation::{self, ClusteredReduce, ExclusiveScan, InclusiveScan, Reduce},
    Op::{self, *},
    Scope,
};

use super::{
    Site, by_lane, core, element, fits,
    integers::{greater, lesser},
    maths::intrinsic,
    synchronisation::{barrier, execution_scope},
    warps::{contributors, shuffle},
    word,
    work_items::{WARP, linear, thread_index, warp_count, warp_index, warp_size, whole_warp},
};

/// The instructions for all of a group and for its active lanes, their shape, how they combine, and their identity.
pub(crate) struct Operator(
    [Op; 2],
    &'static str,
    for<'c> fn(&Site<'_, 'c>, Value<'c>, Value<'c>) -> Value<'c>,
    fn(Type<'_>) -> Value<'_>,
);

impl Operator {
    pub fn of(op: Op) -> Option<&'static Self> {
        OPERATORS.iter().find(|operator| operator.0.contains(&op))
    }

    pub fn combine<'c>(&self, e: &Site<'_, 'c>, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        self.2(e, a, b)
    }

    pub fn identity<'c>(&self, ty: Type<'c>) -> Value<'c> {
        self.3(ty)
    }
}

#[rustfmt::skip]
const OPERATORS: &[Operator] = &[
    Operator([GroupIAdd, GroupNonUniformIAdd], "ii", |e, a, b| e.add(a, b), |ty| ty.zero()),
    Operator([GroupFAdd, GroupNonUniformFAdd], "ff", |e, a, b| e.fadd(a, b), |ty| ty.zero()),
    Operator([GroupIMulKHR, GroupNonUniformIMul], "ii", |e, a, b| e.mul(a, b), |ty| ty.const_int(1)),
    Operator([GroupFMulKHR, GroupNonUniformFMul], "ff", |e, a, b| e.fmul(a, b), |ty| ty.const_float(1.0)),
    Operator([GroupSMin, GroupNonUniformSMin], "ii", |e, a, b| lesser(e, Signed, a, b),
        |ty| Signed.greatest(ty, width(ty))),
    Operator([GroupUMin, GroupNonUniformUMin], "ii", |e, a, b| lesser(e, Unsigned, a, b), |ty| ty.all_ones()),
    Operator([GroupFMin, GroupNonUniformFMin], "ff", |e, a, b| intrinsic(e, "minnum", &[a, b]),
        |ty| ty.const_float(f64::INFINITY)),
    Operator([GroupSMax, GroupNonUniformSMax], "ii", |e, a, b| greater(e, Signed, a, b),
        |ty| ty.const_int(1 << (width(ty) - 1))),
    Operator([GroupUMax, GroupNonUniformUMax], "ii", |e, a, b| greater(e, Unsigned, a, b), |ty| ty.zero()),
    Operator([GroupFMax, GroupNonUniformFMax], "ff", |e, a, b| intrinsic(e, "maxnum", &[a, b]),
        |ty| ty.const_float(f64::NEG_INFINITY)),
    Operator([GroupBitwiseAndKHR, GroupNonUniformBitwiseAnd], "ii", |e, a, b| e.and(a, b), |ty| ty.all_ones()),
    Operator([GroupBitwiseOrKHR, GroupNonUniformBitwiseOr], "ii", |e, a, b| e.or(a, b), |ty| ty.zero()),
    Operator([GroupBitwiseXorKHR, GroupNonUniformBitwiseXor], "ii", |e, a, b| e.xor(a, b), |ty| ty.zero()),
    Operator([GroupLogicalAndKHR, GroupNonUniformLogicalAnd], "ii", |e, a, b| e.and(a, b), |ty| ty.all_ones()),
    Operator([GroupLogicalOrKHR, GroupNonUniformLogicalOr], "ii", |e, a, b| e.or(a, b), |ty| ty.zero()),
    Operator([GroupLogicalXorKHR, GroupNonUniformLogicalXor], "ii", |e, a, b| e.xor(a, b), |ty| ty.zero()),
];

pub(super) fn lower<'c>(e: &Site<'_, 'c>, name: &Name, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let (scope, arguments) = arguments.split_first()?;
    let scope = execution_scope(*scope)?;
    let (op, operation, arguments) = match core(name)? {
        GroupBroadcast => return broadcast(e, scope, arguments),
        GroupAll => (GroupLogicalAndKHR, Reduce, arguments),
        GroupAny => (GroupLogicalOrKHR, Reduce, arguments),
        op => (op, GroupOperation::from_u32(arguments.first()?.as_u32()?)?, &arguments[1..]),
    };
    let operator = Operator::of(op)?;
    let (value, cluster) = arguments.split_first()?;
    let name = format!("{op:?}_{scope:?}_{operation:?}");
    if op == operator.0[0] {
        matches!(operation, Reduce | InclusiveScan | ExclusiveScan).then_some(())?;
        return by_lane(e, operator.1, &[*value], |ty, a, _| {
            Some(e.helper(&name, ty, a, |e, a| Some(in_group(e, operator, scope, operation, a[0]))))
        });
    }
    let counted = match (scope, operation) {
        (Scope::Subgroup, ClusteredReduce) => {
            let size = cluster.first()?.as_u32().filter(|size| size.is_power_of_two())?.min(WARP);
            e.shl(e.context().const_i32(u32::MAX >> (WARP - size)), e.by(And, e.device.lane(e), WARP - size))
        }
        (Scope::Subgroup, _) => contributors(e, operation)?,
        _ => return None,
    };
    by_lane(e, operator.1, &[*value], |ty, a, _| {
        Some(e.helper(&name, ty, &[a[0], e.device.active(e), counted], |e, a| {
            Some(among_active(e, operator, a[0], a[1], a[2]))
        }))
    })
}

/// Visits each member in turn, since they may be any lanes.
fn among_active<'c>(
    e: &Site<'_, 'c>,
    Operator(_, _, combine, identity): &Operator,
    value: Value<'c>,
    members: Value<'c>,
    counted: Value<'c>,
) -> Value<'c> {
    let visit = |[total, left]: [Value<'c>; 2]| {
        let source = e.intrinsic("llvm.cttz", &[left.ty()], &[left, e.context().const_bool(false)]);
        let with_it = combine(e, total, shuffle(e, members, value, source));
        let counts = e.is(e.by(And, e.lshr(counted, source), 1u32), Ne, 0);
        [e.select(counts, with_it, total), e.and(left, e.by(Sub, left, 1u32))]
    };
    e.repeat_while([identity(value.ty()), members], |[_, left]| e.is(left, Ne, 0), visit)[0]
}

fn in_group<'c>(
    e: &Site<'_, 'c>,
    Operator(_, _, combine, identity): &Operator,
    scope: Scope,
    operation: GroupOperation,
    value: Value<'c>,
) -> Value<'c> {
    let (ty, lane, members) = (value.ty(), e.device.lane(e), whole_warp(e));
    let below = |value, distance: u32| {
        (e.is(lane, Uge, distance.into()), shuffle(e, members, value, e.by(Sub, lane, distance)))
    };
    let inclusive = (0..WARP.ilog2()).fold(value, |partial, step| {
        let (exists, lower) = below(partial, 1 << step);
        e.select(exists, combine(e, lower, partial), partial)
    });
    let total = shuffle(e, members, inclusive, e.by(Sub, warp_size(e), 1u32));
    let own = match operation {
        InclusiveScan => inclusive,
        ExclusiveScan => {
            let (exists, lower) = below(inclusive, 1);
            e.select(exists, lower, identity(ty))
        }
        _ if scope == Scope::Subgroup => total,
        _ => identity(ty),
    };
    if scope == Scope::Subgroup {
        return own;
    }
    through_slots(e, total, e.is(lane, Eq, 0), warp_index(e), |load| {
        let end = if operation == Reduce { warp_count(e) } else { warp_index(e) };
        let [earlier, _] = e.repeat_while(
            [identity(ty), e.context().const_i32(0)],
            |[_, warp]| e.icmp(Ne, warp, end),
            |[sum, warp]| [combine(e, sum, load(warp)), e.by(Add, warp, 1u32)],
        );
        combine(e, earlier, own)
    })
}

fn broadcast<'c>(e: &Site<'_, 'c>, scope: Scope, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let &[value, place] = arguments else { return None };
    fits("xxi", e.site().ty(), arguments).then_some(())?;
    let (zero, known) =
        (e.context().const_i32(0), if place.ty().is_vector() { e.lanes_of(place) } else { vec![place] });
    if scope == Scope::Subgroup {
        return Some(shuffle(e, whole_warp(e), value, word(e, known[0])));
    }
    let source = linear(e, [0, 1, 2].map(|axis| known.get(axis).copied().unwrap_or(zero)));
    by_lane(e, "xx", &[value], |ty, a, _| {
        Some(e.helper("broadcast", ty, &[a[0], source], |e, a| {
            Some(through_slots(e, a[0], e.icmp(Eq, thread_index(e), a[1]), zero, |load| load(zero)))
        }))
    })
}

/// The threads that `write` put a value in a slot of shared memory. Then all `read`, before any goes on.
fn through_slots<'c>(
    e: &Site<'_, 'c>,
    value: Value<'c>,
    writes: Value<'c>,
    slot: Value<'c>,
    read: impl FnOnce(&dyn Fn(Value<'c>) -> Value<'c>) -> Value<'c>,
) -> Value<'c> {
    const NAME: &str = "expanded.group_slots";
    let long = e.context().int(64);
    let slots = e.module().global(NAME).unwrap_or_else(|| {
        let slots = e.module().add_global(NAME, long.array(WARP.into()), Spir::LOCAL);
        slots.set_linkage(Linkage::Internal);
        slots.set_initializer(slots.value_type().undef());
        slots.set_alignment(8);
        slots
    });
    let (writing, rest) = (e.block().function().append_block(), e.block().function().append_block());
    e.branch_if(writes, writing, rest);
    e.position_at_end(writing);
    let bits = e.ints(value.ty(), width(value.ty()));
    e.store(e.resize(e.bitcast(value, bits), long, false), element(e, long, *slots, slot), 8);
    e.branch(rest);
    e.position_at_end(rest);
    barrier(e, Scope::Workgroup);
    let result =
        read(&|slot| e.bitcast(e.resize(e.load(long, element(e, long, *slots, slot), 8), bits, false), value.ty()));
    barrier(e, Scope::Workgroup);
    result
}
