//! Runs a module's kernels on a driver, through `run-kernel`.

use std::error::Error;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::launch::Launches;
use crate::process;
use crate::shape::Shape;

type Outputs = Result<Vec<u8>, Box<dyn Error>>;

/// Runs SPIR-V on an OpenCL driver.
pub fn opencl(driver: &str, spirv: &[u8], launches: &Launches) -> Outputs {
    let (folder, mut command) = (tempfile::tempdir()?, process::tool("run-kernel"));
    command.env("OCL_ICD_VENDORS", process::tools().join(driver).join("etc/OpenCL/vendors"));
    command.env("POCL_CACHE_DIR", folder.path());
    run(command, &folder.path().join("module.spv"), spirv, launches)
}

/// Runs SPIR-V on Mesa's Vulkan driver for the CPU, under the validation layer.
pub fn lavapipe(spirv: &[u8], launches: &Launches) -> Outputs {
    let (folder, mut command) = (tempfile::tempdir()?, process::tool("run-kernel"));
    let vulkan = process::tools().join("vulkan");
    let manifest = format!("share/vulkan/icd.d/lvp_icd.{}.json", env::consts::ARCH);
    command.env("LD_LIBRARY_PATH", vulkan.join("lib")).env("VK_DRIVER_FILES", vulkan.join(manifest));
    command.env("VK_LAYER_PATH", vulkan.join("share/vulkan/explicit_layer.d"));
    command.env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
    command.env("MESA_SHADER_CACHE_DISABLE", "1").env("VK_KHRONOS_VALIDATION_CHECK_SHADERS_CACHING", "false");
    command.arg("--vulkan");
    run(command, &folder.path().join("module.spv"), spirv, launches)
}

/// Runs PTX on this build's stand-in for NVIDIA's driver.
pub fn stand_in(ptx: &[u8], launches: &Launches) -> Outputs {
    let (folder, mut command) = (tempfile::tempdir()?, process::tool("run-kernel"));
    // cudarc tries this name first. Unless the link leads somewhere, it would go on to a real driver.
    let library = process::build().join("libcuda_stand_in.so");
    let library = library.canonicalize().map_err(|error| format!("{}: {error}", library.display()))?;
    symlink(library, folder.path().join("libcuda.so"))?;
    command.env("LD_LIBRARY_PATH", folder.path()).arg("--cuda");
    run(command, &folder.path().join("module.ptx"), ptx, launches)
}

/// What follows the two buffers.
fn launch_options(shape: &Shape) -> Vec<String> {
    let list = |sizes: [u32; 3]| sizes.map(|size| size.to_string()).join(",");
    let global = [0, 1, 2].map(|axis| shape.block[axis] * shape.grid[axis]);
    let dynamic = (shape.dynamic_bytes > 0).then(|| format!("local[{}]", shape.dynamic_bytes));
    dynamic
        .into_iter()
        .chain([format!("--global={}", list(global)), format!("--local={}", list(shape.block))])
        .collect()
}

/// Returns the joined outputs.
fn run(mut command: Command, path: &Path, module: &[u8], launches: &Launches) -> Outputs {
    fs::write(path, module)?;
    command.arg(path);
    for (number, (kernel, input)) in launches.order().enumerate() {
        let bytes: Vec<_> = launches.inputs[input].iter().map(u8::to_string).collect();
        command.args((number > 0).then_some("+")).arg(&kernel.name);
        command.args([format!("in:u8[]={}", bytes.join(",")), format!("u8[{}]", kernel.output_bytes())]);
        command.args(kernel.shape.iter().flat_map(launch_options));
    }
    let printed = process::pipe_text(&mut command, &[])?;
    Ok(printed.lines().flat_map(|line| line.split(' ').skip(1)).map(str::parse).collect::<Result<_, _>>()?)
}
