//! The conventions of clang's modules for `spir` and `spirv`. The common dialect is SPIR's, so there are few.

mod address_spaces;
mod builtin_variables;

pub use address_spaces::assign_address_spaces;
pub use builtin_variables::read_builtin_variables;
use common::Result;
use llvm::Module;
use passes::Route;

/// Gives OpenCL C's builtins their `__spirv_*` names.
pub fn rename_builtins(module: &Module<'_>, route: &Route) -> Result<()> {
    opencl::to_spirv_form(module, &route.target)
}
