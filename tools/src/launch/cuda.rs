//! Launches on the first CUDA device.

use std::{mem, ptr};

use anyhow::{Context as _, Result, anyhow, ensure};
use kernels_drivers::cuda::{self, Context, Device, Driver, Properties};
use kernels_drivers::{self as drivers, Error, NdRange};

use super::{Argument, Module, execute::execute};

/// The default of 1 KiB is too little for recursion. The driver reserves this for every thread that the GPU can hold.
const STACK_BYTES: usize = 16 << 10;

/// That of OpenCL's widest vector.
const LOCAL_ALIGNMENT: usize = 128;

/// The first GPU, with a module loaded.
pub struct Gpu {
    context: Context,
    module: cuda::Module,
}

fn first_device() -> Result<Device> {
    match Driver::load() {
        Err(error @ Error::NoLibrary(_)) => Err(error).context("no CUDA driver"),
        driver => Ok(driver?.device(0)?),
    }
}

impl Gpu {
    pub fn describe() -> Result<Properties> {
        Ok(first_device()?.properties()?)
    }

    /// Takes PTX or a cubin.
    pub fn load(image: &[u8]) -> Result<Self> {
        let context = Context::new(first_device()?)?;
        // The context lasts as long as the process, since making one for each module would be slow.
        mem::forget(context.clone());
        context.set_stack_limit(STACK_BYTES)?;
        let module = cuda::Module::load(&context, image).map_err(|error| match error {
            Error::Build { cause, log } => anyhow!(cause).context(format!("the driver refuses the module: {log}")),
            error => error.into(),
        })?;
        Ok(Self { context, module })
    }
}

impl Module for Gpu {
    /// A `local` argument is a part of the dynamic shared memory, and its offset is passed.
    fn run(&self, name: &str, global: &[usize], local: &[usize], arguments: &mut [Argument]) -> Result<()> {
        ensure!(global.len() <= 3, "there are three dimensions");
        let mut block = Vec::new();
        for (axis, &size) in global.iter().enumerate() {
            let chosen = || if axis == 0 { 1 << size.trailing_zeros().min(8) } else { 1 };
            let threads = local.get(axis).copied().unwrap_or_else(chosen);
            ensure!(threads != 0 && size.is_multiple_of(threads), "--local does not divide --global");
            block.push(threads);
        }
        let mut end = 0usize;
        let pass_local = |size| {
            let (start, offset) = (end, end.next_multiple_of(LOCAL_ALIGNMENT));
            end = offset + size;
            // An offset that this cuts short makes the launch fail, for its total size.
            vec![drivers::Argument::value(&[offset as u32]), drivers::Argument::Shared { bytes: end - start }]
        };
        execute(&self.context, &self.module.kernel(name)?, NdRange { global, local: &block }, arguments, pass_local)?;
        // What the kernel printed may be in C's buffer, and must come out before the results.
        #[allow(unsafe_code)]
        // SAFETY: a null pointer stands for every stream.
        let _ = unsafe { libc::fflush(ptr::null_mut()) };
        Ok(())
    }
}
