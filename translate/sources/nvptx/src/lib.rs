//! The conventions of modules for `nvptx`, from CUDA compilers and rustc. docs/flat-pointers.md is the manual.
//!
//! Each pass leaves a module from another source alone.

mod address_spaces;
mod dynamic_shared;
mod intrinsics;

pub use address_spaces::assign_address_spaces;
use common::Result;
pub use dynamic_shared::pass_dynamic_shared_memory;
use llvm::{CallingConvention, Module};
use passes::{Route, input::drop_unused};

pub use self::intrinsics::lower as lower_builtins;

/// Gives kernels the calling convention by which the passes know them.
pub fn mark_kernels(module: &Module<'_>, route: &Route) -> Result<()> {
    if !route.source.is_nvptx {
        return Ok(());
    }
    drop_unused(module);
    for kernel in module.functions().filter(|at| at.calling_convention() == CallingConvention::PTX_KERNEL) {
        for value in kernel.calls().into_iter().chain([*kernel]) {
            value.set_calling_convention(CallingConvention::SPIR_KERNEL);
        }
    }
    Ok(())
}
