//! `cargo kernels doctor`

use std::process::ExitCode;

use anyhow::{Result, ensure};
use llvm_spirv_rs::ptx;

use crate::{
    run,
    toolchain::{Core, TARGET, Toolchain},
};

fn core(toolchain: &Toolchain) -> Result<String> {
    Ok(match toolchain.core()? {
        Core::Ready(sysroot) => format!("in {}", sysroot.display()),
        Core::Source(library) => format!("the first build will compile it from {}", library.display()),
    })
}

fn devices() -> Result<String> {
    let fallback = run::fallback_driver()?;
    let list = run::devices(fallback.as_ref())?;
    ensure!(
        !list.is_empty(),
        "there is none that takes PTX or SPIR-V\n  \
         help: for an NVIDIA GPU, install its driver\n  \
         help: for another GPU, install its OpenCL driver and OpenCL's loader (Debian: ocl-icd-libopencl1)\n  \
         help: with no GPU, run llvm-spirv-rs's scripts/install-kernels, which sets up a driver for the CPU\n  \
         help: if OCL_ICD_VENDORS is set, only the drivers in that folder are seen"
    );
    let note = fallback.map(|folder| {
        format!(
            "\n  `cargo kernels run` finds this by itself; other commands need OCL_ICD_VENDORS={}",
            folder.display()
        )
    });
    Ok(format!("\n  {}{}", list.replace('\n', "\n  "), note.unwrap_or_default()))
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
    println!("\nOnly for NVIDIA GPUs, where a toolkit is needed for maths functions such as `sin`:");
    ptx::doctor(None).report.lines().for_each(|line| println!("  {line}"));
    println!("\n{}", if is_ready { "Ready to build and run kernels." } else { "Not ready: see each PROBLEM above." });
    Ok(if is_ready { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
