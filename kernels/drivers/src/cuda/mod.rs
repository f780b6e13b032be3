//! CUDA's driver API, through cudarc's plain functions. Its safe layer gives neither a failed call's name nor the JIT
//! compiler's log.

/// Calls a function of cuda.h, and names it in the error.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {
        $crate::cuda::check(stringify!($function), cudarc::driver::sys::$function($($argument),*))
    };
}

mod context;
mod device;
mod event;
mod memory;
mod module;
#[cfg(feature = "nvrtc")]
mod nvrtc;

use cudarc::driver::sys::CUresult;

pub use context::Context;
pub use device::{Device, Driver, Properties};
pub use module::{Attributes, Function, Module, Variable};
#[cfg(feature = "nvrtc")]
pub use nvrtc::compile;

use crate::{Error, Result};

/// The toolkit's `stubs/libcuda.so` gives this for every call, even the one that would name it.
const STUB: CUresult = CUresult::CUDA_ERROR_STUB_LIBRARY;

fn check(function: &'static str, status: CUresult) -> Result<()> {
    status.result().map_err(|error| {
        let name = match error.error_name() {
            _ if status == STUB => format!("{STUB:?} (take the toolkit's `stubs` folder off LD_LIBRARY_PATH)"),
            Ok(name) => name.to_string_lossy().into_owned(),
            Err(_) => format!("CUDA_ERROR_{}", status as u32),
        };
        Error::Cuda { function, code: status as u32, name }
    })
}
