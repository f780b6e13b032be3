//! The `llvm-spirv-rs` command.

mod arguments;
#[path = "../shared/mod.rs"]
mod shared;
mod spec_constants;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::{Context, Result};
use arguments::{Arguments, Emit};
use llvm_spirv_rs::{Encoding, legal_ir, to_llvm, to_spirv};
use shared::files;

fn main() -> ExitCode {
    shared::main(|| run(&Arguments::from_command_line()))
}

fn run(arguments: &Arguments) -> Result<()> {
    if arguments.list_intrinsics {
        return Ok(io::stdout().write_all(legalize::intrinsic_table().as_bytes())?);
    }
    let options = arguments.options()?;
    let (encoding, extension) = match (arguments.reverse, arguments.text, arguments.emit) {
        (_, _, Some(Emit::LegalIr)) => (Encoding::Text, "legal.ll"),
        (false, false, None) => (Encoding::Binary, "spv"),
        (false, true, None) => (Encoding::Text, "spvasm"),
        (true, false, None) => (Encoding::Binary, "bc"),
        (true, true, None) => (Encoding::Text, "ll"),
    };
    let input = files::read(&arguments.input)?;
    let name = || files::describe(&arguments.input);
    for pass in &arguments.print_after {
        let ir = legal_ir(&input, Some(pass), &options).with_context(name)?;
        write!(io::stderr(), "; IR after {pass}\n{ir}")?;
    }
    let result = match arguments.emit {
        Some(Emit::LegalIr) => legal_ir(&input, None, &options).map(String::into_bytes),
        None if arguments.reverse => to_llvm(&input, encoding, &options),
        None => to_spirv(&input, encoding, &options),
    }
    .with_context(name)?;
    let output = match &arguments.output {
        Some(path) => path.clone(),
        None => files::default_output(&arguments.input, extension)?,
    };
    files::write(&output, &result, encoding)
}
