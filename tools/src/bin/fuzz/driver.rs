//! Runs a module's kernels on an OpenCL driver, through `run-kernel`.

use std::error::Error;
use std::fs;

use crate::launch::{BUFFER_BYTES, Launches};
use crate::process;

/// Returns the joined outputs.
pub fn run(driver: &str, spirv: &[u8], launches: &Launches) -> Result<Vec<u8>, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let module = folder.path().join("module.spv");
    fs::write(&module, spirv)?;
    let mut command = process::tool("run-kernel");
    command.env("OCL_ICD_VENDORS", process::tools().join(driver).join("etc/OpenCL/vendors"));
    command.env("POCL_CACHE_DIR", folder.path()).arg(module);
    for (number, (kernel, input)) in launches.order().enumerate() {
        let bytes: Vec<_> = launches.inputs[input].iter().map(u8::to_string).collect();
        command.args((number > 0).then_some("+")).arg(kernel);
        command.args([format!("in:u8[]={}", bytes.join(",")), format!("u8[{BUFFER_BYTES}]")]);
    }
    let printed = process::pipe_text(&mut command, &[])?;
    Ok(printed.lines().flat_map(|line| line.split(' ').skip(1)).map(str::parse).collect::<Result<_, _>>()?)
}
