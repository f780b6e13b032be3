//! Writes legal LLVM IR as SPIR-V, an instruction at a time. What is not legal is refused.
//!
//! `module` writes what stands outside functions, `instructions` their bodies, and `builtins` the `__spirv_*` calls.
//! `extensions` has a file for each extension that needs more than the grammar tells.

mod builtins;
mod debug;
mod description;
mod extensions;
mod features;
mod instructions;
mod module;
mod output;
mod pipeline;
mod writer;

use common::{Options, Result};
pub use description::intrinsic_table;
pub use pipeline::{Legal, legalize, pass_names, run_verified};

/// Writes a module with the lowest version and the fewest capabilities that serve.
pub fn translate(legal: &Legal<'_>, options: &Options) -> Result<spv::Module> {
    let module = legal.module();
    let mut writer = writer::Writer::new(module, options)?;
    writer.variables()?;
    writer.begin_debug_info()?;
    for function in module.definitions() {
        writer.function(function).map_err(|error| error.in_function(function.name()))?;
    }
    writer.imports()?;
    writer.global_annotations()?;
    writer.entry_points()?;
    writer.auxiliary_data()?;
    writer.source();
    writer.finish()
}
