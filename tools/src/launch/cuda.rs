//! The CUDA driver's calls. It is loaded at run time, so building needs no toolkit.

#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_void};
use std::{mem::ManuallyDrop, ptr};

use anyhow::{Context, Error, Result, anyhow, ensure};
use libloading::Library;

use super::{Argument, Module};

type Handle = *mut c_void;

const LIMIT_STACK_SIZE: c_int = 0;
const CAPABILITY_MAJOR: c_int = 75;
const CAPABILITY_MINOR: c_int = 76;
const JIT_ERROR_LOG_BUFFER: c_int = 5;
const JIT_ERROR_LOG_BUFFER_SIZE_BYTES: c_int = 6;

/// The default of 1 KiB is too little for recursion. The driver reserves this for every thread that the GPU can hold.
const STACK_BYTES: usize = 16 << 10;

/// That of OpenCL's widest vector.
const LOCAL_ALIGNMENT: usize = 128;

/// The first GPU, with a module loaded. Nothing is freed, since the process ends after its launches.
pub struct Gpu {
    driver: ManuallyDrop<Library>,
    module: Handle,
}

/// Calls a function of cuda.h, which has these parameters and returns a status.
macro_rules! call {
    ($gpu:expr, $name:ident($($argument:expr => $ty:ty),*)) => {
        // SAFETY: the types are those of cuda.h, and each pointer is to something live of the size that goes with it.
        // A kernel is trusted to take the arguments given, and to stay in its buffers.
        match unsafe {
            $gpu.driver.get::<unsafe extern "C" fn($($ty),*) -> c_int>(stringify!($name).as_bytes())?($($argument),*)
        } {
            0 => Ok(()),
            status => Err($gpu.error(stringify!($name), status)),
        }
    };
}

/// What the first GPU and its driver say of themselves.
pub struct Description {
    pub name: String,
    /// 90 for sm_90.
    pub architecture: u32,
    /// 12090 for CUDA 12.9.
    pub release: u32,
}

impl Gpu {
    /// Gives the device's number too. No module is loaded yet.
    fn open() -> Result<(Self, c_int)> {
        // SAFETY: this is NVIDIA's driver, which is made to be loaded.
        let driver = unsafe { Library::new("libcuda.so.1") }.context("no CUDA driver")?;
        let (gpu, mut device) = (Self { driver: ManuallyDrop::new(driver), module: ptr::null_mut() }, 0);
        call!(gpu, cuInit(0 => c_uint))?;
        call!(gpu, cuDeviceGet(&mut device => *mut c_int, 0 => c_int))?;
        Ok((gpu, device))
    }

    pub fn describe() -> Result<Description> {
        let ((gpu, device), mut name, [mut major, mut minor, mut release]) = (Self::open()?, [0u8; 256], [0; 3]);
        call!(gpu, cuDeviceGetName(name.as_mut_ptr() => *mut u8, name.len() as c_int => c_int, device => c_int))?;
        call!(gpu, cuDeviceGetAttribute(&mut major => *mut u32, CAPABILITY_MAJOR => c_int, device => c_int))?;
        call!(gpu, cuDeviceGetAttribute(&mut minor => *mut u32, CAPABILITY_MINOR => c_int, device => c_int))?;
        call!(gpu, cuDriverGetVersion(&mut release => *mut u32))?;
        let name = CStr::from_bytes_until_nul(&name)?.to_string_lossy().into_owned();
        Ok(Description { name, architecture: 10 * major + minor, release })
    }

