//! The `llvm-ptx-rs` command.

#[path = "../shared/mod.rs"]
mod shared;

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use clap::{CommandFactory, Parser, Subcommand, builder::PossibleValuesParser};
use llvm_spirv_rs::{
    Encoding, FpContract, Warnings,
    ptx::{self, Architecture, Backend, Dialect, Emit},
    to_ptx,
};
use shared::{FP_CONTRACT, files, one_of, program::Program, spec_constants};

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

    #[command(flatten)]
    program: Program,

    /// Where to write; - is standard output [default: the input's name, ending in .ptx, .cubin or .nvvm.ll]
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The GPUs to compile for, from sm_75 to sm_121
    #[arg(long, value_name = "sm_XX", required = true)]
    arch: Option<Architecture>,

    /// What to write; nvvm-ir needs no toolkit, and cubin needs ptxas
    #[arg(long, value_name = "WHAT", default_value = "ptx",
        value_parser = one_of(&[("ptx", Emit::Ptx), ("cubin", Emit::Cubin), ("nvvm-ir", Emit::NvvmIr)]))]
    emit: Emit,

    /// The code generator: NVIDIA's, or the built-in one [default: libnvvm if a toolkit has it and it succeeds]
    #[arg(long, value_parser = one_of(&[("libnvvm", Backend::LibNvvm), ("llvm", Backend::Llvm)]))]
    backend: Option<Backend>,

    /// The dialect of NVVM IR [default: typed before sm_100, then opaque]
    #[arg(long, value_parser = one_of(&[("typed", Dialect::Typed), ("opaque", Dialect::Opaque)]))]
    dialect: Option<Dialect>,

    /// Whether floating-point operations may be fused: as the IR says, never, or always
    #[arg(long, value_name = "MODE", default_value = "on", value_parser = one_of(FP_CONTRACT))]
    fp_contract: FpContract,

    /// Divide floats and take their square roots approximately
    #[arg(long)]
    approximate: bool,

    /// Flush subnormal floats to zero
    #[arg(long)]
    flush_subnormals: bool,

    /// Values for specialisation constants, such as "3:i32:42 4:f32:2.5"; 0x gives a bit pattern
    #[arg(long, value_name = "ID:TYPE:VALUE ...")]
    spec_const: Vec<String>,

    /// The folder of a CUDA toolkit [default: CUDA_HOME, CUDA_PATH, or one of the usual places]
    #[arg(long, value_name = "FOLDER", global = true)]
    toolkit: Option<PathBuf>,

    /// How long the code generator or ptxas may run; 0 is no limit [default: 600]
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<u64>,

    /// Print the IR to standard error after each of these passes
    #[arg(long, value_name = "PASS", value_delimiter = ',', value_parser = PossibleValuesParser::new(to_ptx::pass_names()))]
    print_after: Vec<String>,

    /// Write the man pages and shell completions into a folder such as ~/.local/share, and stop
    #[arg(long, value_name = "FOLDER", exclusive = true)]
    write_help_files: Option<PathBuf>,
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
    let (None, Some(architecture)) = (arguments.command, arguments.arch) else {
        let diagnosis = ptx::doctor(arguments.toolkit.as_deref());
        io::stdout().write_all(diagnosis.report.as_bytes())?;
        ensure!(
            diagnosis.has_toolkit,
            "the toolkit is not complete; --backend llvm and --emit nvvm-ir work without it"
        );
        return Ok(());
    };
    let mut options = ptx::Options::new(architecture);
    options.emit = arguments.emit;
    options.backend = arguments.backend;
    options.dialect = arguments.dialect;
    options.fp_contract = arguments.fp_contract;
    options.approximate = arguments.approximate;
    options.flush_subnormals = arguments.flush_subnormals;
    options.print_after = arguments.print_after;
    options.spec_constants = spec_constants::parse(&arguments.spec_const.join(" "))?;
    options.linking = arguments.program.linking()?;
    let warnings = options.warnings.insert(Warnings::default()).clone();
    options.toolkit = arguments.toolkit;
    options.time_limit = arguments.time_limit.map_or(options.time_limit, Duration::from_secs);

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
