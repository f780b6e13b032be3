//! Picks a device, or says of each why it will not do. `cargo kernels` reports from here too.

use std::{env, path::PathBuf};

pub use crate::support::Needs;
use crate::{
    DeviceInfo, Error, Result,
    apis::{cuda, opencl, vulkan},
};

const NONE_FOUND: &str = "found no CUDA device, and no OpenCL device that takes SPIR-V, and none for Vulkan 1.3; \
    `cargo kernels doctor` says what to install";

/// A device, and why it cannot run some kernels. It can if there is no obstacle.
pub struct Verdict {
    pub device: DeviceInfo,
    pub obstacles: Vec<String>,
}

/// Every device that the system's drivers have, best first: those with no obstacle, and among equals the GPUs.
pub fn survey(needs: &Needs) -> Vec<Verdict> {
    rank([cuda::devices(), opencl::devices(), vulkan::devices()].concat(), needs)
}

/// The same, and if no device will do, those of the CPU driver that `scripts/install-kernels` installed.
pub(crate) fn survey_with_fallback(needs: &Needs, will_do: impl Fn(&Verdict) -> bool) -> Vec<Verdict> {
    let verdicts = survey(needs);
    if verdicts.iter().any(will_do) {
        return verdicts;
    }
    rank(verdicts.into_iter().map(|verdict| verdict.device).chain(opencl::fallback_devices()).collect(), needs)
}

/// The folder with the list of that driver, as OpenCL's loader reads it, unless the user has chosen the drivers.
pub fn fallback_vendors() -> Option<PathBuf> {
    let folders = ["pocl", "intel"].map(|driver| tools_folder().join(driver).join("etc/OpenCL/vendors"));
    folders.into_iter().find(|folder| folder.is_dir()).filter(|_| env::var_os("OCL_ICD_VENDORS").is_none())
}

/// Where `scripts/install-kernels` and `cargo kernels` keep things.
pub fn tools_folder() -> PathBuf {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let cache = || variable("XDG_CACHE_HOME").unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".cache"));
    variable("LLVM_SPIRV_TOOLS").unwrap_or_else(|| cache().join("llvm-spirv-rs"))
}

fn rank(devices: Vec<DeviceInfo>, needs: &Needs) -> Vec<Verdict> {
    let judge = |device: DeviceInfo| Verdict { obstacles: device.abilities.obstacles(needs), device };
    let mut verdicts: Vec<_> = devices.into_iter().map(judge).collect();
    verdicts.sort_by_key(|Verdict { device, obstacles }| (!obstacles.is_empty(), !device.is_gpu, device.api));
    verdicts
}

impl Verdict {
    pub(crate) fn can_run(&self) -> bool {
        self.obstacles.is_empty()
    }

    pub(crate) fn can_run_some_bundle(&self) -> bool {
        self.device.abilities.obstacle_to_all().is_none()
    }

    fn matches(&self, wanted: &str) -> bool {
        match wanted {
            "gpu" | "cpu" => self.device.is_gpu == (wanted == "gpu"),
            // A driver's description may mention another API.
            "cuda" | "opencl" | "vulkan" => self.device.to_string().starts_with(wanted),
            _ => self.device.to_string().to_lowercase().contains(wanted),
        }
    }
}

/// The first device that matches `wanted` and is good enough.
pub(crate) fn find(needs: &Needs, wanted: &str, is_enough: fn(&Verdict) -> bool) -> Result<DeviceInfo> {
    let will_do = |verdict: &Verdict| verdict.matches(&wanted.to_lowercase()) && is_enough(verdict);
    choose(&survey_with_fallback(needs, will_do), wanted, is_enough)
}

fn choose(verdicts: &[Verdict], wanted: &str, is_enough: fn(&Verdict) -> bool) -> Result<DeviceInfo> {
    let wanted = wanted.to_lowercase();
    if let Some(verdict) = verdicts.iter().find(|verdict| verdict.matches(&wanted) && is_enough(verdict)) {
        return Ok(verdict.device.clone());
    }
    let mut message = if verdicts.is_empty() {
        NONE_FOUND.to_owned()
    } else if wanted.is_empty() {
        "no device can run the kernels:".to_owned()
    } else if verdicts.iter().any(|verdict| verdict.matches(&wanted)) {
        format!("no device that matches `{wanted}` can run the kernels; there are:")
    } else {
        format!("no device matches `{wanted}`; there are:")
    };
    for Verdict { device, obstacles } in verdicts {
        message += &format!("\n  {device}");
        message.extend(obstacles.iter().map(|obstacle| format!("\n    {obstacle}")));
    }
    Err(Error::NoDevice(message))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Api,
        support::{Abilities, Version, cuda},
    };

    fn gpu(index: usize, architecture: u64, cuda: u32) -> DeviceInfo {
        DeviceInfo {
            api: Api::Cuda,
            index,
            name: "GPU".into(),
            driver: format!("sm_{architecture}"),
            is_gpu: true,
            has_exact_division: true,
            abilities: Abilities::Cuda(cuda::Abilities { architecture, driver: Version::new(cuda, 0) }),
        }
    }

    #[test]
    fn a_device_that_runs_a_usual_bundle_comes_first_and_one_that_runs_none_never() {
        let verdicts = rank(vec![gpu(0, 61, 12), gpu(1, 75, 9), gpu(2, 86, 12)], &Needs::usual());
        let find = |wanted| choose(&verdicts, wanted, Verdict::can_run_some_bundle).map(|device| device.index);
        assert_eq!(find("GPU").unwrap(), 2);
        assert_eq!(find("cuda:1").unwrap(), 1);
        assert!(find("cuda:0").unwrap_err().to_string().starts_with("no device that matches `cuda:0` can run"));
        assert!(find("cpu").unwrap_err().to_string().starts_with("no device matches `cpu`"));
    }

    #[test]
    fn a_refusal_lists_each_device_with_its_reason() {
        let verdicts = rank(vec![gpu(0, 61, 12), gpu(1, 86, 12)], &Needs::usual_with_ptx(b".version 9.0"));
        assert_eq!(
            choose(&verdicts, "", Verdict::can_run).unwrap_err().to_string(),
            "no device can run the kernels:\n  \
             cuda:0 GPU (sm_61)\n    it is sm_61, and kernels need sm_75 or later\n  \
             cuda:1 GPU (sm_86)\n    its driver is for CUDA 12.0, and PTX 9.0 needs CUDA 13.0: \
             update the driver, or build again with the latest cargo-kernels and a toolkit that has ptxas"
        );
    }
}
