//! Work-group and sub-group functions, and asynchronous copies.

use spirv::{GroupOperation, Op, Scope};

use super::{
    Row,
    Source::{Argument, Lanes, Literal, OneLike},
    signature::Class::{self, Bits, Float, Int, Number, Signed, Unsigned},
};

const WORK_GROUP: u32 = Scope::Workgroup as u32;
const SUB_GROUP: u32 = Scope::Subgroup as u32;

/// The prefixes of functions that each group has.
pub(super) const GROUPS: [(&str, u32); 2] = [("work_group", WORK_GROUP), ("sub_group", SUB_GROUP)];

const SCANS: [(&str, GroupOperation); 3] = [
    ("reduce", GroupOperation::Reduce),
    ("scan_inclusive", GroupOperation::InclusiveScan),
    ("scan_exclusive", GroupOperation::ExclusiveScan),
];

/// What a reduction computes: its name, its operands, then the uniform and the non-uniform instruction.
const OPERATORS: &[(&str, Class, Op, Op)] = &[
    ("add", Int, Op::GroupIAdd, Op::GroupNonUniformIAdd),
    ("add", Float, Op::GroupFAdd, Op::GroupNonUniformFAdd),
    ("mul", Int, Op::GroupIMulKHR, Op::GroupNonUniformIMul),
    ("mul", Float, Op::GroupFMulKHR, Op::GroupNonUniformFMul),
    ("min", Signed, Op::GroupSMin, Op::GroupNonUniformSMin),
    ("min", Unsigned, Op::GroupUMin, Op::GroupNonUniformUMin),
    ("min", Float, Op::GroupFMin, Op::GroupNonUniformFMin),
    ("max", Signed, Op::GroupSMax, Op::GroupNonUniformSMax),
    ("max", Unsigned, Op::GroupUMax, Op::GroupNonUniformUMax),
    ("max", Float, Op::GroupFMax, Op::GroupNonUniformFMax),
    ("and", Int, Op::GroupBitwiseAndKHR, Op::GroupNonUniformBitwiseAnd),
    ("or", Int, Op::GroupBitwiseOrKHR, Op::GroupNonUniformBitwiseOr),
    ("xor", Int, Op::GroupBitwiseXorKHR, Op::GroupNonUniformBitwiseXor),
    ("logical_and", Int, Op::GroupLogicalAndKHR, Op::GroupNonUniformLogicalAnd),
    ("logical_or", Int, Op::GroupLogicalOrKHR, Op::GroupNonUniformLogicalOr),
    ("logical_xor", Int, Op::GroupLogicalXorKHR, Op::GroupNonUniformLogicalXor),
];

/// `sub_group_*` functions whose operands are the scope and then the arguments.
const SUB_GROUP_ONLY: &[(&str, Op, Class, &str)] = &[
    ("broadcast", Op::GroupBroadcast, Bits, "T(T, index)"),
    ("elect", Op::GroupNonUniformElect, Int, "truth()"),
    ("non_uniform_all", Op::GroupNonUniformAll, Int, "truth(truth)"),
    ("non_uniform_any", Op::GroupNonUniformAny, Int, "truth(truth)"),
    ("non_uniform_all_equal", Op::GroupNonUniformAllEqual, Number, "truth(T)"),
    ("non_uniform_broadcast", Op::GroupNonUniformBroadcast, Bits, "T(T, index)"),
    ("broadcast_first", Op::GroupNonUniformBroadcastFirst, Bits, "T(T)"),
    ("ballot", Op::GroupNonUniformBallot, Int, "uint4(truth)"),
    ("inverse_ballot", Op::GroupNonUniformInverseBallot, Int, "truth(uint4)"),
    ("ballot_bit_extract", Op::GroupNonUniformBallotBitExtract, Int, "truth(uint4, index)"),
    ("ballot_find_lsb", Op::GroupNonUniformBallotFindLSB, Int, "uint(uint4)"),
    ("ballot_find_msb", Op::GroupNonUniformBallotFindMSB, Int, "uint(uint4)"),
    ("shuffle", Op::GroupNonUniformShuffle, Number, "T(T, index)"),
    ("shuffle_xor", Op::GroupNonUniformShuffleXor, Number, "T(T, index)"),
    ("shuffle_up", Op::GroupNonUniformShuffleUp, Number, "T(T, index)"),
    ("shuffle_down", Op::GroupNonUniformShuffleDown, Number, "T(T, index)"),
    ("rotate", Op::GroupNonUniformRotateKHR, Number, "T(T, int)"),
    ("clustered_rotate", Op::GroupNonUniformRotateKHR, Number, "T(T, int, index)"),
];

const INTEL_SHUFFLES: &[(&str, Op, &str)] = &[
    ("shuffle", Op::SubgroupShuffleINTEL, "T(T, index)"),
    ("shuffle_xor", Op::SubgroupShuffleXorINTEL, "T(T, index)"),
    ("shuffle_up", Op::SubgroupShuffleUpINTEL, "T(T, T, index)"),
    ("shuffle_down", Op::SubgroupShuffleDownINTEL, "T(T, T, index)"),
];

