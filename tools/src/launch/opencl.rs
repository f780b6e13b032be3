//! The OpenCL calls.

#![allow(unsafe_code)]

use std::ptr;

use anyhow::{Context as _, Result, anyhow, ensure};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, get_all_devices};
use opencl3::error_codes::ClError;
use opencl3::kernel::{Kernel, set_kernel_arg};
use opencl3::memory::{Buffer, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_WRITE, ClMem};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

use super::{Argument, Module};

/// The first OpenCL device, with a module built for it.
pub struct Device {
    program: Program,
    queue: CommandQueue,
    context: Context,
}

/// A build log without the lines in which Intel's driver reports its progress.
fn complaints(log: &str) -> String {
    const PROGRESS: [&str; 6] =
        ["Compilation ", "Linking ", "Device build ", "Options used ", "Failed to build", "remark: "];
    log.lines().filter(|line| !PROGRESS.iter().any(|start| line.starts_with(start))).collect::<Vec<_>>().join("\n")
}

impl Device {
    pub fn load(module: &[u8]) -> Result<Self> {
        let devices = get_all_devices(CL_DEVICE_TYPE_ALL).context("no OpenCL driver; is OCL_ICD_VENDORS right?")?;
        let device = *devices.first().context("the driver has no device")?;
        let context = Context::from_device(&device.into())?;
        let queue = CommandQueue::create_default_with_properties(&context, 0, 0)?;
        let mut program = Program::create_from_il(&context, module).context("the driver refuses the module")?;
        program
            .build(&[device], "-cl-std=CL3.0")
            .map_err(|error| anyhow!("{error}: {}", complaints(&program.get_build_log(device).unwrap_or_default())))?;
        Ok(Self { program, queue, context })
    }
}

impl Module for Device {
    fn run(&self, name: &str, global: &[usize], local: &[usize], arguments: &mut [Argument]) -> Result<()> {
        assert!(local.is_empty() || local.len() == global.len());
        let kernel = Kernel::create(&self.program, name)?;
        let expected = kernel.num_args()?;
        ensure!(arguments.len() == expected as usize, "it takes {expected} arguments");
        let mut buffers = Vec::new();
        for (index, argument) in (0..).zip(arguments) {
            // SAFETY: each pointer comes with the size of the live object that it points to.
            let status = unsafe {
                match argument {
                    Argument::Value(bytes) => {
                        set_kernel_arg(kernel.get(), index, bytes.len(), bytes.as_ptr().cast()).map_err(ClError)
                    }
                    Argument::Local { size } => kernel.set_arg_local_buffer(index, *size),
                    Argument::Buffer { bytes, .. } => {
                        let flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
                        let buffer =
                            Buffer::<u8>::create(&self.context, flags, bytes.len(), bytes.as_mut_ptr().cast())?;
                        let status = kernel.set_arg(index, &buffer.get());
                        buffers.push((buffer, bytes));
                        status
                    }
                }
            };
            status.with_context(|| format!("argument {index}"))?;
        }
        let local = if local.is_empty() { ptr::null() } else { local.as_ptr() };
        let dimensions = global.len().try_into()?;
        // SAFETY: `global` and a non-null `local` hold `dimensions` sizes. The kernel is trusted to stay in its buffers.
        unsafe {
            self.queue.enqueue_nd_range_kernel(kernel.get(), dimensions, ptr::null(), global.as_ptr(), local, &[])?
        };
        self.queue.finish()?;
        for (buffer, bytes) in buffers {
            // SAFETY: the read blocks, and `bytes` has the buffer's size.
            unsafe { self.queue.enqueue_read_buffer(&buffer, CL_BLOCKING, 0, bytes, &[])? };
        }
        Ok(())
    }
}
