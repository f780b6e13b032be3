//! Compares what a module declares with what a device has. A driver need not check, and may crash instead.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use ash::vk;
use spirv::{Capability, ExecutionMode, Op};

use super::binary::{self, Binary};
use super::device::{Device, Matrix, RawProperties};
use super::features::Features;
use crate::{Error, Result};

/// A module that has sub-group operations needs sub-groups of at least this many lanes.
const WARP_SIZE: u32 = 32;

/// By their bits.
const ELEMENTS: [(u32, vk::ComponentTypeKHR); 3] =
    [(16, vk::ComponentTypeKHR::FLOAT16), (32, vk::ComponentTypeKHR::FLOAT32), (64, vk::ComponentTypeKHR::FLOAT64)];

fn declares(binary: &Binary, capability: Capability) -> bool {
    binary.instructions().any(|it| it == (Op::Capability, &[capability as u32]))
}

pub fn uses_warps(binary: &Binary) -> bool {
    declares(binary, Capability::GroupNonUniformBallot)
}

/// The size to ask for, unless the module takes each that the device `has`. A matrix must be held by exactly one warp.
pub fn subgroup_size(binary: &Binary, has: &RangeInclusive<u32>) -> Option<u32> {
    let is_too_wide = *has.end() > WARP_SIZE && declares(binary, Capability::CooperativeMatrixKHR);
    (uses_warps(binary) && (*has.start() < WARP_SIZE || is_too_wide)).then_some(WARP_SIZE)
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
    if !has_subgroups(binary, &properties.v1_3) {
        lacks.push(format!("sub-groups of {WARP_SIZE} lanes"));
    }
    let types = Types::of(binary);
    lacks.extend(lacking_fma(binary, &types, &features));
    lacks.extend(lacking_independence(binary, &types, properties.v1_2.denorm_behavior_independence));
    if !types.matrices.is_empty() {
        lacks.extend(lacking_matrices(binary, &types, &device.matrix_products(&features)?));
    }
    lacks.sort();
    lacks.dedup();
    if lacks.is_empty() { Ok(()) } else { Err(Error::Unsupported(lacks.join(", "))) }
}

fn has_subgroups(binary: &Binary, properties: &vk::PhysicalDeviceVulkan13Properties) -> bool {
    let can_choose = properties.required_subgroup_size_stages.contains(vk::ShaderStageFlags::COMPUTE);
    let sizes = properties.min_subgroup_size..=properties.max_subgroup_size;
    subgroup_size(binary, &sizes).is_none_or(|size| can_choose && sizes.contains(&size))
}

/// Some of a module's types, by their ids.
#[derive(Default)]
struct Types {
    /// The bits of each float, and of the lanes of each vector of them.
    floats: HashMap<u32, u32>,
    /// Those of floats, each with its `CooperativeMatrixUse`. Others are left to the driver.
    matrices: HashMap<u32, (Matrix, u32)>,
}

impl Types {
    fn of(binary: &Binary) -> Self {
        let (mut types, mut constants) = (Self::default(), HashMap::new());
        for instruction in binary.instructions().take_while(|it| it.0 != Op::Function) {
            match instruction {
                (Op::Constant, &[_, id, value]) => _ = constants.insert(id, value),
                (Op::TypeFloat, &[id, bits]) => _ = types.floats.insert(id, bits),
                (Op::TypeVector, &[id, lane, _]) => {
                    types.floats.extend(types.floats.get(&lane).map(|&bits| (id, bits)))
                }
                (Op::TypeCooperativeMatrixKHR, &[id, element, scope, rows, columns, role]) => {
                    let numbers = [scope, rows, columns, role].map(|id| constants.get(&id).copied());
                    let [Some(scope), Some(rows), Some(columns), Some(role)] = numbers else { continue };
                    let bits = types.floats.get(&element);
                    let Some(&(_, element)) = ELEMENTS.iter().find(|row| Some(&row.0) == bits) else { continue };
                    let scope = vk::ScopeKHR::from_raw(scope as i32);
                    types.matrices.insert(id, (Matrix { size: [rows, columns], element, scope }, role));
                }
                _ => {}
            }
        }
        types
    }
}

fn lacking_fma(binary: &Binary, types: &Types, Features { fma, .. }: &Features) -> Vec<String> {
    let has = [(16, fma.float16), (32, fma.float32), (64, fma.float64)];
    let fused = binary.instructions().filter(|it| it.0 == Op::FmaKHR).filter_map(|it| types.floats.get(it.1.first()?));
    let lacking = fused.filter(|bits| has.contains(&(**bits, vk::FALSE)));
    lacking.map(|bits| format!("FMAKHR for {bits}-bit floats")).collect()
}

/// A device may tie widths together. A kernel must then keep subnormals in all of those in the module, or in none.
fn lacking_independence(binary: &Binary, types: &Types, has: vk::ShaderFloatControlsIndependence) -> Option<String> {
    let tied: &[u32] = match has {
        vk::ShaderFloatControlsIndependence::ALL => &[],
        vk::ShaderFloatControlsIndependence::TYPE_32_ONLY => &[16, 64],
        _ => &[16, 32, 64],
    };
    let mut kept = HashMap::<u32, BTreeSet<u32>>::new();
    for instruction in binary.instructions() {
        if let (Op::ExecutionMode, &[kernel, mode, bits]) = instruction
            && mode == ExecutionMode::DenormPreserve as u32
            && tied.contains(&bits)
        {
            kept.entry(kernel).or_default().insert(bits);
        }
    }
    let used: BTreeSet<_> = types.floats.values().copied().filter(|bits| tied.contains(bits)).collect();
    kept.values().any(|kept| !kept.is_superset(&used)).then(|| "DenormPreserve for only some widths".into())
}

