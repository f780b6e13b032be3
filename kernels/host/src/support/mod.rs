//! Whether a device can run a bundle, and why not.
//!
//! An *obstacle* is one reason, as a clause about the device: "it lacks generic pointers".

pub mod blocks;
pub mod cuda;
pub mod opencl;
pub mod stack;
pub mod vulkan;

pub use kernels_drivers::Version;

use crate::{
    Result,
    bundle::{Bundle, Entry, FIRST_ABI},
    spirv,
};

/// What a bundle asks of a device. It is read from the code, so a bundle need not state it.
pub struct Needs {
    /// Those of each module for OpenCL, of which a device must meet one.
    pub(crate) spirv: Vec<spirv::Needs>,
    vulkan: vulkan::Modules,
    ptx: Vec<cuda::Ptx>,
    kernels: Vec<Entry>,
}

impl Needs {
    pub fn of(bundle: &Bundle) -> Result<Self> {
        Ok(Self {
            spirv: bundle.spirv.iter().map(|spirv| spirv::Needs::of(spirv)).collect::<Result<_>>()?,
            vulkan: match bundle.abi {
                FIRST_ABI => vulkan::Modules::TooOld,
                _ => vulkan::Modules::These(bundle.vulkan.iter().map(|spirv| spirv.to_vec()).collect()),
            },
            ptx: cuda::Ptx::all_in(bundle),
            kernels: bundle.kernels.clone(),
        })
    }

    /// Those of most bundles, for when there is none to read.
    pub fn usual() -> Self {
        Self {
            spirv: vec![spirv::Needs::usual()],
            vulkan: vulkan::Modules::Usual,
            ptx: vec![cuda::Ptx::USUAL],
            kernels: Vec::new(),
        }
    }

    /// The same, for bundles whose PTX has the version of this text.
    pub fn usual_with_ptx(text: &[u8]) -> Self {
        Self { ptx: vec![cuda::Ptx::new(cuda::OLDEST_ARCHITECTURE, text)], ..Self::usual() }
    }
}

/// What a device and its driver say of themselves.
#[derive(Clone, Debug)]
pub enum Abilities {
    Cuda(cuda::Abilities),
    OpenCl(opencl::Abilities),
    Vulkan(vulkan::Abilities),
}

impl Abilities {
    /// Why the device runs no bundle at all.
    pub fn obstacle_to_all(&self) -> Option<String> {
        match self {
            Self::Cuda(gpu) => gpu.obstacle_to_all(),
            Self::OpenCl(device) => device.obstacle_to_all(),
            Self::Vulkan(_) => None,
        }
    }

    /// Why its driver must not be given the bundle.
    pub fn obstacles_to_loading(&self, needs: &Needs) -> Vec<String> {
        match self {
            Self::Cuda(gpu) => gpu.choose(&needs.ptx).err().into_iter().collect(),
            Self::OpenCl(device) => device.choose(&needs.spirv).err().unwrap_or_default(),
            Self::Vulkan(device) => device.obstacle(&needs.vulkan).into_iter().collect(),
        }
    }

    /// Why it cannot run every kernel of the bundle.
    pub fn obstacles(&self, needs: &Needs) -> Vec<String> {
        let mut obstacles = self.obstacles_to_loading(needs);
        let largest = match self {
            // Every CUDA GPU takes the largest block that a kernel can ask for.
            Self::Cuda(_) => return obstacles,
            Self::OpenCl(device) => device.largest_block(),
            Self::Vulkan(device) => device.largest_block(),
        };
        obstacles.extend(needs.kernels.iter().filter_map(|kernel| largest.obstacle(kernel)));
        obstacles
    }
}
