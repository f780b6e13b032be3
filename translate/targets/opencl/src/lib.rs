//! Writes legal LLVM IR as SPIR-V of the Kernel flavour, an instruction at a time. What is not legal is refused.
//!
//! - `module` writes what stands outside functions, with a `Writer`.
//! - `instructions` writes a body, with a `FunctionWriter` that borrows the `Writer` and ends with the function.
//! - `builtins` writes the `__spirv_*` calls.
//! - `core_profile` has the passes that only `--target=opencl-core` runs.
//! - `extensions` has a file for each extension that needs more than the grammar tells.
//!
//! Ids, sections, capabilities and the sharing of types and constants are left to [`spirv_builder`].

mod builtins;
mod core_profile;
mod debug;
mod description;
mod extensions;
mod flavour;
mod instructions;
mod loops;
mod marks;
mod module;
mod pipeline;
mod writer;

use common::{Options, Result};
pub use description::intrinsic_table;
pub use pipeline::{Legal, legalize, pass_names, run_verified};

use crate::{debug::DebugInfo, writer::Writer};

/// Writes a module with the lowest version and the fewest capabilities that serve.
pub fn translate(legal: &Legal<'_>, options: &Options) -> Result<spv::Module> {
    let module = legal.module();
    let mut writer = Writer::new(module, options)?;
    writer.variables()?;
    let mut debug = DebugInfo::begin(&mut writer)?;
    for function in module.definitions() {
        instructions::define(&mut writer, &mut debug, function).map_err(|error| error.in_function(function.name()))?;
    }
    writer.imports()?;
    writer.global_annotations()?;
    writer.entry_points()?;
    writer.auxiliary_data()?;
    writer.source();
    debug.finish(&mut writer.spirv.features);
    writer.finish()
}
