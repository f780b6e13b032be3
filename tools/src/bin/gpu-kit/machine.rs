//! The devices and their drivers: what they are, and what they can load.

use std::{env::consts, fs};

use anyhow::{Context, Result};
use kernels_drivers::{Error, cuda::Properties, vulkan};
use llvm_spirv_tools::launch::{cuda::Gpu, vulkan::first_device};
use ptx_text::Version;

use crate::contents::{Format, Item, Kind, read};

/// Each API's device, or why there is none.
pub struct Machine {
    cuda: Result<Properties>,
    vulkan: Result<vulkan::Device>,
}

impl Machine {
    /// The drivers stay loaded, which spares each child the seconds that waking an idle GPU takes.
    pub fn find() -> Self {
        Self { cuda: Gpu::describe(), vulkan: first_device() }
    }

    pub fn summary(&self) -> String {
        let cuda = self.cuda.as_ref().map_or_else(|error| format!("CUDA    none: {error:#}"), cuda_summary);
        let vulkan = self.vulkan.as_ref().map_or_else(|error| format!("Vulkan  none: {error:#}"), vulkan_summary);
        format!("{cuda}\n{vulkan}\nHost    {} {}", consts::OS, consts::ARCH)
    }

    /// Why an item cannot run here, if it cannot.
    pub fn obstacle(&self, item: &Item) -> Result<Option<String>> {
        match (item.format, &self.cuda, &self.vulkan) {
            (Format::Vulkan, _, Err(_)) => Ok(Some("there is no Vulkan device".into())),
            (Format::Ptx, Err(_), _) => Ok(Some("there is no CUDA device".into())),
            _ if item.kind != Kind::Kernel => Ok(None),
            (Format::Vulkan, _, Ok(device)) => match device.check(&fs::read(&item.path)?) {
                Err(lack @ Error::Unsupported(_)) => Ok(Some(lack.to_string())),
                outcome => Ok(outcome.map(|()| None)?),
            },
            (Format::Ptx, Ok(gpu), _) => ptx_obstacle(&read(&item.path)?, gpu),
        }
    }
}

fn vulkan_summary(device: &vulkan::Device) -> String {
    let vulkan::Identity { name, driver, .. } = device.identity();
    let vulkan::Properties { version, subgroup_sizes, .. } = device.properties();
    let (narrowest, widest) = subgroup_sizes.into_inner();
    format!("Vulkan  {name}, with sub-groups of {narrowest} to {widest}\nDriver  {driver}, Vulkan {version}")
}

/// The number of the driver's own release, such as 550.54.15. CUDA's API does not give it.
fn driver_number() -> Option<String> {
    let text = fs::read_to_string("/proc/driver/nvidia/version").ok()?;
    let is_number = |word: &&str| word.contains('.') && word.bytes().all(|byte| byte == b'.' || byte.is_ascii_digit());
    text.split_whitespace().find(is_number).map(str::to_owned)
}

fn cuda_summary(Properties { name, architecture, release }: &Properties) -> String {
    let number = driver_number().map(|number| number + ", ").unwrap_or_default();
    let (major, minor, ptx) = (release / 1000, release % 1000 / 10, Version::of_cuda(*release));
    format!("CUDA    {name}, sm_{architecture}\nDriver  {number}CUDA {major}.{minor}, which reads PTX up to {ptx}")
}

/// Why this GPU cannot load a module, if it cannot. Only the header is read, so that the driver judges the rest.
fn ptx_obstacle(ptx: &str, gpu: &Properties) -> Result<Option<String>> {
    let directive = |name| ptx.lines().find_map(|line| line.strip_prefix(name)?.split([' ', ',']).next());
    let version = directive(".version ").and_then(Version::parse).context("the module has no .version")?;
    let target = directive(".target sm_").and_then(|number| number.parse::<u32>().ok());
    let (target, newest) = (target.context("the module has no plain .target")?, Version::of_cuda(gpu.release));
    Ok(if target > gpu.architecture {
        Some(format!("it is for sm_{target} and later, and the GPU is sm_{}", gpu.architecture))
    } else {
        (version > newest).then(|| format!("it is PTX {version}, and the driver reads up to {newest}"))
    })
}
