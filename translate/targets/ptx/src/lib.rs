//! Compiles a module for NVIDIA's GPUs. docs/ptx.md is the manual.
//!
//! The passes of `lower` come first. Then either `print` writes text for libNVVM, or LLVM's own NVPTX target
//! takes the module as it is. By default, code generators run in a child process; `isolate::child` says why.

#![deny(missing_docs)]

mod doctor;
mod generate;
mod lower;
mod options;
mod print;
mod toolkit;

use common::{Error, ErrorKind, Result, Warnings};
pub use doctor::{Diagnosis, doctor};
use generate::{built_in, libnvvm, ptxas, version};
use llvm::Module;
use lower::{Legal, Ptx, Reader};
pub use options::{Architecture, Backend, Dialect, Emit, Options};
use passes::{Source, Target};
use print::Syntax;
use toolkit::Toolkit;

/// The names that [`Options::print_after`] takes.
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    passes::names(Ptx::PASSES).chain([passes::ALL])
}

/// Compiles the verified module that `read` gives, once for each generator that is tried. `#[inline]` keeps the code
/// generator out of this crate's object files, which a program may link for other reasons.
#[inline]
pub fn compile<'c>(read: impl Fn() -> Result<Module<'c>>, options: &Options) -> Result<Vec<u8>> {
    let (module, toolkit) = (read()?, Toolkit::find(options.toolkit.as_deref()));
    let is_installed = toolkit.libnvvm().is_ok();
    let is_asked_for = options.dialect.is_some() || options.toolkit.is_some();
    let backend =
        options.backend.unwrap_or(if is_installed || is_asked_for { Backend::LibNvvm } else { Backend::Llvm });
    let may_fall_back =
        is_installed && options.backend.is_none() && options.dialect.is_none() && options.emit != Emit::NvvmIr;
    match compile_with(backend, module, &toolkit, options) {
        Err(error) if may_fall_back && matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::Toolkit) => {
            let Ok(output) = compile_with(Backend::Llvm, read()?, &toolkit, options) else { return Err(error) };
            if let Some(warnings) = &options.warnings {
                let cause = format!("LLVM's code generator was used, since libNVVM's failed: {}", error.cause());
                warnings.add(Error::new(error.kind(), cause).with_help("pass --backend to choose one yourself"));
            }
            Ok(output)
        }
        outcome => outcome,
    }
}

#[inline]
fn compile_with(backend: Backend, module: Module<'_>, toolkit: &Toolkit, options: &Options) -> Result<Vec<u8>> {
    let source = Source::of(&module)?;
    let legalize = |reader| Legal::new(module, &Ptx::new(source, reader, options), &options.print_after);
    if options.emit == Emit::NvvmIr {
        // The text does not depend on what is installed, unless it is asked to.
        let syntax = match options.backend {
            Some(Backend::LibNvvm) => libnvvm::syntax(toolkit, options)?,
            _ => Syntax::of(options.dialect.unwrap_or(options.architecture.dialect())),
        };
        return Ok(print::print(&legalize(syntax.reader())?, syntax)?.into_bytes());
    }
    if backend != Backend::LibNvvm && options.dialect.is_some() {
        return Err(Error::new(ErrorKind::InvalidOption, "LLVM's NVPTX target reads no dialect of NVVM IR")
            .with_help("leave out --dialect, or pass --backend libnvvm"));
    }
    let syntax = (backend == Backend::LibNvvm).then(|| libnvvm::syntax(toolkit, options)).transpose()?;
    let legal = legalize(syntax.map_or(Reader::BuiltIn, Syntax::reader))?;
    // The generator may change the module, so it is looked at first.
    let (stage, imports) = (version::stage_for(&legal), Warnings::default());
    // An import stops a cubin anyway.
    let warnings = options.warnings.as_ref().filter(|_| options.emit == Emit::Ptx);
    if warnings.is_some() {
        passes::interface::warn_of_imports(legal.module(), source, intrinsics::nvvm::is_of_runtime, &imports);
    }
    let ptx = match syntax {
        Some(syntax) => libnvvm::generate(&legal, &print::print(&legal, syntax)?, toolkit, options)?,
        None => built_in::generate(&legal, toolkit, options)?,
    };
    let ptx = version::lower(ptx, stage, toolkit, options)?;
    if let Some(warnings) = warnings {
        imports.take().into_iter().for_each(|warning| warnings.add(warning));
    }
    if options.emit == Emit::Cubin { ptxas::assemble(&ptx, toolkit, options) } else { Ok(ptx.into_bytes()) }
}
