//! Renumbers NVPTX's address spaces as SPIR's.

use common::Result;
use llvm::{AddressSpace, Module, Nvptx, Spir};
use passes::{Route, input::drop_unused, operations::expand_carries, pointers::through_generic};

/// NVPTX's address spaces, and SPIR's for them. Constant memory has generic addresses in PTX but not in OpenCL, so it
/// becomes global. NVPTX has no space 2; `printf`'s strings are put there.
const NVPTX_SPACES: [(AddressSpace, AddressSpace); 6] = [
    (Nvptx::GENERIC, Spir::GENERIC),
    (Nvptx::GLOBAL, Spir::GLOBAL),
    (Spir::CONSTANT, Spir::CONSTANT),
    (Nvptx::SHARED, Spir::LOCAL),
    (Nvptx::CONSTANT, Spir::GLOBAL),
    (Nvptx::LOCAL, Spir::PRIVATE),
];

pub fn assign_address_spaces(module: &Module<'_>, route: &Route) -> Result<()> {
    if !route.source.is_nvptx {
        return Ok(());
    }
    drop_unused(module);
    // Such a module was not written for SPIR-V, so it gets the form that every driver runs.
    expand_carries(module, route)?;
    module.set_triple(if route.source.pointer_width == 32 { "spir-unknown-unknown" } else { "spir64-unknown-unknown" });
    through_generic(module, &NVPTX_SPACES, route)
}
