//! What each API needs to list its devices, to load a bundle and to launch from it. `kernels_drivers` makes the calls.

pub mod cuda;
pub mod opencl;

use kernels_drivers::{self as drivers, Argument};

use crate::{Api, Error, Grid, Result, bundle::Bundle};

pub trait Driver: drivers::Context {
    /// The caller has found no obstacle to it.
    fn load(&self, bundle: &Bundle) -> Result<Box<dyn Program>>;
}

pub trait Program {
    /// # Safety
    /// The words are what the kernel expects.
    unsafe fn launch(&self, name: &str, grid: Grid, words: Vec<Argument>, shared_bytes: usize) -> Result<()>;
    /// For the launches that follow. SPIR-V has its stack compiled in.
    fn set_stack_size(&self, _bytes: usize) {}
}

/// Words a driver's error. The action completes "CUDA cannot".
pub fn failed(api: Api, action: &str) -> impl FnOnce(drivers::Error) -> Error {
    let api = match api {
        Api::Cuda => "CUDA",
        Api::OpenCl => "OpenCL",
    };
    move |error| {
        Error::Driver(match &error {
            drivers::Error::Execution { .. } => error.to_string(),
            drivers::Error::Build { log, .. } => format!("{api} cannot {action}: {}\n{log}", error.name()),
            _ => format!("{api} cannot {action}: {}", error.name()),
        })
    }
}
