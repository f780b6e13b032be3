//! Runs a kernel of kernels.c, through the compiler of the device's own driver or toolkit, or from a file of PTX.

use std::{env, fs};

use kernels_drivers::{Argument, Buffer, Context, Error, Kernel, NdRange, cuda, opencl};
use kernels_host::{Api, DeviceInfo};

use crate::Result;

const SOURCE: &str = include_str!("kernels.c");
/// Names a file with kernels.c as PTX, for a machine that has a driver and no toolkit.
const PTX_VARIABLE: &str = "BENCHMARK_PTX";

pub struct Launch<'a> {
    pub name: &'a str,
    /// The last is the output.
    pub buffers: &'a [&'a [u32]],
    /// The bits of the arguments that follow.
    pub values: &'a [u32],
    pub blocks: [usize; 2],
    pub block: [usize; 2],
}

/// Lends `race` a way to run the kernel once, and returns the output.
pub fn run(
    device: &DeviceInfo,
    launch: &Launch,
    race: impl FnOnce(&dyn Fn() -> Result<()>) -> Result<()>,
) -> Result<Vec<u32>> {
    let Compiled { context, kernel } = match device.api {
        Api::Cuda => compile_for_cuda(device.index, launch.name)?,
        _ => compile_for_opencl(device.index, launch.name)?,
    };
    let mut buffers = Vec::new();
    for values in launch.buffers {
        buffers.push(Buffer::new(&*context, values)?);
    }
    let arguments: Vec<_> = buffers
        .iter()
        .map(Buffer::argument)
        .chain(launch.values.iter().map(|value| Argument::value(&[*value])))
        .collect();
    let global = [0, 1].map(|axis| launch.blocks[axis] * launch.block[axis]);
    race(&|| {
        // SAFETY: the arguments are the kernel's.
        unsafe { kernel.launch(NdRange { global: &global, local: &launch.block }, &arguments)? };
        Ok(context.finish()?)
    })?;
    Ok(buffers[buffers.len() - 1].to_vec()?)
}

struct Compiled {
    context: Box<dyn Context>,
    kernel: Box<dyn Kernel>,
}

fn compile_for_opencl(index: usize, name: &str) -> Result<Compiled> {
    let context = opencl::Context::new(*opencl::devices()?.get(index).ok_or("the device has gone")?)?;
    let kernel = opencl::Program::from_source(&context, SOURCE, "")?.kernel(name)?;
    Ok(Compiled { context: Box::new(context), kernel: Box::new(kernel) })
}

fn compile_for_cuda(index: usize, name: &str) -> Result<Compiled> {
    let context = cuda::Context::new(cuda::Driver::load()?.device(index)?)?;
    let kernel = cuda::Module::load(&context, ptx()?.as_bytes())?.kernel(name)?;
    Ok(Compiled { context: Box::new(context), kernel: Box::new(kernel) })
}

fn ptx() -> Result<String> {
    if let Some(path) = env::var_os(PTX_VARIABLE) {
        return Ok(fs::read_to_string(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))?);
    }
    cuda::compile(SOURCE).map_err(|error| match error {
        Error::NoLibrary(_) => {
            format!("there is no NVRTC to compile kernels.c: set {PTX_VARIABLE} to what compile-rival writes").into()
        }
        error => error.into(),
    })
}
