//! Work-item functions, which read builtin variables.

use spirv::BuiltIn;

use super::{Row, signature::Class::Int};

/// The functions that take a dimension: name, variable, and the result for a dimension past the third.
pub const PER_DIMENSION: &[(&str, BuiltIn, u64)] = &[
    ("get_global_id", BuiltIn::GlobalInvocationId, 0),
    ("get_local_id", BuiltIn::LocalInvocationId, 0),
    ("get_group_id", BuiltIn::WorkgroupId, 0),
    ("get_global_offset", BuiltIn::GlobalOffset, 0),
    ("get_global_size", BuiltIn::GlobalSize, 1),
    ("get_local_size", BuiltIn::WorkgroupSize, 1),
    ("get_enqueued_local_size", BuiltIn::EnqueuedWorkgroupSize, 1),
    ("get_num_groups", BuiltIn::NumWorkgroups, 1),
];

const WHOLE: &[(&str, BuiltIn, &str)] = &[
    ("get_work_dim", BuiltIn::WorkDim, "index()"),
    ("get_global_linear_id", BuiltIn::GlobalLinearId, "size_t()"),
    ("get_local_linear_id", BuiltIn::LocalInvocationIndex, "size_t()"),
    ("get_sub_group_size", BuiltIn::SubgroupSize, "index()"),
    ("get_max_sub_group_size", BuiltIn::SubgroupMaxSize, "index()"),
    ("get_num_sub_groups", BuiltIn::NumSubgroups, "index()"),
    ("get_enqueued_num_sub_groups", BuiltIn::NumEnqueuedSubgroups, "index()"),
    ("get_sub_group_id", BuiltIn::SubgroupId, "index()"),
    ("get_sub_group_local_id", BuiltIn::SubgroupLocalInvocationId, "index()"),
    ("get_sub_group_eq_mask", BuiltIn::SubgroupEqMask, "uint4()"),
    ("get_sub_group_ge_mask", BuiltIn::SubgroupGeMask, "uint4()"),
    ("get_sub_group_gt_mask", BuiltIn::SubgroupGtMask, "uint4()"),
    ("get_sub_group_le_mask", BuiltIn::SubgroupLeMask, "uint4()"),
    ("get_sub_group_lt_mask", BuiltIn::SubgroupLtMask, "uint4()"),
];

pub(super) fn add_rows(rows: &mut Vec<Row>) {
    rows.extend(WHOLE.iter().map(|&(name, variable, signature)| Row::new(name, variable, Int, signature)));
}
