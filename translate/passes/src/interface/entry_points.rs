//! Parts the kernels that are also called from their bodies.

use common::Result;
use llvm::Module;

use crate::Route;

pub fn separate_entry_points(module: &Module<'_>, _: &Route) -> Result<()> {
    super::constructors::make_kernels(module);
    // SPIR-V forbids calling an entry point.
    for kernel in module.definitions().filter(|function| function.is_kernel() && !function.calls().is_empty()) {
        crate::edit::split_export(module, kernel);
    }
    Ok(())
}
