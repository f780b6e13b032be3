//! CUDA runs no constructors or destructors, so the first kernel to start runs the constructors.

use common::{Error, Result};
use llvm::{Module, Opcode};
use passes::{
    Route,
    interface::{construct_on_first_use, kernels_with_mode},
};
use spirv::ExecutionMode::{Finalizer, Initializer};

/// The kernel that a host may launch to run the destructors.
const DESTRUCTOR: &str = "__destruct";

pub(super) fn lower(module: &Module<'_>, route: &Route) -> Result<()> {
    construct_on_first_use(module, route)?;
    for kernel in kernels_with_mode(module, Initializer) {
        if kernel.has_uses() || kernel.instructions().any(|instruction| !instruction.is(Opcode::Ret)) {
            return Err(Error::unsupported("CUDA runs no global constructors, and this module is not a whole program")
                .with_help("pass all its modules at once, so that the first kernel can run them")
                .in_function(kernel.name()));
        }
        kernel.erase();
    }
    kernels_with_mode(module, Finalizer).into_iter().for_each(|kernel| kernel.set_name(DESTRUCTOR));
    Ok(())
}
