//! Runs a module's kernels on a driver, through `run-kernel`.

use std::error::Error;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use crate::launch::{BUFFER_BYTES, Launches};
use crate::process;

type Outputs = Result<Vec<u8>, Box<dyn Error>>;

/// Runs SPIR-V on an OpenCL driver.
pub fn opencl(driver: &str, spirv: &[u8], launches: &Launches) -> Outputs {
    let (folder, mut command) = (tempfile::tempdir()?, process::tool("run-kernel"));
    command.env("OCL_ICD_VENDORS", process::tools().join(driver).join("etc/OpenCL/vendors"));
    command.env("POCL_CACHE_DIR", folder.path());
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

/// Returns the joined outputs.
fn run(mut command: Command, path: &Path, module: &[u8], launches: &Launches) -> Outputs {
    fs::write(path, module)?;
    command.arg(path);
    for (number, (kernel, input)) in launches.order().enumerate() {
        let bytes: Vec<_> = launches.inputs[input].iter().map(u8::to_string).collect();
        command.args((number > 0).then_some("+")).arg(kernel);
        command.args([format!("in:u8[]={}", bytes.join(",")), format!("u8[{BUFFER_BYTES}]")]);
    }
    let printed = process::pipe_text(&mut command, &[])?;
    Ok(printed.lines().flat_map(|line| line.split(' ').skip(1)).map(str::parse).collect::<Result<_, _>>()?)
}
