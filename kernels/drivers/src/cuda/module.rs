//! A loaded module, with its kernels and variables.

use std::{
    ffi::{CStr, CString, c_void},
    ptr,
    rc::Rc,
};

use cudarc::driver::sys::{CUdeviceptr, CUfunction, CUfunction_attribute::*, CUjit_option::*, CUmodule};

use super::Context;
use crate::{Argument, Error, Kernel, NdRange, Result, context::own};

const LOG_BYTES: usize = 16 << 10;

/// It stays loaded while any of its kernels or variables lives.
pub struct Module(Rc<Loaded>);

struct Loaded {
    handle: CUmodule,
    context: Context,
}

impl Drop for Loaded {
    fn drop(&mut self) {
        // SAFETY: the module is ours, and every launch from it is over.
        let _ = self.context.with(|| unsafe { call!(cuModuleUnload(self.handle)) });
    }
}

impl Module {
    /// Takes PTX or a cubin. Every error is [`Error::Build`].
    pub fn load(context: &Context, image: &[u8]) -> Result<Self> {
        let (image, mut log, mut handle) = ([image, b"\0"].concat(), vec![0u8; LOG_BYTES], ptr::null_mut());
        let mut options = [CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
        let mut values: [*mut c_void; 2] = [log.as_mut_ptr().cast(), ptr::without_provenance_mut(LOG_BYTES - 1)];
        // SAFETY: the image ends in NUL, and each option has its value.
        let outcome = context.with(|| unsafe {
            call!(cuModuleLoadDataEx(&mut handle, image.as_ptr().cast(), 2, options.as_mut_ptr(), values.as_mut_ptr()))
        });
        outcome.map_err(|cause| {
            let log = CStr::from_bytes_until_nul(&log).unwrap_or_default().to_string_lossy().into_owned();
            Error::Build { cause: cause.into(), log }
        })?;
        Ok(Self(Rc::new(Loaded { handle, context: context.clone() })))
    }

    pub fn kernel(&self, name: &str) -> Result<Function> {
        let (name, mut handle) = (CString::new(name).unwrap_or_default(), ptr::null_mut());
        // SAFETY: the module is loaded, and the driver only writes the handle.
        self.0.context.with(|| unsafe { call!(cuModuleGetFunction(&mut handle, self.0.handle, name.as_ptr())) })?;
        Ok(Function { handle, module: self.0.clone() })
    }

    pub fn variable(&self, name: &str) -> Result<Variable> {
        let (name, mut address, mut bytes) = (CString::new(name).unwrap_or_default(), 0, 0);
        // SAFETY: the module is loaded, and the driver only writes the two numbers.
        let find = || unsafe { call!(cuModuleGetGlobal_v2(&mut address, &mut bytes, self.0.handle, name.as_ptr())) };
        self.0.context.with(find)?;
        Ok(Variable { address, bytes, module: self.0.clone() })
    }
}

pub struct Variable {
    address: CUdeviceptr,
    bytes: usize,
    module: Rc<Loaded>,
}

impl Variable {
    /// The copy comes after all that is in the module's queue, and is over when this returns.
    pub fn write(&self, value: &[u8]) -> Result<()> {
        if value.len() != self.bytes {
            return Err(Error::Invalid(format!("the variable has {} bytes, not {}", self.bytes, value.len())));
        }
        // SAFETY: both sides have this size.
        unsafe { self.module.context.adopt(self.address).write(0, value.as_ptr(), self.bytes) }
    }
}

/// A kernel.
pub struct Function {
    handle: CUfunction,
    module: Rc<Loaded>,
}

/// What the driver made of a kernel.
#[derive(Clone, Copy, Debug)]
pub struct Attributes {
    /// For each thread.
    pub registers: usize,
    pub max_threads_per_block: usize,
    /// The size of its own frame.
    pub local_bytes: usize,
}

impl Function {
    pub fn attributes(&self) -> Result<Attributes> {
        let get = |attribute| {
            let mut value = 0;
            // SAFETY: the function's module is loaded, and the driver only writes the number.
            let ask = || unsafe { call!(cuFuncGetAttribute(&mut value, attribute, self.handle)) };
            self.module.context.with(ask).map(|()| value as usize)
        };
        Ok(Attributes {
            registers: get(CU_FUNC_ATTRIBUTE_NUM_REGS)?,
            max_threads_per_block: get(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?,
            local_bytes: get(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)?,
        })
    }

    /// Without this, a launch gets no more than 48 KiB of dynamic shared memory.
    pub fn allow_shared_bytes(&self, bytes: usize) -> Result<()> {
        let (attribute, bytes) = (CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, narrow(bytes)?);
        // SAFETY: the function's module is loaded.
        self.module.context.with(|| unsafe { call!(cuFuncSetAttribute(self.handle, attribute, bytes)) })
    }
}

impl Kernel for Function {
    unsafe fn launch(&self, range: NdRange, arguments: &[Argument]) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.launch_in(&self.module.context, range, arguments) }
    }

    unsafe fn launch_in(&self, queue: &dyn crate::Context, range: NdRange, arguments: &[Argument]) -> Result<()> {
        let NdRange { global, local } = range;
        let divides = |(global, local): (&usize, &usize)| *local != 0 && global.is_multiple_of(*local);
        if global.len() > 3 || local.len() != global.len() || !global.iter().zip(local).all(divides) {
            return Err(Error::Invalid(format!("CUDA cannot divide {global:?} threads into blocks of {local:?}")));
        }
        let (mut grid, mut block) = ([1; 3], [1; 3]);
        for (axis, (global, local)) in global.iter().zip(local).enumerate() {
            (grid[axis], block[axis]) = (narrow(global / local)?, narrow(*local)?);
        }
        let (mut parameters, mut shared_bytes) = (Vec::<*const c_void>::new(), 0usize);
        for argument in arguments {
            match argument {
                Argument::Value(bytes) => parameters.push(bytes.as_ptr().cast()),
                Argument::Buffer { handle } => parameters.push(ptr::from_ref(handle).cast()),
                Argument::Shared { bytes } => shared_bytes = shared_bytes.saturating_add(*bytes),
            }
        }
        let (shared_bytes, stream) = (narrow(shared_bytes)?, own::<Context>(queue)?.stream());
        // SAFETY: the caller's promise. The driver only reads the parameters, and has them when the call returns.
        self.module.context.with(|| unsafe {
            call!(cuLaunchKernel(
                self.handle,
                grid[0],
                grid[1],
                grid[2],
                block[0],
                block[1],
                block[2],
                shared_bytes,
                stream,
                parameters.as_mut_ptr().cast(),
                ptr::null_mut()
            ))
        })
    }
}

fn narrow<T: TryFrom<usize, Error: ToString>>(size: usize) -> Result<T> {
    T::try_from(size).map_err(|error| Error::Invalid(error.to_string()))
}
