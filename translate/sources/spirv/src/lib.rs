//! Reads SPIR-V into LLVM IR in the "SPIR-V friendly" form. `docs/reading-spirv.md` describes the result.
//!
//! - `source` indexes the module in one pass.
//! - `globals` makes the types, constants, variables and function declarations.
//! - `body` translates each function's instructions.
//! - `extensions` has a file for each extension that needs more than the grammar tells.
//! - `metadata` describes the kernels and the module.
//! - `limits` and `budget` refuse what would take too much time or memory.
//!
//! LLVM aborts on ill-typed construction, so every operand is checked before a builder sees it. Rules that LLVM only
//! checks afterwards, such as dominance, are left to its verifier.

mod body;
mod budget;
mod debug;
mod entities;
mod extensions;
mod globals;
mod limits;
mod metadata;
mod reader;
mod source;

use common::{Error, ErrorKind, Options, Result};

use crate::{reader::Reader, source::Source};

/// Translates a module of the Kernel flavour. The caller must run the verifier on the result.
pub fn translate<'c>(input: &spv::Module, context: &'c llvm::Context, options: &Options) -> Result<llvm::Module<'c>> {
    if let Some(ceiling) = options.max_version.filter(|&ceiling| input.version() > ceiling) {
        let cause = format!("the module has SPIR-V version {}, but at most {ceiling} is allowed", input.version());
        return Err(Error::new(ErrorKind::NeedsVersion, cause).with_help("raise --spirv-max-version"));
    }
    let source = Source::index(input)?;
    let module = llvm::Module::new(context);
    let mut reader = Reader::new(&source, &module, options);
    reader.define_globals()?;
    reader.begin_debug_info();
    reader.define_alias_scopes()?;
    for function in &source.functions {
        reader.define_function(function)?;
    }
    reader.describe_module()?;
    reader.debug.take().into_iter().for_each(|debug| debug.finish(&module));
    reader.attach_properties()?;
    reader.attach_auxiliary_data()?;
    source.budget.spend(0)?;
    Ok(module)
}