pub(super) fn add_rows(rows: &mut Vec<Row>) {
    for (group, scope) in GROUPS {
        rows.push(Row::new(format!("{group}_all"), Op::GroupAll, Int, "truth(truth)").after(&[scope]));
        rows.push(Row::new(format!("{group}_any"), Op::GroupAny, Int, "truth(truth)").after(&[scope]));
    }
    for &(name, op, class, signature) in SUB_GROUP_ONLY {
        rows.push(Row::new(format!("sub_group_{name}"), op, class, signature).after(&[SUB_GROUP]));
    }
    for (name, (_, scan)) in ["bit_count", "inclusive_scan", "exclusive_scan"].into_iter().zip(SCANS) {
        let row = Row::new(format!("sub_group_ballot_{name}"), Op::GroupNonUniformBallotBitCount, Int, "uint(uint4)");
        rows.push(row.after(&[SUB_GROUP, scan as u32]));
    }
    for count in 1..=3 {
        let row =
            Row::new("work_group_broadcast", Op::GroupBroadcast, Bits, &format!("T(T{})", ", size_t".repeat(count)));
        rows.push(row.with_operands([Literal(WORK_GROUP), Argument(0), Lanes { first: 1, count }]));
    }
    add_reductions(rows);
    add_copies(rows);
    add_intel(rows);
}

fn add_reductions(rows: &mut Vec<Row>) {
    for &(operator, class, uniform, non_uniform) in OPERATORS {
        let ty = if operator.starts_with("logical") { "truth" } else { "T" };
        let signature = format!("{ty}({ty})");
        let mut add = |prefix, operator: &str, op, scope| {
            for (name, scan) in SCANS {
                let row = Row::new(format!("{prefix}_{name}_{operator}"), op, class, &signature);
                rows.push(row.after(&[scope, scan as u32]));
            }
        };
        // The extension's names have no `bitwise_`, but the functions in Intel's library do.
        if matches!(operator, "and" | "or" | "xor") {
            add("work_group", &format!("bitwise_{operator}"), uniform, WORK_GROUP);
        }
        add("work_group", operator, uniform, WORK_GROUP);
        add("sub_group_non_uniform", operator, non_uniform, SUB_GROUP);
        if matches!(operator, "add" | "min" | "max") {
            add("sub_group", operator, uniform, SUB_GROUP);
            add("intel_sub_group", operator, uniform, SUB_GROUP);
        }
        let name = format!("sub_group_clustered_reduce_{operator}");
        let clustered = Row::new(name, non_uniform, class, &format!("{ty}({ty}, index)"));
        rows.push(clustered.after(&[SUB_GROUP, GroupOperation::ClusteredReduce as u32]));
    }
}

fn add_copies(rows: &mut Vec<Row>) {
    let copy = |name, signature| Row::new(name, Op::GroupAsyncCopy, Bits, signature);
    rows.extend([
        copy("async_work_group_strided_copy", "event_t(T*, const T*, size_t, size_t, event_t)").after(&[WORK_GROUP]),
        copy("async_work_group_copy", "event_t(T*, const T*, size_t, event_t)").with_operands([
            Literal(WORK_GROUP),
            Argument(0),
            Argument(1),
            Argument(2),
            OneLike(2),
            Argument(3),
        ]),
        Row::new("wait_group_events", Op::GroupWaitEvents, Int, "void(int, event_t*)").after(&[WORK_GROUP]),
    ]);
}

fn add_intel(rows: &mut Vec<Row>) {
    for &(name, op, signature) in INTEL_SHUFFLES {
        rows.push(Row::new(format!("intel_sub_group_{name}"), op, Number, signature));
    }
    rows.push(Row::new("intel_sub_group_broadcast", Op::GroupBroadcast, Bits, "T(T, index)").after(&[SUB_GROUP]));

    let elements =
        [("", "uint", 4), ("_ui", "uint", 4), ("_uc", "uchar", 1), ("_us", "ushort", 2), ("_ul", "ulong", 8)];
    for (suffix, element, size) in elements {
        for n in ["", "2", "4", "8", "16"] {
            let ty = format!("{element}{n}");
            let row = |name, op, signature: String| {
                Row::new(format!("intel_sub_group_{name}{suffix}{n}"), op, Int, &signature)
            };
            rows.extend([
                row("block_read", Op::SubgroupBlockReadINTEL, format!("{ty}(const {element}*)")),
                row("block_read", Op::SubgroupImageBlockReadINTEL, format!("{ty}(image, int2)")),
                row("block_write", Op::SubgroupBlockWriteINTEL, format!("void({element}*, {ty})")),
                row("block_write", Op::SubgroupImageBlockWriteINTEL, format!("void(image, int2, {ty})")),
            ]);
            if suffix.is_empty() {
                continue;
            }
            if n != "16" || size < 4 {
                let prefetch = row("block_prefetch", Op::SubgroupBlockPrefetchINTEL, format!("void(const {element}*)"));
                rows.push(prefetch.then(n.parse().unwrap_or(1) * size));
            }
            rows.extend([
                row("media_block_read", Op::SubgroupImageMediaBlockReadINTEL, format!("{ty}(int2, int, int, image)"))
                    .with_operands([3, 0, 1, 2].map(Argument)),
                row(
                    "media_block_write",
                    Op::SubgroupImageMediaBlockWriteINTEL,
                    format!("void(int2, int, int, {ty}, image)"),
                )
                .with_operands([4, 0, 1, 2, 3].map(Argument)),
            ]);
        }
    }
}