/// Each type must have its role in one of the `products`, and each product must be one of them.
fn lacking_matrices(binary: &Binary, types: &Types, products: &[[Matrix; 4]]) -> Vec<String> {
    let name = |Matrix { size: [rows, columns], element, .. }: Matrix| {
        let bits = ELEMENTS.iter().find(|row| row.1 == element).map_or(0, |row| row.0);
        format!("{rows}x{columns} matrices of {bits}-bit floats")
    };
    let is_listed = |matrix, role| {
        products.iter().any(|product| product.iter().zip([0, 1, 2, 2]).any(|listed| listed == (&matrix, role)))
    };
    let unlisted = types.matrices.values().filter(|(matrix, role)| !is_listed(*matrix, *role));
    let mut lacks: Vec<_> = unlisted.map(|(matrix, _)| name(*matrix)).collect();
    if !lacks.is_empty() {
        return lacks;
    }
    // A value's first operand is its type. Only a name or a decoration starts with a type otherwise.
    let mut values = HashMap::new();
    for (op, operands) in binary.instructions().skip_while(|it| it.0 != Op::TypeCooperativeMatrixKHR) {
        let [ty, id, rest @ ..] = operands else { continue };
        let Some(&(result, _)) = types.matrices.get(ty).filter(|_| op != Op::TypeCooperativeMatrixKHR) else {
            continue;
        };
        values.insert(id, result);
        if let (Op::CooperativeMatrixMulAddKHR, [a, b, c, ..]) = (op, rest)
            && let [Some(a), Some(b), Some(c)] = [a, b, c].map(|id| values.get(id).copied())
            && !products.contains(&[a, b, c, result])
        {
            lacks.push(format!("products of {} that give {}", name(a), name(result)));
        }
    }
    lacks
}

/// One that is not listed is left to the driver.
fn has_capability(capability: Capability, features: &Features, properties: &RawProperties) -> bool {
    use vk::SubgroupFeatureFlags as Operations;
    let Features { v1_0, v1_1, v1_2, v1_3, atomic_float, explicit_layout, fma, matrices, clock, .. } = features;
    let subgroups_have = |operations| properties.v1_1.subgroup_supported_operations.contains(operations).into();
    let flag = match capability {
        Capability::Int8 => v1_2.shader_int8,
        Capability::Int16 => v1_0.shader_int16,
        Capability::Int64 => v1_0.shader_int64,
        Capability::Float16 => v1_2.shader_float16,
        Capability::Float64 => v1_0.shader_float64,
        // The translator's options for these two promise both memories.
        Capability::Int64Atomics => v1_2.shader_buffer_int64_atomics & v1_2.shader_shared_int64_atomics,
        Capability::AtomicFloat32AddEXT => {
            atomic_float.shader_buffer_float32_atomic_add & atomic_float.shader_shared_float32_atomic_add
        }
        Capability::AtomicFloat64AddEXT => atomic_float.shader_buffer_float64_atomic_add,
        Capability::FMAKHR => fma.float16 | fma.float32 | fma.float64,
        Capability::DotProduct => v1_3.shader_integer_dot_product,
        Capability::CooperativeMatrixKHR => matrices.cooperative_matrix,
        Capability::ShaderClockKHR => clock.shader_subgroup_clock,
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tied_widths_keep_subnormals_together() {
        use vk::ShaderFloatControlsIndependence as Independence;
        let is_allowed = |used: &[u32], kept: &[u32], has| {
            let modes =
                kept.iter().map(|&bits| (Op::ExecutionMode, vec![1, ExecutionMode::DenormPreserve as u32, bits]));
            let floats = used.iter().map(|&bits| (Op::TypeFloat, vec![bits, bits]));
            let binary = Binary::of(&modes.chain(floats).collect::<Vec<_>>());
            lacking_independence(&binary, &Types::of(&binary), has).is_none()
        };
        assert!(is_allowed(&[16, 32, 64], &[16], Independence::ALL));
        assert!(is_allowed(&[16, 32], &[16], Independence::TYPE_32_ONLY));
        assert!(!is_allowed(&[16, 64], &[16], Independence::TYPE_32_ONLY));
        assert!(!is_allowed(&[16, 32], &[16], Independence::NONE));
        assert!(is_allowed(&[16, 32], &[16, 32], Independence::NONE) && is_allowed(&[16, 32], &[], Independence::NONE));
    }

    #[test]
    fn each_fused_width_needs_its_feature() {
        let binary = Binary::of(&[
            (Op::TypeFloat, vec![1, 32]),
            (Op::TypeFloat, vec![2, 16]),
            (Op::TypeVector, vec![3, 2, 4]),
            (Op::TypeFloat, vec![4, 64]),
            (Op::FmaKHR, vec![1, 5]),
            (Op::FmaKHR, vec![3, 6]),
        ]);
        let mut features = Features::default();
        features.fma.float32 = vk::TRUE;
        assert_eq!(lacking_fma(&binary, &Types::of(&binary), &features), ["FMAKHR for 16-bit floats"]);
    }

    #[test]
    fn matrices_need_exactly_a_warp() {
        let module = |capabilities: &[Capability]| {
            Binary::of(&capabilities.iter().map(|&it| (Op::Capability, vec![it as u32])).collect::<Vec<_>>())
        };
        let warps = module(&[Capability::GroupNonUniformBallot]);
        let matrices = module(&[Capability::GroupNonUniformBallot, Capability::CooperativeMatrixKHR]);
        assert_eq!([8..=32, 32..=64].map(|has| subgroup_size(&warps, &has)), [Some(32), None]);
        assert_eq!([32..=32, 32..=64].map(|has| subgroup_size(&matrices, &has)), [None, Some(32)]);
    }
}
