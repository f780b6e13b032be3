//! Launches on the first Vulkan GPU, or on any Vulkan device if there is no GPU.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use kernels_drivers::vulkan::{self, Context, Function};
use kernels_drivers::{self as drivers, Context as _, Kernel, NdRange};

use super::{Argument, Module, execute::execute};

/// That device, with a module loaded.
pub struct Device {
    module: vulkan::Module,
    context: Context,
    latest_time: Cell<Duration>,
}

pub fn first_device() -> Result<vulkan::Device> {
    let devices = vulkan::devices().context("no Vulkan driver")?;
    devices.into_iter().min_by_key(|device| !device.identity().is_gpu).context("no driver has a Vulkan 1.3 device")
}

impl Device {
    pub fn load(spirv: &[u8]) -> Result<Self> {
        Self::load_in(&Context::new(first_device()?)?, spirv)
    }

    pub fn load_in(context: &Context, spirv: &[u8]) -> Result<Self> {
        let module = vulkan::Module::load(context, spirv).context("cannot load the module")?;
        Ok(Self { module, context: context.clone(), latest_time: Cell::default() })
    }

    /// That of the latest launch, without its copies. A kernel's first launch in each shape includes its compilation.
    pub fn latest_time(&self) -> Duration {
        self.latest_time.get()
    }
}

impl Module for Device {
    fn run(&self, name: &str, global: &[usize], local: &[usize], arguments: &mut [Argument]) -> Result<()> {
        let kernel = Timed { function: self.module.kernel(name)?, device: self };
        let pass_local = |bytes| vec![drivers::Argument::Shared { bytes }];
        execute(&self.context, &kernel, NdRange { global, local }, arguments, pass_local)
    }
}

struct Timed<'a> {
    function: Function,
    device: &'a Device,
}

#[allow(unsafe_code)]
impl Kernel for Timed<'_> {
    unsafe fn launch(&self, range: NdRange, arguments: &[drivers::Argument]) -> drivers::Result<()> {
        let started = Instant::now();
        // SAFETY: the caller's promise.
        unsafe { self.function.launch(range, arguments)? };
        self.device.context.finish()?;
        self.device.latest_time.set(started.elapsed());
        Ok(())
    }
}
