//! Compares what a module declares with what a device has. A driver need not check, and may crash instead.

use ash::vk;
use spirv::{Capability, ExecutionMode, Op};

use super::binary::{self, Binary};
use super::device::{Device, RawProperties};
use super::features::Features;
use crate::{Error, Result};

/// A module that has sub-group operations needs sub-groups of at least this many lanes.
pub const WARP_SIZE: u32 = 32;

pub fn uses_warps(binary: &Binary) -> bool {
    binary.instructions().any(|it| it == (Op::Capability, &[Capability::GroupNonUniformBallot as u32]))
}

pub fn check(binary: &Binary, device: Device) -> Result<()> {
    let (features, properties) = (device.features()?, device.raw_properties());
    let lack = |instruction: (Op, &[u32])| match instruction {
        (Op::Capability, &[number]) => {
            let capability = Capability::from_u32(number)?;
            (!has_capability(capability, &features, &properties)).then(|| format!("{capability:?}"))
        }
        (Op::Extension, name) if binary::string(name) == "SPV_KHR_maximal_reconvergence" => {
            (features.reconvergence.shader_maximal_reconvergence == vk::FALSE).then(|| "maximal reconvergence".into())
        }
        (Op::ExecutionMode, &[_, mode, bits]) => {
            let mode = ExecutionMode::from_u32(mode)?;
            (!has_float_mode(mode, bits, &properties.v1_2)).then(|| format!("{mode:?} for {bits}-bit floats"))
        }
        _ => None,
    };
    let mut lacks: Vec<String> = binary.instructions().filter_map(lack).collect();
    if uses_warps(binary) && !has_warps(&properties.v1_3) {
        lacks.push(format!("sub-groups of {WARP_SIZE} lanes"));
    }
    lacks.sort();
    lacks.dedup();
    if lacks.is_empty() { Ok(()) } else { Err(Error::Unsupported(lacks.join(", "))) }
}

fn has_warps(properties: &vk::PhysicalDeviceVulkan13Properties) -> bool {
    let can_choose = properties.required_subgroup_size_stages.contains(vk::ShaderStageFlags::COMPUTE);
    properties.min_subgroup_size >= WARP_SIZE || can_choose && properties.max_subgroup_size >= WARP_SIZE
}

/// One that is not listed is left to the driver.
fn has_capability(capability: Capability, features: &Features, properties: &RawProperties) -> bool {
    use vk::SubgroupFeatureFlags as Operations;
    let Features { v1_0, v1_1, v1_2, atomic_float, explicit_layout, fma, .. } = features;
    let subgroups_have = |operations| properties.v1_1.subgroup_supported_operations.contains(operations).into();
    let flag = match capability {
        Capability::Int8 => v1_2.shader_int8,
        Capability::Int16 => v1_0.shader_int16,
        Capability::Int64 => v1_0.shader_int64,
        Capability::Float16 => v1_2.shader_float16,
        Capability::Float64 => v1_0.shader_float64,
        Capability::Int64Atomics => v1_2.shader_buffer_int64_atomics,
        Capability::AtomicFloat32AddEXT => atomic_float.shader_buffer_float32_atomic_add,
        Capability::AtomicFloat64AddEXT => atomic_float.shader_buffer_float64_atomic_add,
        Capability::FMAKHR => fma.float32,
        Capability::StorageBuffer8BitAccess => v1_2.storage_buffer8_bit_access,
        Capability::UniformAndStorageBuffer8BitAccess => v1_2.uniform_and_storage_buffer8_bit_access,
        Capability::StoragePushConstant8 => v1_2.storage_push_constant8,
        Capability::StorageBuffer16BitAccess => v1_1.storage_buffer16_bit_access,
        Capability::UniformAndStorageBuffer16BitAccess => v1_1.uniform_and_storage_buffer16_bit_access,
        Capability::StoragePushConstant16 => v1_1.storage_push_constant16,
        Capability::VariablePointers => v1_1.variable_pointers,
        Capability::VariablePointersStorageBuffer => v1_1.variable_pointers_storage_buffer,
        Capability::WorkgroupMemoryExplicitLayoutKHR => explicit_layout.workgroup_memory_explicit_layout,
        Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR => {
            explicit_layout.workgroup_memory_explicit_layout8_bit_access
        }
        Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR => {
            explicit_layout.workgroup_memory_explicit_layout16_bit_access
        }
        Capability::GroupNonUniformVote => subgroups_have(Operations::VOTE),
        Capability::GroupNonUniformArithmetic => subgroups_have(Operations::ARITHMETIC),
        Capability::GroupNonUniformBallot => subgroups_have(Operations::BALLOT),
        Capability::GroupNonUniformShuffle => subgroups_have(Operations::SHUFFLE),
        Capability::GroupNonUniformShuffleRelative => subgroups_have(Operations::SHUFFLE_RELATIVE),
        Capability::GroupNonUniformClustered => subgroups_have(Operations::CLUSTERED),
        Capability::GroupNonUniformQuad => subgroups_have(Operations::QUAD),
        _ => vk::TRUE,
    };
    flag != vk::FALSE
}

/// True of any mode that is not about floats.
fn has_float_mode(mode: ExecutionMode, bits: u32, has: &vk::PhysicalDeviceVulkan12Properties) -> bool {
    let flag = match (mode, bits) {
        (ExecutionMode::DenormPreserve, 16) => has.shader_denorm_preserve_float16,
        (ExecutionMode::DenormPreserve, 32) => has.shader_denorm_preserve_float32,
        (ExecutionMode::DenormPreserve, 64) => has.shader_denorm_preserve_float64,
        (ExecutionMode::SignedZeroInfNanPreserve, 16) => has.shader_signed_zero_inf_nan_preserve_float16,
        (ExecutionMode::SignedZeroInfNanPreserve, 32) => has.shader_signed_zero_inf_nan_preserve_float32,
        (ExecutionMode::SignedZeroInfNanPreserve, 64) => has.shader_signed_zero_inf_nan_preserve_float64,
        (ExecutionMode::RoundingModeRTE, 16) => has.shader_rounding_mode_rte_float16,
        (ExecutionMode::RoundingModeRTE, 32) => has.shader_rounding_mode_rte_float32,
        (ExecutionMode::RoundingModeRTE, 64) => has.shader_rounding_mode_rte_float64,
        _ => vk::TRUE,
    };
    flag != vk::FALSE
}
