use std::{env, fmt, rc::Rc};

use kernels_device::Plain;

use crate::{
    Buffer, Error, Module, Result,
    drivers::{Driver, cuda, opencl},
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
}

impl fmt::Display for DeviceInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let api = format!("{:?}", self.api).to_lowercase();
        write!(f, "{api}:{} {} ({})", self.index, self.name, self.driver)
    }
}

/// The devices that take PTX or SPIR-V, GPUs first. A driver that is missing or broken has none.
pub fn devices() -> Vec<DeviceInfo> {
    let mut devices = [cuda::devices(), opencl::devices()].concat();
    devices.sort_by_key(|device| (!device.is_gpu, device.api));
    devices
}

/// An open device. Clones share it.
#[derive(Clone)]
pub struct Device {
    pub(crate) driver: Rc<dyn Driver>,
    info: DeviceInfo,
}

impl Device {
    /// The first of [`devices`], or the one that the variable `KERNELS_DEVICE` asks for, as in [`Self::find`].
    pub fn best() -> Result<Self> {
        Self::find(&env::var("KERNELS_DEVICE").unwrap_or_default())
    }

    /// The first device that is a `gpu` or a `cpu`, or whose description has this text: `cuda`, `opencl:1`, `intel`.
    pub fn find(wanted: &str) -> Result<Self> {
        let (devices, wanted) = (devices(), wanted.to_lowercase());
        let fits = |device: &&DeviceInfo| match &*wanted {
            "gpu" | "cpu" => device.is_gpu == (wanted == "gpu"),
            _ => device.to_string().to_lowercase().contains(&wanted),
        };
        match devices.iter().find(fits) {
            Some(device) => Self::open(device),
            None if devices.is_empty() => Err(Error::NoDevice(
                "found no CUDA device, and no OpenCL device that takes SPIR-V; `cargo kernels doctor` says what to install"
                    .into(),
            )),
            None => {
                let list: String = devices.iter().map(|device| format!("\n  {device}")).collect();
                Err(Error::NoDevice(format!("no device matches `{wanted}`; there are:{list}")))
            }
        }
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

    /// Has the driver compile a bundle, which is trusted as any other code of the program is.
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
