//! Runs a kernel of kernels.c, through the compiler of the device's own driver or toolkit, or from a file of PTX.

use std::{env, fs, ptr};

use cudarc::{
    driver::{CudaContext, LaunchConfig, PushKernelArg},
    nvrtc::{self, Ptx},
};
use kernels_host::{Api, DeviceInfo};
use opencl3::{
    command_queue::CommandQueue,
    context::Context,
    device::CL_DEVICE_TYPE_ALL,
    kernel::{ExecuteKernel, Kernel},
    memory::{Buffer, CL_MEM_COPY_HOST_PTR},
    platform::get_platforms,
    program::Program,
    types::CL_BLOCKING,
};

use crate::Result;

const SOURCE: &str = include_str!("kernels.c");
/// Names a file with kernels.c as PTX, for a machine that has a driver and no toolkit.
const PTX_VARIABLE: &str = "BENCHMARK_PTX";

pub struct Launch<'a> {
    pub name: &'a str,
    /// The last is the output.
    pub buffers: &'a [&'a [u32]],
    pub n: u32,
    pub blocks: [usize; 2],
    pub block: [usize; 2],
}

/// Lends `race` a way to run the kernel once, and returns the output.
pub fn run(
    device: &DeviceInfo,
    launch: &Launch,
    race: impl FnOnce(&dyn Fn() -> Result<()>) -> Result<()>,
) -> Result<Vec<u32>> {
    if device.api == Api::Cuda { cuda(device.index, launch, race) } else { opencl(device.index, launch, race) }
}

fn opencl(index: usize, launch: &Launch, race: impl FnOnce(&dyn Fn() -> Result<()>) -> Result<()>) -> Result<Vec<u32>> {
    let mut devices =
        get_platforms()?.into_iter().flat_map(|at| at.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default());
    let context = Context::from_device(&devices.nth(index).ok_or("the device has gone")?.into())?;
    let queue = CommandQueue::create_default_with_properties(&context, 0, 0)?;
    let kernel = Kernel::create(&Program::create_and_build_from_source(&context, SOURCE, "")?, launch.name)?;
    let mut buffers = Vec::new();
    for values in launch.buffers {
        let source = ptr::from_ref(*values).cast_mut().cast();
        // SAFETY: the driver only reads the values.
        buffers.push(unsafe { Buffer::<u32>::create(&context, CL_MEM_COPY_HOST_PTR, values.len(), source)? });
    }
    let global = [0, 1].map(|axis| launch.blocks[axis] * launch.block[axis]);
    // SAFETY: the arguments are the kernel's.
    race(&|| unsafe {
        let mut call = ExecuteKernel::new(&kernel);
        buffers.iter().for_each(|buffer| _ = call.set_arg(buffer));
        call.set_arg(&launch.n).set_global_work_sizes(&global).set_local_work_sizes(&launch.block);
        Ok(call.enqueue_nd_range(&queue).and_then(|_| queue.finish())?)
    })?;
    let mut output = launch.buffers[buffers.len() - 1].to_vec();
    // SAFETY: the sizes are equal, and the read blocks.
    unsafe { queue.enqueue_read_buffer(&buffers[buffers.len() - 1], CL_BLOCKING, 0, &mut output, &[])? };
    Ok(output)
}

fn ptx() -> Result<Ptx> {
    if let Some(path) = env::var_os(PTX_VARIABLE) {
        let text = fs::read_to_string(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        return Ok(Ptx::from_src(text));
    }
    // SAFETY: this only loads NVIDIA's library. cudarc panics at any other call if that is missing.
    if !unsafe { nvrtc::sys::is_culib_present() } {
        return Err(
            format!("there is no NVRTC to compile kernels.c: set {PTX_VARIABLE} to what compile-rival writes").into()
        );
    }
    Ok(nvrtc::compile_ptx(SOURCE)?)
}

fn cuda(index: usize, launch: &Launch, race: impl FnOnce(&dyn Fn() -> Result<()>) -> Result<()>) -> Result<Vec<u32>> {
    let context = CudaContext::new(index)?;
    let stream = context.default_stream();
    let kernel = context.load_module(ptx()?)?.load_function(launch.name)?;
    let mut buffers = Vec::new();
    for values in launch.buffers {
        buffers.push(stream.clone_htod(*values)?);
    }
    let sizes = |[x, y]: [usize; 2]| (x as u32, y as u32, 1);
    let grid = LaunchConfig { grid_dim: sizes(launch.blocks), block_dim: sizes(launch.block), shared_mem_bytes: 0 };
    race(&|| {
        let mut call = stream.launch_builder(&kernel);
        buffers.iter().for_each(|buffer| _ = call.arg(buffer));
        // SAFETY: the arguments are the kernel's.
        unsafe { call.arg(&launch.n).launch(grid)? };
        Ok(stream.synchronize()?)
    })?;
    Ok(stream.clone_dtoh(&buffers[buffers.len() - 1])?)
}
