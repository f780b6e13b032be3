//! The `llvm-ptx-rs` command.

#[path = "../shared/mod.rs"]
mod shared;

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use clap::{CommandFactory, Parser, Subcommand};
use llvm_spirv_rs::{
    Encoding, Warnings,
    flags::{PtxFlags, serve},
    ptx::{self, Emit},
    to_ptx,
};
use shared::files;

/// Compiles LLVM IR or SPIR-V for NVIDIA's GPUs.
#[derive(Parser)]
#[command(name = "llvm-ptx-rs", version = crate::shared::version())]
#[command(args_override_self = true, subcommand_negates_reqs = true, disable_help_subcommand = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,

    /// LLVM text or bitcode for nvptx64 or spir64, or SPIR-V or its assembly; - is standard input
    #[arg(default_value = "-")]
    input: PathBuf,

    /// Further modules, which are linked with the first
    #[arg(value_name = "MORE")]
    more: Vec<PathBuf>,

    /// Where to write; - is standard output [default: the input's name, ending in .ptx, .cubin or .nvvm.ll]
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    flags: PtxFlags,

    /// Write the man pages and shell completions into a folder such as ~/.local/share, and stop
    #[arg(long, value_name = "FOLDER", exclusive = true)]
    write_help_files: Option<PathBuf>,

    /// Be the helper of the process with this id
    #[arg(long, value_name = "PARENT", exclusive = true, hide = true)]
    serve: Option<u32>,
}

#[derive(Subcommand)]
enum Command {
    /// Report the toolkit, the driver and the GPUs, and how to get what is missing
    Doctor,
}

fn main() -> ExitCode {
    shared::main(|| run(Arguments::parse()))
}

fn run(arguments: Arguments) -> Result<()> {
    if let Some(share) = &arguments.write_help_files {
        return help_files::write(Arguments::command(), share);
    }
    if let Some(parent) = arguments.serve {
        return serve(parent).context("cannot answer");
    }
    if let Some(Command::Doctor) = arguments.command {
        let diagnosis = ptx::doctor(arguments.flags.toolkit.as_deref());
        io::stdout().write_all(diagnosis.report.as_bytes())?;
        ensure!(
            diagnosis.has_toolkit,
            "the toolkit is not complete; --backend llvm and --emit nvvm-ir work without it"
        );
        return Ok(());
    }
    let mut options = arguments.flags.options()?;
    files::read_further_inputs(&arguments.more, &mut options.linking)?;
    let warnings = options.warnings.insert(Warnings::default()).clone();
    let result =
        to_ptx(&files::read(&arguments.input)?, &options).with_context(|| files::describe(&arguments.input))?;
    shared::print_warnings(&warnings, &files::describe(&arguments.input));
    let (encoding, extension) = match options.emit {
        Emit::Cubin => (Encoding::Binary, "cubin"),
        Emit::NvvmIr => (Encoding::Text, "nvvm.ll"),
        _ => (Encoding::Text, "ptx"),
    };
    let output = arguments.output.map_or_else(|| files::default_output(&arguments.input, extension), Ok)?;
    files::write(&output, &result, encoding)
}
