//! Runs kernels in a child process. One child serves until a kernel fails, which ruins its context: a process for
//! each kernel would spend most of the time limit on making contexts.

use std::path::Path;
use std::process::Command;
use std::{fs, io, time::Instant};

use anyhow::{Context, Result};
use kernels_drivers::vulkan::Context as VulkanContext;
use llvm_spirv_tools::launch::{Launch, Module, cuda::Gpu, vulkan};

use crate::child::Child;
use crate::contents::{Format, read};

/// What comes before it is no result: some drivers print a notice when they start.
const START_OF_OUTPUT: &str = "-- start of the launches";
const END_OF_OUTPUT: &str = "-- end of the launches";

/// The child's side. Each line of its input is the path of a module.
pub fn serve() -> Result<()> {
    let mut vulkan_context = None;
    for line in io::stdin().lines() {
        let line = line?;
        let path = Path::new(&line);
        let (module, words) = (load(path, &mut vulkan_context)?, read(&path.with_file_name("launches"))?);
        println!("{START_OF_OUTPUT}");
        for launch in Launch::parse_all(&words.split_whitespace().collect::<Vec<_>>())? {
            print!("{}", launch.run(&*module)?);
        }
        println!("{END_OF_OUTPUT}");
    }
    Ok(())
}

fn load(path: &Path, vulkan_context: &mut Option<VulkanContext>) -> Result<Box<dyn Module>> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let Some(Format::Vulkan) = Format::of(path) else { return Ok(Box::new(Gpu::load(&bytes)?)) };
    let context = match vulkan_context {
        Some(context) => context,
        None => vulkan_context.insert(VulkanContext::new(vulkan::first_device()?)?),
    };
    Ok(Box::new(vulkan::Device::load_in(context, &bytes)?))
}

pub struct Worker<'a> {
    runner: &'a Path,
    child: Option<Child>,
}

impl<'a> Worker<'a> {
    pub fn new(runner: &'a Path) -> Self {
        Self { runner, child: None }
    }

    /// What the launches of a module print.
    pub fn run(&mut self, module: &Path, deadline: Instant) -> Result<String> {
        let mut command = Command::new(self.runner);
        command.arg("--worker");
        let mut child = self.child.take().map_or_else(|| Child::start(command), Ok)?;
        child.send(module.to_str().context("the kit's path is not UTF-8")?)?;
        child.read(Some(START_OF_OUTPUT), deadline)?;
        let output = child.read(Some(END_OF_OUTPUT), deadline)?;
        self.child = Some(child);
        Ok(output)
    }
}
