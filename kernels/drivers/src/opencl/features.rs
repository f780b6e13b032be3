//! The optional parts of OpenCL, and which of them a device has. A question that it does not answer counts as a no.

use std::{borrow::Cow, collections::BTreeSet};

use opencl3::{
    Result,
    device::{
        CL_DEVICE_ATOMIC_ORDER_ACQ_REL, CL_DEVICE_ATOMIC_ORDER_RELAXED, CL_DEVICE_ATOMIC_ORDER_SEQ_CST,
        CL_DEVICE_ATOMIC_SCOPE_DEVICE, CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP, CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM, Device,
    },
};

use crate::Version;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    WorkItem,
    WorkGroup,
    Device,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Order {
    Relaxed,
    /// Acquire, release, or both.
    AcqRel,
    SeqCst,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    GenericPointers,
    ProgramScopeVariables,
    WorkGroupFunctions,
    Int64,
    Float16,
    Float64,
    Int64Atomics,
    Atomics(Scope, Order),
    Fences(Scope, Order),
    SubGroups,
    SubGroupSize(usize),
    Extension(Cow<'static, str>),
    /// A capability or an extension of SPIR-V that no device is asked about, and so none has.
    Unknown(String),
}

impl Feature {
    pub const fn extension(name: &'static str) -> Self {
        Self::Extension(Cow::Borrowed(name))
    }
}

const CL_DEVICE_SUB_GROUP_SIZES_INTEL: u32 = 0x4108;

const SCOPES: [(Scope, u64); 3] = [
    (Scope::WorkItem, CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM),
    (Scope::WorkGroup, CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP),
    (Scope::Device, CL_DEVICE_ATOMIC_SCOPE_DEVICE),
];

const ORDERS: [(Order, u64); 3] = [
    (Order::Relaxed, CL_DEVICE_ATOMIC_ORDER_RELAXED),
    (Order::AcqRel, CL_DEVICE_ATOMIC_ORDER_ACQ_REL),
    (Order::SeqCst, CL_DEVICE_ATOMIC_ORDER_SEQ_CST),
];

/// The atomics and barriers of OpenCL 1.2. Every device has them, though a later one need not report them.
const UNIVERSAL: [Feature; 5] = [
    Feature::Atomics(Scope::WorkGroup, Order::Relaxed),
    Feature::Atomics(Scope::Device, Order::Relaxed),
    Feature::Fences(Scope::WorkGroup, Order::Relaxed),
    Feature::Fences(Scope::WorkGroup, Order::AcqRel),
    Feature::Fences(Scope::WorkGroup, Order::SeqCst),
];

pub fn of(device: Device, version: Version) -> BTreeSet<Feature> {
    let extensions = device.extensions().unwrap_or_default();
    let has = |name| extensions.split_whitespace().any(|own| own == name);
    // OpenCL 2 requires much that OpenCL 3 made optional, and so has no queries for it.
    let is_opencl_2 = version.major == 2;
    let answers = [
        (Feature::GenericPointers, is_opencl_2 || device.generic_address_space_support().unwrap_or(false)),
        (Feature::ProgramScopeVariables, device.max_global_variable_size().is_ok_and(|bytes| bytes > 0)),
        (Feature::WorkGroupFunctions, is_opencl_2 || device.work_group_collective_functions_support().unwrap_or(false)),
        (Feature::Int64, device.profile().is_ok_and(|profile| profile == "FULL_PROFILE") || has("cles_khr_int64")),
        (Feature::Float16, has("cl_khr_fp16")),
        (Feature::Float64, device.double_fp_config().is_ok_and(|config| config != 0)),
        (Feature::Int64Atomics, has("cl_khr_int64_base_atomics") && has("cl_khr_int64_extended_atomics")),
        (Feature::SubGroups, device.max_num_sub_groups().is_ok_and(|count| count > 0) || has("cl_khr_subgroups")),
    ];
    let mut features = BTreeSet::from(UNIVERSAL);
    features.extend(answers.into_iter().filter_map(|(feature, is_present)| is_present.then_some(feature)));
    features.extend(extensions.split_whitespace().map(|name| Feature::Extension(name.to_owned().into())));

    let bits = |answer: Result<u64>| if is_opencl_2 { u64::MAX } else { answer.unwrap_or(0) };
    features.extend(pairs(bits(device.atomic_memory_capabilities()), Feature::Atomics));
    features.extend(pairs(bits(device.atomic_fence_capabilities()), Feature::Fences));

    let listed = device.get_data(CL_DEVICE_SUB_GROUP_SIZES_INTEL).unwrap_or_default();
    features.extend(listed.as_chunks().0.iter().map(|size| Feature::SubGroupSize(usize::from_le_bytes(*size))));
    features
}

/// Each scope with each ordering that these bits have.
fn pairs(bits: u64, feature: fn(Scope, Order) -> Feature) -> Vec<Feature> {
    let mut features = Vec::new();
    for (scope, _) in SCOPES.into_iter().filter(|row| bits & row.1 != 0) {
        features.extend(ORDERS.into_iter().filter(|row| bits & row.1 != 0).map(|(order, _)| feature(scope, order)));
    }
    features
}
