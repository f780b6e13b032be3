//! The command line: the files and the listings. The library has the other flags.

use std::path::PathBuf;

use clap::Parser;
use llvm_spirv_rs::flags::SpirvFlags;

const INSPECTING: &str = "Looking at SPIR-V";
const DEBUGGING: &str = "Finding faults";

/// Translates LLVM IR to SPIR-V, and back with -r.
#[derive(Parser)]
#[command(name = "llvm-spirv-rs", version = crate::shared::version())]
#[command(args_override_self = true)]
pub struct Arguments {
    /// LLVM text or bitcode, PTX, or with -r SPIR-V or its assembly; - is standard input
    #[arg(default_value = "-")]
    pub input: PathBuf,

    /// Further modules, which are linked with the first
    #[arg(value_name = "MORE", conflicts_with = "reverse")]
    pub more: Vec<PathBuf>,

    /// Where to write; - is standard output [default: the input's name, ending in .spv, .spvasm, .bc or .ll]
    #[arg(short, value_name = "FILE")]
    pub output: Option<PathBuf>,

    #[command(flatten)]
    pub flags: SpirvFlags,

    /// Write the man pages and shell completions into a folder such as ~/.local/share, and stop
    #[arg(long, value_name = "FOLDER")]
    pub write_help_files: Option<PathBuf>,

    /// Also write the SPIR-V module's kernels, arguments and needs to this file, as JSON; - is standard output
    #[arg(long, value_name = "FILE", require_equals = true, conflicts_with_all = ["regularize", "emit"])]
    pub report: Option<PathBuf>,

    /// Print the id, size and type of each specialisation constant
    #[arg(long, help_heading = INSPECTING)]
    pub spec_const_info: bool,

    /// Print the module's version, models, capabilities, extensions and instruction sets
    #[arg(long, help_heading = INSPECTING)]
    pub spirv_print_report: bool,

    /// Print what becomes of each of LLVM's intrinsics, and stop
    #[arg(long, help_heading = DEBUGGING)]
    pub list_intrinsics: bool,

    /// Print how each of NVVM's intrinsics is translated, and stop
    #[arg(long, help_heading = DEBUGGING)]
    pub list_nvvm_intrinsics: bool,

    /// Print the extensions that --spirv-ext takes, and stop
    #[arg(long, help_heading = DEBUGGING)]
    pub list_extensions: bool,
}
