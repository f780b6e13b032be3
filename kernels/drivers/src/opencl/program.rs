//! A built program and its kernels.

use std::ptr;

use opencl3::{
    error_codes::ClError,
    kernel::{self, set_kernel_arg},
    program,
    types::cl_mem,
};

use super::{Context, context::Launch};
use crate::{Argument, Error, Kernel, NdRange, Result, context::own};

pub struct Program {
    program: program::Program,
    context: Context,
}

impl Program {
    /// The error is [`Error::Build`] if the driver read the module but could not compile it.
    pub fn from_spirv(context: &Context, spirv: &[u8], options: &str) -> Result<Self> {
        Self::build(context, program::Program::create_from_il(&context.0.context, spirv)?, options)
    }

    /// The same, for OpenCL C.
    pub fn from_source(context: &Context, source: &str, options: &str) -> Result<Self> {
        Self::build(context, program::Program::create_from_source(&context.0.context, source)?, options)
    }

    fn build(context: &Context, mut program: program::Program, options: &str) -> Result<Self> {
        let device = context.device().0.id();
        program.build(&[device], options).map_err(|cause| Error::Build {
            cause: Box::new(cause.into()),
            log: program.get_build_log(device).unwrap_or_default(),
        })?;
        Ok(Self { program, context: context.clone() })
    }

    pub fn kernel(&self, name: &str) -> Result<Function> {
        let kernel = kernel::Kernel::create(&self.program, name)?;
        Ok(Function { kernel, name: name.into(), context: self.context.clone() })
    }
}

/// A kernel.
pub struct Function {
    kernel: kernel::Kernel,
    name: String,
    context: Context,
}

/// What the driver made of a kernel.
#[derive(Clone, Copy, Debug)]
pub struct Attributes {
    /// The local memory that it uses. After a launch, that includes its arguments'.
    pub local_bytes: u64,
    pub max_work_group_size: usize,
}

impl Function {
    pub fn parameter_count(&self) -> Result<usize> {
        Ok(self.kernel.num_args()? as usize)
    }

    pub fn attributes(&self) -> Result<Attributes> {
        let device = self.context.device().0.id();
        Ok(Attributes {
            local_bytes: self.kernel.get_local_mem_size(device)?,
            max_work_group_size: self.kernel.get_work_group_size(device)?,
        })
    }
}

impl Kernel for Function {
    unsafe fn launch(&self, range: NdRange, arguments: &[Argument]) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.launch_in(&self.context, range, arguments) }
    }

    unsafe fn launch_in(&self, queue: &dyn crate::Context, range: NdRange, arguments: &[Argument]) -> Result<()> {
        let (NdRange { global, local }, context) = (range, own::<Context>(queue)?);
        assert!(local.is_empty() || local.len() == global.len());
        let (kernel, queue) = (self.kernel.get(), &context.0.queue);
        for (index, argument) in (0..).zip(arguments) {
            // SAFETY: the caller's promise, and each pointer comes with the size of the live object that it points to.
            let outcome = unsafe {
                match argument {
                    Argument::Value(bytes) => {
                        set_kernel_arg(kernel, index, bytes.len(), bytes.as_ptr().cast()).map_err(ClError)
                    }
                    Argument::Buffer { handle } => self.kernel.set_arg(index, &(*handle as cl_mem)),
                    Argument::Shared { bytes } => self.kernel.set_arg_local_buffer(index, *bytes),
                }
            };
            outcome.map_err(|cause| Error::Argument { index, cause: Box::new(cause.into()) })?;
        }
        let (dimensions, local) = (global.len() as u32, if local.is_empty() { ptr::null() } else { local.as_ptr() });
        // SAFETY: the caller's promise, and `global` and a non-null `local` hold `dimensions` sizes.
        let event =
            unsafe { queue.enqueue_nd_range_kernel(kernel, dimensions, ptr::null(), global.as_ptr(), local, &[])? };
        context.0.launches.borrow_mut().push(Launch { kernel: self.name.clone(), event });
        context.send()
    }
}
