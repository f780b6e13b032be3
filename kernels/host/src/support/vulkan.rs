//! Which modules a Vulkan device can take.

use kernels_drivers::vulkan::Device;

use super::blocks::LargestBlock;

pub enum Modules {
    /// The plainest, which any device can take.
    Usual,
    /// The bundle is from before Vulkan was supported.
    TooOld,
    These(Vec<Vec<u8>>),
}

#[derive(Clone, Debug)]
pub struct Abilities(pub Device);

impl Abilities {
    pub fn largest_block(&self) -> LargestBlock {
        let limits = self.0.properties();
        LargestBlock { threads: limits.max_block_threads as usize, sizes: limits.max_block.map(|size| size as usize) }
    }

    pub fn obstacle(&self, modules: &Modules) -> Option<String> {
        match modules {
            Modules::Usual => None,
            Modules::TooOld => Some(
                "the bundle is from before Vulkan was supported: run `cargo kernels update`, and build again".into(),
            ),
            Modules::These(modules) => self.choose(modules).err(),
        }
    }

    /// The first module that it can take, or else the obstacle to the last, which asks for the least.
    pub fn choose<'m>(&self, modules: &'m [impl AsRef<[u8]>]) -> Result<&'m [u8], String> {
        let mut obstacle = "it takes Vulkan's SPIR-V, and the bundle has none: build with `--target vulkan`".to_owned();
        for module in modules.iter().map(AsRef::as_ref) {
            match self.0.check(module) {
                Ok(()) => return Ok(module),
                Err(kernels_drivers::Error::Unsupported(what)) => obstacle = format!("it lacks {what}"),
                Err(error) => obstacle = error.to_string(),
            }
        }
        Err(obstacle)
    }
}
