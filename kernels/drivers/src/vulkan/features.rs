//! The optional parts of Vulkan that modules may use. A context enables each that its device has.

use std::ffi::{CStr, c_void};
use std::ptr;

use ash::{Instance, ext, khr, vk};

use super::failed;
use crate::Result;

/// `VkPhysicalDeviceShaderFmaFeaturesKHR`, which is newer than ash.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Fma {
    s_type: vk::StructureType,
    p_next: *mut c_void,
    pub float16: vk::Bool32,
    pub float32: vk::Bool32,
    pub float64: vk::Bool32,
}

impl Default for Fma {
    fn default() -> Self {
        let s_type = vk::StructureType::from_raw(1_000_579_000);
        Self { s_type, p_next: ptr::null_mut(), float16: vk::FALSE, float32: vk::FALSE, float64: vk::FALSE }
    }
}

// SAFETY: it has the layout of the header's structure, which extends that one.
unsafe impl vk::ExtendsPhysicalDeviceFeatures2 for Fma {}

const FMA: &CStr = c"VK_KHR_shader_fma";
const ATOMIC_FLOAT: &CStr = ext::shader_atomic_float::NAME;
const RECONVERGENCE: &CStr = khr::shader_maximal_reconvergence::NAME;
const EXPLICIT_LAYOUT: &CStr = khr::workgroup_memory_explicit_layout::NAME;
const MATRICES: &CStr = khr::cooperative_matrix::NAME;
const CLOCK: &CStr = khr::shader_clock::NAME;
/// A device that offers this must have it enabled, as MoltenVK's do. What it takes away is for graphics.
const PORTABILITY: &CStr = khr::portability_subset::NAME;

/// The structure of an extension that the device lacks is all false.
#[derive(Default)]
pub struct Features {
    pub extensions: Vec<&'static CStr>,
    pub v1_0: vk::PhysicalDeviceFeatures,
    pub v1_1: vk::PhysicalDeviceVulkan11Features<'static>,
    pub v1_2: vk::PhysicalDeviceVulkan12Features<'static>,
    pub v1_3: vk::PhysicalDeviceVulkan13Features<'static>,
    pub atomic_float: vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT<'static>,
    pub reconvergence: vk::PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR<'static>,
    pub explicit_layout: vk::PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR<'static>,
    pub fma: Fma,
    pub matrices: vk::PhysicalDeviceCooperativeMatrixFeaturesKHR<'static>,
    pub clock: vk::PhysicalDeviceShaderClockFeaturesKHR<'static>,
}

impl Features {
    pub fn of(instance: &Instance, device: vk::PhysicalDevice) -> Result<Self> {
        // SAFETY: the device is the instance's.
        let offered = unsafe { instance.enumerate_device_extension_properties(device) }
            .map_err(failed("vkEnumerateDeviceExtensionProperties"))?;
        let mut extensions = vec![ATOMIC_FLOAT, RECONVERGENCE, EXPLICIT_LAYOUT, FMA, MATRICES, CLOCK, PORTABILITY];
        extensions.retain(|&name| offered.iter().any(|it| it.extension_name_as_c_str() == Ok(name)));

        let mut features = Self { extensions, ..Self::default() };
        let mut chain = features.chain();
        // SAFETY: the device has Vulkan 1.3, and the extension of each structure in the chain.
        unsafe { instance.get_physical_device_features2(device, &mut chain) };
        features.v1_0 = chain.features;
        // These cost time, and do not guard accesses through addresses.
        features.v1_0.robust_buffer_access = vk::FALSE;
        features.v1_3.robust_image_access = vk::FALSE;
        features.matrices.cooperative_matrix_robust_buffer_access = vk::FALSE;
        // These serve capture tools and groups of devices.
        features.v1_2.buffer_device_address_capture_replay = vk::FALSE;
        features.v1_2.buffer_device_address_multi_device = vk::FALSE;
        Ok(features)
    }

    /// Links the structures anew, since a move leaves the old links dangling.
    pub fn chain(&mut self) -> vk::PhysicalDeviceFeatures2<'_> {
        macro_rules! unlinked {
            ($structure:ident) => {{
                self.$structure.p_next = ptr::null_mut();
                &mut self.$structure
            }};
        }
        let mut chain = vk::PhysicalDeviceFeatures2::default().features(self.v1_0);
        chain = chain.push_next(unlinked!(v1_1)).push_next(unlinked!(v1_2)).push_next(unlinked!(v1_3));
        if self.extensions.contains(&ATOMIC_FLOAT) {
            chain = chain.push_next(unlinked!(atomic_float));
        }
        if self.extensions.contains(&RECONVERGENCE) {
            chain = chain.push_next(unlinked!(reconvergence));
        }
        if self.extensions.contains(&EXPLICIT_LAYOUT) {
            chain = chain.push_next(unlinked!(explicit_layout));
        }
        if self.extensions.contains(&FMA) {
            chain = chain.push_next(unlinked!(fma));
        }
        if self.extensions.contains(&MATRICES) {
            chain = chain.push_next(unlinked!(matrices));
        }
        if self.extensions.contains(&CLOCK) {
            chain = chain.push_next(unlinked!(clock));
        }
        chain
    }
}
