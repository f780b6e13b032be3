//! The toolkit's compiler for CUDA C. It needs no driver.

use cudarc::nvrtc;

use crate::{Error, Result};

/// Gives PTX.
pub fn compile(source: &str) -> Result<String> {
    // SAFETY: this only loads NVIDIA's library. cudarc panics at any other call if that is missing.
    if !unsafe { nvrtc::sys::is_culib_present() } {
        return Err(Error::NoLibrary("there is no NVRTC".into()));
    }
    nvrtc::compile_ptx(source).map(|ptx| ptx.to_src()).map_err(|error| Error::Invalid(error.to_string()))
}
