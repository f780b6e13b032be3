//! Runs kernels of a SPIR-V module on an OpenCL or Vulkan driver, or of PTX on CUDA's, and prints their buffers.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};
use clap::Parser;
use llvm_spirv_tools::launch::{Launch, Module, cuda::Gpu, opencl, vulkan};

/// Runs kernels of a SPIR-V module on the first OpenCL device, and prints each buffer as
/// `KERNEL.ARGUMENT-NUMBER: ELEMENT...`. OCL_ICD_VENDORS chooses the driver.
#[derive(Parser)]
#[command(after_help = "Further launches from the same module follow a lone `+`.")]
struct Arguments {
    /// Run PTX or a cubin on the first CUDA device instead.
    #[arg(long)]
    cuda: bool,
    /// Run a Vulkan module on the first Vulkan GPU instead, or on any Vulkan device if there is no GPU.
    ///
    /// VK_DRIVER_FILES chooses the driver. If the validation layer is on, an error that it reports is a failure.
    #[arg(long, conflicts_with = "cuda")]
    vulkan: bool,
    module: PathBuf,
    #[command(flatten)]
    launch: Launch,
}

fn main() -> Result<()> {
    let words: Vec<_> = env::args().collect();
    let mut halves = words.splitn(2, |word| word == "+");
    let Arguments { cuda, vulkan, module, launch } = Arguments::parse_from(halves.next().unwrap_or_default());
    let further = halves.next().map_or(Ok(Vec::new()), Launch::parse_all).unwrap_or_else(|error| error.exit());

    let bytes = fs::read(&module).with_context(|| format!("cannot read {}", module.display()))?;
    let module: Box<dyn Module> = if cuda {
        Box::new(Gpu::load(&bytes)?)
    } else if vulkan {
        Box::new(vulkan::Device::load(&bytes)?)
    } else {
        Box::new(opencl::Device::load(&bytes)?)
    };
    for launch in [launch].into_iter().chain(further) {
        print!("{}", launch.run(&*module)?);
    }
    Ok(())
}
