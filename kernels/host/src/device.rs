use std::{
    cell::{Cell, OnceCell},
    env, fmt,
    rc::Rc,
};

use kernels_device::Plain;

use crate::{
    Buffer, Error, Kernels, Module, Queue, Result,
    apis::{Driver, cuda, opencl, vulkan},
    bundle::Bundle,
    choice::{Needs, Verdict, find, survey_with_fallback},
    schedule::Schedule,
    support::Abilities,
};

/// The interface through which a device is driven.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Api {
    Cuda,
    OpenCl,
    Vulkan,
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
    let verdicts = survey_with_fallback(&Needs::usual(), Verdict::can_run);
    verdicts.into_iter().filter(Verdict::can_run_some_bundle).map(|verdict| verdict.device).collect()
}

fn wanted_by_user() -> String {
    env::var("KERNELS_DEVICE").unwrap_or_default()
}

/// An open device. Clones share it.
#[derive(Clone)]
pub struct Device(Rc<Choice>);

struct Choice {
    first: Opened,
    /// What the user asked for, while the choice was made without a bundle and nothing is on the device.
    provisional: Cell<Option<String>>,
    replacement: OnceCell<Opened>,
}

struct Opened {
    driver: Rc<dyn Driver>,
    blocking: Rc<Schedule>,
    info: DeviceInfo,
}

impl Opened {
    fn new(info: &DeviceInfo) -> Result<Self> {
        let driver = match info.api {
            Api::Cuda => cuda::open(info.index)?,
            Api::OpenCl => opencl::open(info.index)?,
            Api::Vulkan => vulkan::open(info.index)?,
        };
        Ok(Self { blocking: Schedule::blocking(driver.clone(), info.api), driver, info: info.clone() })
    }
}

impl Device {
    /// A device that can run this bundle, and a GPU if one can. The variable `KERNELS_DEVICE` narrows the choice, as in
    /// [`Self::find`]. The error lists each device, and why it cannot.
    pub fn best_for(bundle: &[u8]) -> Result<Self> {
        let needs = Needs::of(&Bundle::parse(bundle)?)?;
        Self::open(&find(&needs, &wanted_by_user(), Verdict::can_run)?)
    }

    /// The first of [`devices`], or the one that the variable `KERNELS_DEVICE` asks for, as in [`Self::find`].
    ///
    /// If its first use is to load a bundle that it cannot run, it becomes the best device that can.
    pub fn best() -> Result<Self> {
        Self::find(&wanted_by_user())
    }

    /// The first of [`devices`] that is a `gpu` or a `cpu`, or whose description has this text: `vulkan`, `opencl:1`.
    pub fn find(wanted: &str) -> Result<Self> {
        let device = Self::open(&find(&Needs::usual(), wanted, Verdict::can_run_some_bundle)?)?;
        device.0.provisional.set(Some(wanted.to_owned()));
        Ok(device)
    }

    pub fn open(info: &DeviceInfo) -> Result<Self> {
        let first = Opened::new(info)?;
        Ok(Self(Rc::new(Choice { first, provisional: Cell::new(None), replacement: OnceCell::new() })))
    }

    fn opened(&self) -> &Opened {
        self.0.replacement.get().unwrap_or(&self.0.first)
    }

    pub fn info(&self) -> &DeviceInfo {
        &self.opened().info
    }

    /// Whatever the driver makes ties the choice to it.
    pub(crate) fn driver(&self) -> &Rc<dyn Driver> {
        self.0.provisional.take();
        &self.opened().driver
    }

    /// The schedule of the calls that wait for their work. It is idle between them.
    pub(crate) fn blocking(&self) -> &Rc<Schedule> {
        &self.opened().blocking
    }

    /// Turns to a device that meets these needs, if the choice is still open and there is one.
    pub(crate) fn reconsider(&self, needs: &Needs) -> Result<()> {
        let Some(wanted) = self.0.provisional.take() else { return Ok(()) };
        if !self.info().abilities.obstacles_to_loading(needs).is_empty()
            && let Ok(better) = find(needs, &wanted, Verdict::can_run)
        {
            let opened = Opened::new(&better)?;
            self.0.replacement.get_or_init(|| opened);
        }
        Ok(())
    }

    /// `both` names two things that must come from one `Device`.
    pub(crate) fn check_same(&self, other: &Self, both: &str) -> Result<()> {
        if !Rc::ptr_eq(&self.0, &other.0) {
            return Err(Error::Usage(format!("{both} come from different `Device`s")));
        }
        Ok(())
    }

    /// Has the driver compile a bundle. One that needs what this device lacks is refused with the reasons, before the
    /// driver sees it.
    pub fn module(&self, kernels: Kernels) -> Result<Module> {
        Module::new(self, &kernels)
    }

    /// [`Self::module`] for any bytes. It is sound only under the conditions of [`Kernels::from_bytes`].
    #[deprecated = "it runs any bytes as code: use `device.module(kernels_host::kernels!())`"]
    pub fn load(&self, bundle: &[u8]) -> Result<Module> {
        Module::new(self, bundle)
    }

    /// A queue, for work that the host does not wait for.
    pub fn queue(&self) -> Result<Queue> {
        Queue::new(self)
    }

    /// A buffer that holds a copy of `values`.
    pub fn buffer<T: Plain>(&self, values: &[T]) -> Result<Buffer<T>> {
        Buffer::from_slice(self, values)
    }

    /// A buffer of `len` copies of a value.
    pub fn filled<T: Plain>(&self, value: T, len: usize) -> Result<Buffer<T>> {
        Buffer::filled(self, value, len)
    }

    /// [`Self::buffer`], for a type that is `bytemuck::Pod`.
    pub fn pod_buffer<T: bytemuck::Pod>(&self, values: &[T]) -> Result<Buffer<T>> {
        Buffer::from_slice(self, values)
    }

    /// A buffer of `len` elements whose bytes are zero.
    pub fn zeroed<T: bytemuck::Pod>(&self, len: usize) -> Result<Buffer<T>> {
        Buffer::filled(self, T::zeroed(), len)
    }

    /// A buffer in memory that another CUDA library has allocated, such as cudarc. Dropping it does not free the memory.
    ///
    /// # Safety
    /// The address is in this GPU's primary context, and holds `len` aligned values. They stay allocated until the buffer
    /// is dropped and its queues have been waited for. Nothing else writes them while work on the buffer is unfinished,
    /// or reads them while such work may write.
    pub unsafe fn adopt<T: Copy + 'static>(&self, address: u64, len: usize) -> Result<Buffer<T>> {
        // SAFETY: the caller's promise.
        Ok(Buffer::in_memory(self, unsafe { self.driver().adopt(address) }?, len))
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.info().fmt(f)
    }
}
