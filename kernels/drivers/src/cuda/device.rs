//! Finds the driver and its GPUs.

use std::{error::Error as _, ffi::CStr};

use cudarc::driver::sys::{self, CUdevice, CUdevice_attribute, CUdevice_attribute::*};

use crate::{Error, Result};

/// Proof that the driver is loaded and initialised. cudarc panics at any call if the library is missing.
#[derive(Clone, Copy, Debug)]
pub struct Driver(());

const LIBRARY: &str = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };

impl Driver {
    pub fn load() -> Result<Self> {
        // SAFETY: this only loads NVIDIA's library, which is made to be loaded.
        if !unsafe { sys::is_culib_present() } {
            // SAFETY: the same. cudarc has tried this name, but does not keep the loader's reason.
            let error = unsafe { libloading::Library::new(LIBRARY) }.err();
            let reason = error.and_then(|error| error.source().map(ToString::to_string));
            return Err(Error::NoLibrary(reason.unwrap_or_else(|| format!("cannot load {LIBRARY}"))));
        }
        // SAFETY: it takes only a number.
        unsafe { call!(cuInit(0)) }.map(Self)
    }

    /// The latest release of CUDA that it serves: 12090 for 12.9.
    pub fn release(self) -> Result<u32> {
        let mut release = 0;
        // SAFETY: the driver only writes the number.
        unsafe { call!(cuDriverGetVersion(&mut release)) }.map(|()| release as u32)
    }

    pub fn device_count(self) -> Result<usize> {
        let mut count = 0;
        // SAFETY: the driver only writes the number.
        unsafe { call!(cuDeviceGetCount(&mut count)) }.map(|()| count as usize)
    }

    pub fn device(self, index: usize) -> Result<Device> {
        let mut handle = 0;
        // SAFETY: the driver only writes the handle.
        unsafe { call!(cuDeviceGet(&mut handle, index as i32)) }.map(|()| Device { handle, driver: self })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Device {
    pub(super) handle: CUdevice,
    driver: Driver,
}

/// What a GPU and its driver say of themselves.
#[derive(Clone, Debug)]
pub struct Properties {
    pub name: String,
    /// 90 for sm_90.
    pub architecture: u32,
    /// See [`Driver::release`].
    pub release: u32,
}

impl Device {
    pub fn properties(self) -> Result<Properties> {
        let mut name = [0u8; 256];
        // SAFETY: the handle came from the driver, and the array has that much room.
        unsafe { call!(cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as i32 - 1, self.handle))? };
        Ok(Properties {
            name: CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into_owned(),
            architecture: self.attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)? * 10
                + self.attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?,
            release: self.driver.release()?,
        })
    }

    /// The most threads that it can hold at once.
    pub fn resident_threads(self) -> Result<usize> {
        let processors = self.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)? as usize;
        Ok(processors * self.attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)? as usize)
    }

    fn attribute(self, attribute: CUdevice_attribute) -> Result<u32> {
        let mut value = 0;
        // SAFETY: the handle came from the driver, which only writes the number.
        unsafe { call!(cuDeviceGetAttribute(&mut value, attribute, self.handle)) }.map(|()| value as u32)
    }
}
