//! The `llvm-spirv-rs` command.

mod arguments;
mod reports;
#[path = "../shared/mod.rs"]
mod shared;

use std::{
    env, fs,
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use arguments::Arguments;
use clap::CommandFactory;
use llvm_spirv_rs::{
    Encoding, Extensions, Options, Warnings,
    flags::{Task, spelling},
};
use shared::files;

fn main() -> ExitCode {
    shared::main(|| run(&spelling::parse(env::args_os(), &read_response_file).unwrap_or_else(|error| error.exit())))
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
fn output_form(task: &Task) -> (Encoding, &'static str) {
    match *task {
        Task::ToLlvm(Encoding::Binary) => (Encoding::Binary, "bc"),
        Task::ToLlvm(text) => (text, "ll"),
        Task::Regularize(Encoding::Binary) => (Encoding::Binary, "regularized.bc"),
        Task::Regularize(text) => (text, "regularized.ll"),
        Task::ToSpirv(Encoding::Text) | Task::RecodeSpirv(Encoding::Text) => (Encoding::Text, "spvasm"),
        Task::ToSpirv(Encoding::Spt) | Task::RecodeSpirv(Encoding::Spt) => (Encoding::Spt, "spt"),
        Task::ToSpirv(binary) | Task::RecodeSpirv(binary) => (binary, "spv"),
        Task::LegalIr { .. } => (Encoding::Text, "legal.ll"),
        Task::Report => (Encoding::Text, "json"),
    }
}

fn report(arguments: &Arguments, input: &[u8], options: &Options) -> Result<()> {
    let module = spv::Module::from_bytes(&Task::RecodeSpirv(Encoding::Binary).run(input, options)?)?;
    if arguments.spec_const_info {
        print(&reports::spec_constants(&module)?)?;
    }
    if arguments.spirv_print_report { print(&reports::module(&module)?) } else { Ok(()) }
}

fn are_same(first: &Path, second: &Path) -> bool {
    first == second
        || matches!((fs::canonicalize(first), fs::canonicalize(second)), (Ok(one), Ok(other)) if one == other)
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
    let mut plan = arguments.flags.plan()?;
    let (encoding, extension) = output_form(&plan.task);
    let input = files::read(&arguments.input)?;
    let name = || files::describe(&arguments.input);
    let is_reverse = matches!(plan.task, Task::ToLlvm(_));
    let mut reporting = Options::default();
    reporting.containment = plan.options.containment.clone();
    if arguments.spec_const_info || arguments.spirv_print_report {
        report(arguments, &input, &reporting).with_context(name)?;
        if !is_reverse && !matches!(plan.task, Task::RecodeSpirv(_)) {
            return Ok(());
        }
    }
    files::read_further_inputs(&arguments.more, &mut plan.options.linking)?;
    let warnings = plan.options.warnings.insert(Warnings::default()).clone();
    let result = plan.run_with_optimizer_in_helper(&input).with_context(name)?;
    shared::print_warnings(&warnings, &name());
    let output = match &arguments.output {
        Some(path) => path.clone(),
        None => files::default_output(&arguments.input, extension)?,
    };
    if let Some(path) = &arguments.report {
        let inputs = arguments.more.iter().chain([&arguments.input]).filter(|input| !files::is_stream(input));
        ensure!(
            !inputs.chain([&output]).any(|other| are_same(other, path)),
            "the report would replace an input or the output; give it a file of its own"
        );
        let json = llvm_spirv_rs::report(if is_reverse { &input } else { &result }, &reporting).with_context(name)?;
        files::write(path, json.as_bytes(), Encoding::Text)?;
    }
    files::write(&output, &result, encoding)
}
