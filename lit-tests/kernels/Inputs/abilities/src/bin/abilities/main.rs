//! Checks results against the host, and prints what lit checks.

mod host;
mod kernels;

use kernels_host::{Device, Result};

/// It has the path of the library's kernel, and is in no bundle.
mod names {
    #[kernels_device::kernel]
    pub fn scale(_: kernels_device::Output<u32>) {}
}

fn main() -> Result<()> {
    let kernels = kernels_host::kernels!();
    let module = Device::best_for(&kernels)?.module(kernels)?;
    for check in
        [kernels::names, kernels::threads, kernels::types, kernels::outputs, kernels::hardware, kernels::reports]
    {
        check(module.device(), &module)?;
    }
    for check in [host::parts, host::queues, host::sharing] {
        check(module.device(), &module)?;
    }
    println!("all checks passed");
    Ok(())
}

fn show<T>(outcome: Result<T>) {
    println!("error: {}", outcome.map(drop).expect_err("it should fail"));
}
