//! Whether a device can run a bundle, and why not. Nothing here calls a driver.
//!
//! An *obstacle* is one reason, as a clause about the device: "it lacks generic pointers".

pub mod blocks;
pub mod cuda;
pub mod opencl;
pub mod stack;

pub use kernels_drivers::Version;

use crate::{
    Result,
    bundle::{Bundle, Entry},
    spirv,
};

/// What a bundle asks of a device. It is read from the code, so a bundle need not state it.
pub struct Needs {
    spirv: Option<spirv::Needs>,
    ptx: Vec<cuda::Ptx>,
    kernels: Vec<Entry>,
}

impl Needs {
    pub fn of(bundle: &Bundle) -> Result<Self> {
        Ok(Self {
            spirv: bundle.spirv.map(spirv::Needs::of).transpose()?,
            ptx: cuda::Ptx::all_in(bundle),
            kernels: bundle.kernels.clone(),
        })
    }

    /// Those of most bundles, for when there is none to read.
    pub fn usual() -> Self {
        Self { spirv: Some(spirv::Needs::usual()), ptx: vec![cuda::Ptx::USUAL], kernels: Vec::new() }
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
}

impl Abilities {
    /// Why the device runs no bundle at all.
    pub fn obstacle_to_all(&self) -> Option<String> {
        match self {
            Self::Cuda(gpu) => gpu.obstacle_to_all(),
            Self::OpenCl(device) => device.obstacle_to_all(),
        }
    }

    /// Why its driver must not be given the bundle.
    pub fn obstacles_to_loading(&self, needs: &Needs) -> Vec<String> {
        match self {
            Self::Cuda(gpu) => gpu.choose(&needs.ptx).err().into_iter().collect(),
            Self::OpenCl(device) => device.obstacles(needs.spirv.as_ref()),
        }
    }

    /// Why it cannot run every kernel of the bundle.
    pub fn obstacles(&self, needs: &Needs) -> Vec<String> {
        let mut obstacles = self.obstacles_to_loading(needs);
        // Every CUDA GPU takes the largest block that a kernel can ask for.
        if let Self::OpenCl(device) = self {
            obstacles.extend(needs.kernels.iter().filter_map(|kernel| device.largest_block().obstacle(kernel)));
        }
        obstacles
    }
}
