//! The GPU and its driver: what they are, and what they can load.

use std::{env::consts, fs};

use anyhow::{Context, Result};
use kernels_drivers::cuda::Properties;
use ptx_text::Version;

/// The number of the driver's own release, such as 550.54.15. CUDA's API does not give it.
fn driver_number() -> Option<String> {
    let text = fs::read_to_string("/proc/driver/nvidia/version").ok()?;
    let is_number = |word: &&str| word.contains('.') && word.bytes().all(|byte| byte == b'.' || byte.is_ascii_digit());
    text.split_whitespace().find(is_number).map(str::to_owned)
}

pub fn summary(Properties { name, architecture, release }: &Properties) -> String {
    let number = driver_number().map(|number| number + ", ").unwrap_or_default();
    let (major, minor, ptx) = (release / 1000, release % 1000 / 10, Version::of_cuda(*release));
    format!(
        "GPU     {name}, sm_{architecture}\nDriver  {number}CUDA {major}.{minor}, which reads PTX up to {ptx}\nHost    {} {}",
        consts::OS,
        consts::ARCH
    )
}

/// Why this GPU cannot load a module, if it cannot. Only the header is read, so that the driver judges the rest.
pub fn obstacle(ptx: &str, gpu: &Properties) -> Result<Option<String>> {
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
