use std::rc::Rc;

use kernels_drivers::{
    self as drivers, Argument, Kernel, NdRange,
    vulkan::{self, Context, Device, Function, Identity, Module},
};

use super::{Driver, EntryPoints, Launch, Program};
use crate::{
    Api, DeviceInfo, Error, Result,
    bundle::Bundle,
    support::{self, Needs, blocks::LargestBlock, vulkan::Abilities},
};

fn failed(action: &str) -> impl FnOnce(drivers::Error) -> Error {
    super::failed(Api::Vulkan, action)
}

pub fn devices() -> Vec<DeviceInfo> {
    let describe = |(index, device): (usize, Device)| {
        let Identity { name, driver, is_gpu } = device.identity();
        let abilities = support::Abilities::Vulkan(Abilities(device));
        DeviceInfo { api: Api::Vulkan, index, name, driver, is_gpu, has_exact_division: true, abilities }
    };
    vulkan::devices().unwrap_or_default().into_iter().enumerate().map(describe).collect()
}

pub fn open(index: usize) -> Result<Rc<dyn Driver>> {
    let device = vulkan::devices().unwrap_or_default().into_iter().nth(index);
    let device = device.ok_or_else(|| Error::NoDevice(format!("there is no vulkan:{index}")))?;
    Ok(Rc::new(Context::new(device).map_err(failed("open the device"))?))
}

impl Driver for Context {
    fn load(&self, bundle: &Bundle, _: &Needs) -> Result<Box<dyn Program>> {
        let abilities = Abilities(self.device());
        let spirv = abilities.choose(&bundle.vulkan).map_err(Error::Bundle)?;
        let module = Module::load(self, spirv).map_err(failed("read the SPIR-V"))?;
        let kernels = EntryPoints::find_all(bundle, |name| module.kernel(name).map_err(failed("find a kernel")))?;
        Ok(Box::new(Loaded { kernels, largest_block: abilities.largest_block() }))
    }
}

struct Loaded {
    kernels: Vec<EntryPoints<Function>>,
    largest_block: LargestBlock,
}

impl Program for Loaded {
    unsafe fn launch(&self, mut launch: Launch) -> Result<()> {
        let Launch { queue, index, name, grid, shared_bytes, .. } = launch;
        self.largest_block.check(name, grid.block)?;
        let (function, mut words) = (self.kernels[index].of(&launch), launch.with_addresses());
        // A kernel that uses dynamic shared memory has one more parameter.
        if function.parameter_count() > words.len() {
            words.push(Argument::Shared { bytes: shared_bytes });
        }
        let threads = grid.threads();
        if threads.iter().any(|size| u32::try_from(*size).is_err()) {
            return Err(Error::Usage(format!("Vulkan has fewer than 2^32 threads along an axis, so not {threads:?}")));
        }
        // SAFETY: the caller's promise.
        let outcome = unsafe { function.launch_in(queue, NdRange { global: &threads, local: &grid.block }, &words) };
        outcome.map_err(|error| match error {
            drivers::Error::Invalid(cause) => Error::Usage(format!("Vulkan cannot launch `{name}`: {cause}")),
            error => failed(&format!("launch `{name}`"))(error),
        })
    }
}