    /// Takes PTX or a cubin.
    pub fn load(module: &[u8]) -> Result<Self> {
        let ((mut gpu, device), mut context) = (Self::open()?, ptr::null_mut());
        call!(gpu, cuDevicePrimaryCtxRetain(&mut context => *mut Handle, device => c_int))?;
        call!(gpu, cuCtxSetCurrent(context => Handle))?;
        call!(gpu, cuCtxSetLimit(LIMIT_STACK_SIZE => c_int, STACK_BYTES => usize))?;

        let (image, mut log) = ([module, &[0]].concat(), vec![0u8; 1 << 14]);
        let mut options = [JIT_ERROR_LOG_BUFFER, JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
        let mut values: [Handle; 2] = [log.as_mut_ptr().cast(), ptr::without_provenance_mut(log.len() - 1)];
        call!(gpu, cuModuleLoadDataEx(
            &mut gpu.module => *mut Handle, image.as_ptr() => *const u8,
            2 => c_uint, options.as_mut_ptr() => *mut c_int, values.as_mut_ptr() => *mut Handle
        ))
        .with_context(|| {
            let log = CStr::from_bytes_until_nul(&log).unwrap_or_default();
            format!("the driver refuses the module: {}", log.to_string_lossy())
        })?;
        Ok(gpu)
    }

    fn error(&self, function: &str, status: c_int) -> Error {
        let mut name = c"an unknown error".as_ptr();
        // SAFETY: the type is that of cuda.h, and the driver's names are static strings.
        let name = unsafe {
            let ask = self.driver.get::<unsafe extern "C" fn(c_int, *mut *const c_char) -> c_int>(b"cuGetErrorName");
            ask.is_ok_and(|ask| ask(status, &mut name) == 0).then(|| CStr::from_ptr(name).to_string_lossy())
        };
        anyhow!("{function} gives error {status} {}", name.unwrap_or_default())
    }
}

impl Module for Gpu {
    /// A `local` argument is a part of the dynamic shared memory, and its offset is passed.
    fn run(&self, name: &str, global: &[usize], local: &[usize], arguments: &mut [Argument]) -> Result<()> {
        let (mut grid, mut block) = ([1; 3], [1; 3]);
        ensure!(global.len() <= 3, "there are three dimensions");
        for (axis, &size) in global.iter().enumerate() {
            let chosen = || if axis == 0 { 1 << size.trailing_zeros().min(8) } else { 1 };
            let threads = local.get(axis).copied().unwrap_or_else(chosen);
            ensure!(threads != 0 && size.is_multiple_of(threads), "--local does not divide --global");
            (grid[axis], block[axis]) = ((size / threads).try_into()?, threads.try_into()?);
        }
        let (name, mut kernel) = (CString::new(name)?, ptr::null_mut());
        call!(self, cuModuleGetFunction(
            &mut kernel => *mut Handle, self.module => Handle, name.as_ptr() => *const c_char
        ))?;

        let (mut values, mut buffers, mut shared) = (Vec::new(), Vec::new(), 0usize);
        for argument in arguments {
            values.push(match argument {
                Argument::Value(bytes) => bytes.clone(),
                Argument::Local { size } => {
                    let offset = shared.next_multiple_of(LOCAL_ALIGNMENT);
                    shared = offset + *size;
                    u32::try_from(offset)?.to_le_bytes().into()
                }
                Argument::Buffer { bytes, .. } => {
                    let mut address = 0;
                    call!(self, cuMemAlloc_v2(&mut address => *mut u64, bytes.len() => usize))?;
                    call!(self, cuMemcpyHtoD_v2(address => u64, bytes.as_ptr() => *const u8, bytes.len() => usize))?;
                    buffers.push((address, bytes));
                    address.to_le_bytes().into()
                }
            });
        }
        let (pointers, shared): (Vec<_>, c_uint) =
            (values.iter().map(|value| value.as_ptr()).collect(), shared.try_into()?);
        call!(self, cuLaunchKernel(
            kernel => Handle, grid[0] => c_uint, grid[1] => c_uint, grid[2] => c_uint,
            block[0] => c_uint, block[1] => c_uint, block[2] => c_uint, shared => c_uint,
            ptr::null_mut() => Handle, pointers.as_ptr() => *const *const u8, ptr::null_mut() => Handle
        ))?;
        call!(self, cuCtxSynchronize())?;
        // What the kernel printed may be in C's buffer, and must come out before the results.
        // SAFETY: a null pointer stands for every stream.
        unsafe { libc::fflush(ptr::null_mut()) };
        for (address, bytes) in buffers {
            call!(self, cuMemcpyDtoH_v2(bytes.as_mut_ptr() => *mut u8, address => u64, bytes.len() => usize))?;
        }
        Ok(())
    }
}
