//! A driver that OpenCL's loader has not been told of. The loader finds a driver's functions through each object, so it
//! serves such a driver too, once we have its platform. That is what `cl_khr_icd` specifies.

use std::{
    ffi::{c_char, c_void},
    mem,
    path::Path,
    ptr,
};

use libloading::Library;
use opencl3::{platform::Platform, types::cl_platform_id};

use super::{Device, device::devices_of};
use crate::{Error, Result};

type FindFunction = unsafe extern "system" fn(name: *const c_char) -> *mut c_void;
type ListPlatforms = unsafe extern "system" fn(room: u32, platforms: *mut cl_platform_id, count: *mut u32) -> i32;

/// The library stays loaded.
///
/// # Safety
/// It is an OpenCL driver.
pub unsafe fn devices_of_library(path: &Path) -> Result<Vec<Device>> {
    let missing = |error: libloading::Error| Error::NoLibrary(format!("{}: {error}", path.display()));
    let mut platform = ptr::null_mut();
    // SAFETY: the caller's promise, and the two functions have the types that the extension gives them.
    unsafe {
        let library = mem::ManuallyDrop::new(Library::new(path).map_err(missing)?);
        let find = library.get::<FindFunction>("clGetExtensionFunctionAddress").map_err(missing)?;
        let list = mem::transmute::<*mut c_void, Option<ListPlatforms>>(find(c"clIcdGetPlatformIDsKHR".as_ptr()));
        if list.is_none_or(|list| list(1, &mut platform, ptr::null_mut()) != 0) {
            return Ok(Vec::new());
        }
    }
    Ok(devices_of(Platform::new(platform)))
}
