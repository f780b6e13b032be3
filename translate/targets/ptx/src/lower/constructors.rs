//! CUDA runs no constructors or destructors, so the first kernel to start runs the constructors.

use common::{Error, Result};
use llvm::{Function, Module, Opcode};
use passes::{Route, interface::construct_on_first_use};
use spirv::ExecutionMode::{self, Finalizer, Initializer};

/// The kernel that a host may launch to run the destructors.
const DESTRUCTOR: &str = "__destruct";

pub(super) fn lower(module: &Module<'_>, route: &Route) -> Result<()> {
    construct_on_first_use(module, route)?;
    for kernel in with_mode(module, Initializer) {
        if kernel.has_uses() || kernel.instructions().any(|instruction| !instruction.is(Opcode::Ret)) {
            return Err(Error::unsupported("CUDA runs no global constructors, and this module is not a whole program")
                .with_help("link the modules first, with llvm-link, so that the first kernel can run them")
                .in_function(kernel.name()));
        }
        kernel.erase();
    }
    with_mode(module, Finalizer).into_iter().for_each(|kernel| kernel.set_name(DESTRUCTOR));
    Ok(())
}

fn with_mode<'c>(module: &Module<'c>, mode: ExecutionMode) -> Vec<Function<'c>> {
    let nodes = module.named_metadata("spirv.ExecutionMode");
    let stated = nodes.into_iter().filter(|node| node.operand(1).and_then(llvm::Metadata::as_u32) == Some(mode as u32));
    let kernels: Vec<_> = stated.filter_map(|node| node.operand(0)?.value()?.as_function()).collect();
    module.definitions().filter(|function| function.is_kernel() && kernels.contains(function)).collect()
}
