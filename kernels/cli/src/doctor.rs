//! `cargo kernels doctor`

use std::process::ExitCode;

use anyhow::{Result, ensure};
use llvm_spirv_rs::ptx;

use crate::{
    devices::{Query, fallback_driver},
    toolchain::{Core, TARGET, Toolchain},
};

fn core(toolchain: &Toolchain) -> Result<String> {
    Ok(match toolchain.core()? {
        Core::Ready(sysroot) => format!("in {}", sysroot.display()),
        Core::Source(library) => format!("the first build will compile it from {}", library.display()),
    })
}

fn devices() -> Result<String> {
    let system = Query::default();
    let mut report = system.listing()?;
    let fallback = fallback_driver(None)?;
    let chosen = Query { vendors: fallback.as_deref(), ..system };
    if let Some(folder) = &fallback {
        report += &format!("\n  programs turn to these by themselves, from {}{}", folder.display(), chosen.usable()?);
    }
    ensure!(
        !chosen.usable()?.is_empty(),
        "there is none that can run a usual kernel{report}\n  \
         help: for an NVIDIA GPU, install its driver\n  \
         help: for another GPU, install its driver for Vulkan 1.3 or OpenCL, and that API's loader\n  \
         help: with no GPU, run llvm-spirv-rs's scripts/install-kernels, which sets up a driver for the CPU\n  \
         help: if OCL_ICD_VENDORS is set, only the drivers in that folder are seen"
    );
    Ok(report)
}

/// It is no problem if another API has a device.
fn vulkan() -> String {
    match kernels_drivers::vulkan::devices() {
        Ok(devices) if !devices.is_empty() => format!("{} of the devices above", devices.len()),
        Err(kernels_drivers::Error::NoLibrary(cause)) => {
            format!(
                "there is no loader: {cause}\n  help: install Vulkan's loader (Debian: libvulkan1; macOS: the Vulkan SDK)"
            )
        }
        outcome => format!(
            "no driver has a device of Vulkan 1.3{}\n  help: install or update the GPU's driver (Debian: mesa-vulkan-drivers)",
            outcome.err().map(|error| format!(": {error}")).unwrap_or_default()
        ),
    }
}

pub fn command() -> Result<ExitCode> {
    let mut findings = match Toolchain::find() {
        Ok(toolchain) => vec![
            ("rustc".to_owned(), Ok(format!("{}, with LLVM {}", toolchain.release, toolchain.llvm))),
            (format!("core for {TARGET}"), core(&toolchain)),
        ],
        Err(error) => vec![("rustc".to_owned(), Err(error))],
    };
    findings.push(("devices".to_owned(), devices()));
    let is_ready = findings.iter().all(|finding| finding.1.is_ok());
    for (name, finding) in findings {
        println!("{name}: {}", finding.unwrap_or_else(|error| format!("PROBLEM: {error:#}")));
    }
    println!("\nVulkan: {}", vulkan());
    println!("\nOnly for NVIDIA GPUs, where a toolkit is needed for maths functions such as `sin`:");
    ptx::doctor(None).report.lines().for_each(|line| println!("  {line}"));
    println!("\n{}", if is_ready { "Ready to build and run kernels." } else { "Not ready: see each PROBLEM above." });
    Ok(if is_ready { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
