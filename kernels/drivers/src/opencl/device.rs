//! Lists the devices, and asks what each is.

use std::collections::BTreeSet;

use opencl3::{
    device::{self, CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_GPU, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT},
    platform::{Platform, get_platforms},
};

use super::{Feature, features};
use crate::{Result, Version};

/// Those of every platform, in the loader's order. A platform that cannot list its devices has none.
pub fn devices() -> Result<Vec<Device>> {
    Ok(get_platforms()?.into_iter().flat_map(devices_of).collect())
}

pub(super) fn devices_of(platform: Platform) -> Vec<Device> {
    platform.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default().into_iter().map(|id| Device(id.into())).collect()
}

#[derive(Clone, Copy, Debug)]
pub struct Device(pub(super) device::Device);

#[derive(Clone, Debug)]
pub struct Identity {
    pub name: String,
    pub platform: String,
    pub is_gpu: bool,
}

/// What a device can run.
#[derive(Clone, Debug)]
pub struct Properties {
    /// The version of OpenCL that the driver's functions have.
    pub platform: Version,
    /// The version of OpenCL that the device has, which may be earlier.
    pub version: Version,
    /// The latest that it reads. Some drivers name no other, but all read the earlier ones.
    pub spirv: Option<Version>,
    pub address_bits: u32,
    pub features: BTreeSet<Feature>,
    /// Whether it can round `f32` division and square roots correctly.
    pub has_exact_division: bool,
    pub max_work_group_size: usize,
    pub max_work_item_sizes: [usize; 3],
}

impl Device {
    pub fn identity(self) -> Result<Identity> {
        Ok(Identity {
            name: self.0.name()?.trim().into(),
            platform: Platform::new(self.0.platform()?).name()?,
            is_gpu: self.0.dev_type()? & CL_DEVICE_TYPE_GPU != 0,
        })
    }

    pub fn properties(self) -> Result<Properties> {
        let Self(device) = self;
        let version = opencl_version(&device.version()?);
        let languages = device.il_version().unwrap_or_default();
        let sizes = device.max_work_item_sizes()?;
        Ok(Properties {
            platform: opencl_version(&Platform::new(device.platform()?).version()?),
            version,
            spirv: languages.split_whitespace().filter_map(|name| Version::parse(name.strip_prefix("SPIR-V_")?)).max(),
            address_bits: device.address_bits()?,
            features: features::of(device, version),
            has_exact_division: device.single_fp_config()? & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0,
            max_work_group_size: device.max_work_group_size()?,
            max_work_item_sizes: std::array::from_fn(|axis| sizes.get(axis).copied().unwrap_or(1)),
        })
    }

    /// The local memory that a work-group can have.
    pub fn local_bytes(self) -> Result<u64> {
        Ok(self.0.local_mem_size()?)
    }
}

/// Reads a text such as `OpenCL 3.0 NEO`.
fn opencl_version(text: &str) -> Version {
    text.split_whitespace().nth(1).and_then(Version::parse).unwrap_or_default()
}
