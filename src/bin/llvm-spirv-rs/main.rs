//! The `llvm-spirv-rs` command.

mod arguments;
mod reports;
#[path = "../shared/mod.rs"]
mod shared;
mod spelling;

use std::{
    env, fs,
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use arguments::{Arguments, Emit};
use clap::CommandFactory;
use llvm_spirv_rs::{Encoding, Extensions, Warnings, legal_ir, recode_spirv, regularize, to_llvm, to_spirv};
use shared::files;

fn main() -> ExitCode {
    shared::main(|| {
        run(&Arguments::from_words(env::args_os(), &read_response_file).unwrap_or_else(|error| error.exit()))
    })
}

/// Without a byte-order mark, the bytes stand as they are.
fn read_response_file(path: &Path) -> io::Result<Vec<u8>> {
    let bytes = fs::read(path)?;
    Ok(match encoding_rs::Encoding::for_bom(&bytes) {
        Some((encoding, _)) => encoding.decode_with_bom_removal(&bytes).0.into_owned().into_bytes(),
        None => bytes,
    })
}

fn print(text: &str) -> Result<()> {
    io::stdout().write_all(text.as_bytes()).context("cannot write to standard output")
}

/// The output's encoding, and the extension of its default name.
fn output_form(arguments: &Arguments) -> (Encoding, &'static str) {
    match arguments {
        Arguments { emit: Some(Emit::LegalIr), .. } => (Encoding::Text, "legal.ll"),
        Arguments { reverse: true, text: true, .. } => (Encoding::Text, "ll"),
        Arguments { reverse: true, .. } => (Encoding::Binary, "bc"),
        Arguments { regularize: true, text: true, .. } => (Encoding::Text, "regularized.ll"),
        Arguments { regularize: true, .. } => (Encoding::Binary, "regularized.bc"),
        Arguments { to_binary: true, .. } => (Encoding::Binary, "spv"),
        Arguments { text: true, .. } | Arguments { spirv_tools_dis: true, .. } => (Encoding::Text, "spvasm"),
        Arguments { to_text: true, .. } | Arguments { spirv_text: true, .. } => (Encoding::Spt, "spt"),
        _ => (Encoding::Binary, "spv"),
    }
}

fn report(arguments: &Arguments, input: &[u8]) -> Result<()> {
    let module = spv::Module::from_bytes(&recode_spirv(input, Encoding::Binary)?)?;
    if arguments.spec_const_info {
        print(&reports::spec_constants(&module))?;
    }
    if arguments.spirv_print_report { print(&reports::module(&module)?) } else { Ok(()) }
}

fn run(arguments: &Arguments) -> Result<()> {
    if let Some(share) = &arguments.write_help_files {
        return help_files::write(Arguments::command(), share);
    }
    if arguments.list_intrinsics {
        return print(&to_opencl::intrinsic_table());
    }
    if arguments.list_nvvm_intrinsics {
        return print(&intrinsics::nvvm::listing());
    }
    if arguments.list_extensions {
        return print(&Extensions::table());
    }
    let mut options = arguments.options()?;
    let (encoding, extension) = output_form(arguments);
    let input = files::read(&arguments.input)?;
    let name = || files::describe(&arguments.input);
    let recodes = arguments.to_text || arguments.to_binary;
    options.linking = arguments.program.linking()?;
    let is_whole = arguments.program.more.is_empty() && options.linking.keep == Default::default();
    ensure!(is_whole || !recodes, "--to-text and --to-binary take one module, whole");
    if arguments.spec_const_info || arguments.spirv_print_report {
        report(arguments, &input).with_context(name)?;
        if !arguments.reverse && !recodes {
            return Ok(());
        }
    }
    if arguments.spirv_verify_regularize_passes && !arguments.reverse && !recodes {
        legal_ir(&input, None, &options).with_context(name)?;
        options.print_after.clear();
    }
    let warnings = options.warnings.insert(Warnings::default()).clone();
    let result = match arguments.emit {
        Some(Emit::LegalIr) => legal_ir(&input, None, &options).map(String::into_bytes),
        None if recodes => recode_spirv(&input, encoding),
        None if arguments.reverse => to_llvm(&input, encoding, &options),
        None if arguments.regularize => regularize(&input, encoding, &options),
        None => to_spirv(&input, encoding, &options),
    }
    .with_context(name)?;
    shared::print_warnings(&warnings, &name());
    if let Some(path) = &arguments.report {
        let json = llvm_spirv_rs::report(if arguments.reverse { &input } else { &result }).with_context(name)?;
        files::write(path, json.as_bytes(), Encoding::Text)?;
    }
    let output = match &arguments.output {
        Some(path) => path.clone(),
        None => files::default_output(&arguments.input, extension)?,
    };
    files::write(&output, &result, encoding)
}
