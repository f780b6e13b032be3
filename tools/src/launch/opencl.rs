//! Launches on the first OpenCL device.

use anyhow::{Context as _, Result, anyhow, ensure};
use kernels_drivers::opencl::{self, Context, Program};
use kernels_drivers::{self as drivers, Error, NdRange};

use super::{Argument, Module, execute::execute};

/// The first OpenCL device, with a module built for it.
pub struct Device {
    program: Program,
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
        let devices = opencl::devices().context("no OpenCL driver; is OCL_ICD_VENDORS right?")?;
        let context = Context::new(*devices.first().context("the driver has no device")?)?;
        let program = Program::from_spirv(&context, module, "-cl-std=CL3.0").map_err(|error| match error {
            Error::Build { cause, log } => anyhow!("{cause}: {}", complaints(&log)),
            error => anyhow!(error).context("the driver refuses the module"),
        })?;
        Ok(Self { program, context })
    }
}

impl Module for Device {
    fn run(&self, name: &str, global: &[usize], local: &[usize], arguments: &mut [Argument]) -> Result<()> {
        let kernel = self.program.kernel(name)?;
        let expected = kernel.parameter_count()?;
        ensure!(arguments.len() == expected, "it takes {expected} arguments");
        let pass_local = |bytes| vec![drivers::Argument::Shared { bytes }];
        execute(&self.context, &kernel, NdRange { global, local }, arguments, pass_local)
    }
}
