//! Reads PTX into LLVM IR for `nvptx64`. docs/reading-ptx.md says what it covers and what it gives.
//!
//! `symbols` declares the variables and functions, and `body` walks each function's statements. `instructions` has
//! the meaning of each opcode, in terms of a `Site` that hides where the operands come from. `inline` reads the PTX
//! inside an LLVM module, and `kernels` prepares a PTX file for a device that tells pointers from numbers.

mod body;
mod inline;
mod instructions;
mod kernels;
mod signature;
mod symbols;

use common::{Error, ErrorKind, Result};
pub use inline::{Operand, Snippet, lift, results};
pub use kernels::read_for_other_devices;
use llvm::{Context, Module};
use ptx_text::Item;
use symbols::Symbols;

/// The metadata that holds the PTX line of each access to memory and of each call.
pub const LINE: &str = "ptx.line";

/// The metadata of each `inttoptr` that stands for an address in brackets. It is no cast of the programmer's, so it may
/// become an offset from the pointer that the number came from.
pub const ADDRESS: &str = "ptx.address";

const LAYOUT: &str = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64";

/// Gives verified IR, or an error that names the line.
pub fn translate<'c>(source: &ptx_text::Module<'_>, context: &'c Context) -> Result<Module<'c>> {
    let module = Module::new(context);
    module.set_triple("nvptx64-nvidia-cuda");
    module.set_layout(LAYOUT);
    let symbols = Symbols::declare(&module, source)?;
    for item in &source.items {
        if let Item::Function(function) = item {
            body::translate(&symbols, function).map_err(|error| error.in_function(function.name))?;
        }
    }
    module.verify().map_err(|problem| {
        Error::new(ErrorKind::Internal, format!("internal error: the PTX reader wrote invalid IR: {problem}"))
            .with_help("please report this as a bug, with the input")
    })?;
    Ok(module)
}

fn invalid(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the PTX is not valid: {cause}")).with_help("check it with ptxas")
}

fn uncovered(what: impl std::fmt::Display) -> Error {
    Error::unsupported(format!("the PTX reader does not cover {what}"))
        .with_help("use other instructions, or plain code")
}
