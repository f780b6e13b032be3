//! The part of a launch that is the same on every driver.

use anyhow::{Result, anyhow};
use kernels_drivers::{self as drivers, Buffer, Context, Error, Kernel, NdRange};

use super::Argument;

/// Runs a kernel to its end, and updates the buffers among `arguments`. `pass_local` gives what the driver takes for
/// local memory of some size.
pub fn execute(
    context: &dyn Context,
    kernel: &dyn Kernel,
    range: NdRange,
    arguments: &mut [Argument],
    mut pass_local: impl FnMut(usize) -> Vec<drivers::Argument>,
) -> Result<()> {
    let (mut passed, mut buffers) = (Vec::new(), Vec::new());
    for argument in arguments {
        match argument {
            Argument::Value(bytes) => passed.push(drivers::Argument::value(bytes)),
            Argument::Local { size } => passed.extend(pass_local(*size)),
            Argument::Buffer { bytes, .. } => {
                let buffer = Buffer::new(context, bytes)?;
                passed.push(buffer.argument());
                buffers.push((buffer, bytes));
            }
        }
    }
    #[allow(unsafe_code)]
    // SAFETY: the kernel is trusted to take the arguments given, and to stay in its buffers, which outlive it.
    let outcome = unsafe { kernel.launch(range, &passed) };
    outcome.map_err(|error| match error {
        Error::Argument { index, cause } => anyhow!(cause).context(format!("argument {index}")),
        error => error.into(),
    })?;
    context.finish()?;
    for (buffer, bytes) in buffers {
        *bytes = buffer.to_vec()?;
    }
    Ok(())
}
