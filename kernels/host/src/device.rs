use std::{env, fmt, rc::Rc};

use kernels_device::Plain;

use crate::{
    Buffer, Module, Result,
    apis::{Driver, cuda, opencl},
    bundle::Bundle,
    choice::{Needs, Verdict, choose, survey},
    support::Abilities,
};

/// The interface through which a device is driven.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Api {
    Cuda,
    OpenCl,
}

/// A device that is not open yet. It prints as `opencl:0 NAME (DRIVER)`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeviceInfo {
    pub api: Api,
    /// Its place in that interface's own list.
    pub index: usize,
    pub name: String,
    pub driver: String,
    pub is_gpu: bool,
    /// Whether the driver promises to round `f32` division and square roots as the host does.
    pub has_exact_division: bool,
    pub(crate) abilities: Abilities,
}

impl fmt::Display for DeviceInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let api = format!("{:?}", self.api).to_lowercase();
        write!(f, "{api}:{} {} ({})", self.index, self.name, self.driver)
    }
}

/// The devices that can run some bundle. Those that can run a usual one come first, and among equals the GPUs. A
/// driver that is missing or broken has none.
pub fn devices() -> Vec<DeviceInfo> {
    survey(&Needs::usual()).into_iter().filter(Verdict::can_run_some_bundle).map(|verdict| verdict.device).collect()
}

fn wanted_by_user() -> String {
    env::var("KERNELS_DEVICE").unwrap_or_default()
}

/// An open device. Clones share it.
#[derive(Clone)]
pub struct Device {
    pub(crate) driver: Rc<dyn Driver>,
    info: DeviceInfo,
}

impl Device {
    /// A device that can run this bundle, and a GPU if one can. The variable `KERNELS_DEVICE` narrows the choice, as in
    /// [`Self::find`]. The error lists each device, and why it cannot.
    pub fn best_for(bundle: &[u8]) -> Result<Self> {
        let needs = Needs::of(&Bundle::parse(bundle)?)?;
        Self::open(&choose(&survey(&needs), &wanted_by_user(), Verdict::can_run)?)
    }

    /// The first of [`devices`], or the one that the variable `KERNELS_DEVICE` asks for, as in [`Self::find`].
    pub fn best() -> Result<Self> {
        Self::find(&wanted_by_user())
    }

    /// The first of [`devices`] that is a `gpu` or a `cpu`, or whose description has this text: `cuda`, `opencl:1`.
    pub fn find(wanted: &str) -> Result<Self> {
        Self::open(&choose(&survey(&Needs::usual()), wanted, Verdict::can_run_some_bundle)?)
    }

    pub fn open(info: &DeviceInfo) -> Result<Self> {
        let driver = match info.api {
            Api::Cuda => cuda::open(info.index)?,
            Api::OpenCl => opencl::open(info.index)?,
        };
        Ok(Self { driver, info: info.clone() })
    }

    pub fn info(&self) -> &DeviceInfo {
        &self.info
    }

    /// Has the driver compile a bundle, which is trusted as any other code of the program is. One that needs
    /// what this device lacks is refused with the reasons, before the driver sees it.
    pub fn load(&self, bundle: &[u8]) -> Result<Module> {
        Module::new(self, bundle)
    }

    /// A buffer that holds a copy of `values`.
    pub fn buffer<T: Plain>(&self, values: &[T]) -> Result<Buffer<T>> {
        Buffer::new(self, values)
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.info.fmt(f)
    }
}
