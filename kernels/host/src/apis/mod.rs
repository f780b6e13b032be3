//! What each API needs to list its devices, to load a bundle and to launch from it. `kernels_drivers` makes the calls.

pub mod cuda;
pub mod opencl;
pub mod vulkan;

use kernels_drivers::{self as drivers, Argument, Context, Memory};

use crate::{
    Api, Error, Grid, Result,
    arguments::Word,
    bundle::{Bundle, Entry},
    support::Needs,
};

pub trait Driver: Context {
    /// The caller has found no obstacle to it.
    fn load(&self, bundle: &Bundle, needs: &Needs) -> Result<Box<dyn Program>>;

    /// # Safety
    /// As for [`crate::Device::adopt`].
    unsafe fn adopt(&self, _address: u64) -> Result<Box<dyn Memory>> {
        Err(Error::Usage("only a CUDA device can adopt memory".into()))
    }
}

pub struct Launch<'a> {
    pub queue: &'a dyn Context,
    /// The kernel's position in the bundle, its entry, and its name for messages.
    pub index: usize,
    pub entry: &'a Entry,
    pub name: &'a str,
    pub grid: Grid,
    pub words: Vec<Word>,
    pub shared_bytes: usize,
    /// Whether the kernel has a narrow entry point that takes this launch.
    pub is_narrow: bool,
}

impl Launch<'_> {
    /// The words for an API in which a buffer is an address.
    fn with_addresses(&mut self) -> Vec<Argument> {
        let argument = |word| match word {
            Word::Value(value) => value,
            Word::Size(size) if self.is_narrow => Argument::value(&[size as u32]),
            Word::Size(size) => Argument::value(&[size]),
            Word::Buffer { handle, offset } => Argument::Buffer { handle: handle + offset as u64 },
        };
        self.words.drain(..).map(argument).collect()
    }
}

pub trait Program {
    /// # Safety
    /// The words are what the kernel expects.
    unsafe fn launch(&self, launch: Launch) -> Result<()>;
    /// For the launches that follow. SPIR-V has its stack compiled in.
    fn set_stack_size(&self, _bytes: usize) {}
}

/// What a driver has made of a kernel's entry points.
struct EntryPoints<T> {
    general: T,
    narrow: Option<T>,
}

impl<T> EntryPoints<T> {
    fn find_all(bundle: &Bundle, find: impl Fn(&str) -> Result<T>) -> Result<Vec<Self>> {
        let both = |entry: &Entry| {
            let narrow = (entry.narrow_axes > 0).then(|| find(&entry.narrow_name())).transpose()?;
            Ok(Self { general: find(&entry.name)?, narrow })
        };
        bundle.kernels.iter().map(both).collect()
    }

    fn of(&self, launch: &Launch) -> &T {
        self.narrow.as_ref().filter(|_| launch.is_narrow).unwrap_or(&self.general)
    }
}

/// Words a driver's error. The action completes "CUDA cannot".
pub fn failed(api: Api, action: &str) -> impl FnOnce(drivers::Error) -> Error {
    let api = match api {
        Api::Cuda => "CUDA",
        Api::OpenCl => "OpenCL",
        Api::Vulkan => "Vulkan",
    };
    move |error| {
        Error::Driver(match &error {
            drivers::Error::Execution { .. } => error.to_string(),
            drivers::Error::Build { log, .. } => format!("{api} cannot {action}: {}\n{log}", error.name()),
            _ => format!("{api} cannot {action}: {}", error.name()),
        })
    }
}
