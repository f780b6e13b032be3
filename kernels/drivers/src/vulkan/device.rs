//! Lists the devices, and asks what each is.

use std::ops::RangeInclusive;
use std::{ffi::CStr, fmt};

use ash::{Instance, vk};

use super::{binary::Binary, failed, features::Features, instance, requirements};
use crate::{Result, Version};

/// Those that have Vulkan 1.3 and can compute, in the loader's order.
pub fn devices() -> Result<Vec<Device>> {
    let instance = instance::get()?;
    // SAFETY: the instance is never destroyed.
    let handles = unsafe { instance.enumerate_physical_devices() }.map_err(failed("vkEnumeratePhysicalDevices"))?;
    let usable = |handle| {
        // SAFETY: the device is the instance's.
        let (core, families) = unsafe {
            (
                instance.get_physical_device_properties(handle),
                instance.get_physical_device_queue_family_properties(handle),
            )
        };
        let family = families.iter().position(|family| family.queue_flags.contains(vk::QueueFlags::COMPUTE))?;
        (core.api_version >= vk::API_VERSION_1_3).then_some(Device { instance, handle, queue_family: family as u32 })
    };
    Ok(handles.into_iter().filter_map(usable).collect())
}

#[derive(Clone, Copy)]
pub struct Device {
    pub(super) instance: &'static Instance,
    pub(super) handle: vk::PhysicalDevice,
    pub(super) queue_family: u32,
}

#[derive(Clone, Debug)]
pub struct Identity {
    pub name: String,
    /// Its name and release.
    pub driver: String,
    pub is_gpu: bool,
}

/// What a device can run.
#[derive(Clone, Debug)]
pub struct Properties {
    pub version: Version,
    pub max_block_threads: u32,
    pub max_block: [u32; 3],
    /// In blocks.
    pub max_grid: [u32; 3],
    /// The shared memory that a block can have.
    pub shared_bytes: u32,
    pub subgroup_sizes: RangeInclusive<u32>,
    /// The most sub-groups in a block of a pipeline that chooses their size.
    pub max_block_subgroups: u32,
}

/// Vulkan's own structures, whose links are not to be followed.
#[derive(Default)]
pub(super) struct RawProperties {
    pub v1_0: vk::PhysicalDeviceProperties,
    pub v1_1: vk::PhysicalDeviceVulkan11Properties<'static>,
    pub v1_2: vk::PhysicalDeviceVulkan12Properties<'static>,
    pub v1_3: vk::PhysicalDeviceVulkan13Properties<'static>,
}

/// The rows and columns of a matrix, the type of its elements, and the threads that hold it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Matrix {
    pub size: [u32; 2],
    pub element: vk::ComponentTypeKHR,
    pub scope: vk::ScopeKHR,
}

impl Device {
    pub fn identity(self) -> Identity {
        let RawProperties { v1_0, v1_2, .. } = self.raw_properties();
        let text = |text: Option<&CStr>| text.unwrap_or_default().to_string_lossy().into_owned();
        Identity {
            name: text(v1_0.device_name_as_c_str().ok()),
            driver: format!("{} {}", text(v1_2.driver_name_as_c_str().ok()), text(v1_2.driver_info_as_c_str().ok())),
            is_gpu: ![vk::PhysicalDeviceType::CPU, vk::PhysicalDeviceType::OTHER].contains(&v1_0.device_type),
        }
    }

    pub fn properties(self) -> Properties {
        let RawProperties { v1_0, v1_3, .. } = self.raw_properties();
        Properties {
            version: Version::new(vk::api_version_major(v1_0.api_version), vk::api_version_minor(v1_0.api_version)),
            max_block_threads: v1_0.limits.max_compute_work_group_invocations,
            max_block: v1_0.limits.max_compute_work_group_size,
            max_grid: v1_0.limits.max_compute_work_group_count,
            shared_bytes: v1_0.limits.max_compute_shared_memory_size,
            subgroup_sizes: v1_3.min_subgroup_size..=v1_3.max_subgroup_size,
            max_block_subgroups: v1_3.max_compute_workgroup_subgroups,
        }
    }

    /// Gives [`crate::Error::Unsupported`] if the device lacks something that the module declares.
    pub fn check(self, spirv: &[u8]) -> Result<()> {
        requirements::check(&Binary::parse(spirv)?, self)
    }

    pub(super) fn features(self) -> Result<Features> {
        Features::of(self.instance, self.handle)
    }

    /// The A, B, C and result of each product that the device can compute without saturating.
    pub(super) fn matrix_products(self, features: &Features) -> Result<Vec<[Matrix; 4]>> {
        if features.matrices.cooperative_matrix == vk::FALSE {
            return Ok(Vec::new());
        }
        let functions = instance::matrix_functions()?;
        // SAFETY: the device is the instance's, and has the extension.
        let listed = unsafe { functions.get_physical_device_cooperative_matrix_properties(self.handle) }
            .map_err(failed("vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"))?;
        let matrices = |it: &vk::CooperativeMatrixPropertiesKHR| {
            let (m, n, k) = (it.m_size, it.n_size, it.k_size);
            [([m, k], it.a_type), ([k, n], it.b_type), ([m, n], it.c_type), ([m, n], it.result_type)]
                .map(|(size, element)| Matrix { size, element, scope: it.scope })
        };
        Ok(listed.iter().filter(|it| it.saturating_accumulation == vk::FALSE).map(matrices).collect())
    }

    pub(super) fn raw_properties(self) -> RawProperties {
        let mut raw = RawProperties::default();
        let chain = vk::PhysicalDeviceProperties2::default();
        let mut chain = chain.push_next(&mut raw.v1_1).push_next(&mut raw.v1_2).push_next(&mut raw.v1_3);
        // SAFETY: the device is the instance's, and has Vulkan 1.3.
        unsafe { self.instance.get_physical_device_properties2(self.handle, &mut chain) };
        raw.v1_0 = chain.properties;
        raw
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Device").field(&self.handle).finish()
    }
}
