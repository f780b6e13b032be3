//! `cargo kernels`. docs/rust-kernels.md is the manual.

mod build;
mod cargo;
mod devices;
mod doctor;
mod forms;
mod new;
mod run;
mod sdk;
mod stamp;
mod toolchain;

use std::{
    env,
    fmt::Display,
    io::{IsTerminal, stderr},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::Result;
use clap::{CommandFactory, Parser};

/// Compiles Rust kernels for CUDA, Vulkan and OpenCL, and runs them
#[derive(Parser)]
#[command(name = "cargo-kernels", bin_name = "cargo kernels", version, long_version = long_version())]
enum Command {
    /// Make a project that runs
    New { path: PathBuf },
    /// Compile a library's kernels into target/kernels
    Build(build::Options),
    /// Compile the kernels, then build and run the host program
    Run(run::Options),
    /// Compile the kernels, then run the package's tests
    Test(run::TestOptions),
    /// Replace the workspace's kernels-sdk folder with this release's
    Update {
        /// Path to Cargo.toml
        #[arg(long, value_name = "PATH")]
        manifest_path: Option<PathBuf>,
    },
    /// Check the toolchain, toolkits, drivers and devices
    Doctor,
    /// List the devices, and why any cannot run kernels
    Devices(devices::Options),
    /// Print the sysroot that has `core` for the GPU target, after building it if need be
    Sysroot,
    /// Write the man pages and shell completions into a folder such as ~/.local/share
    #[command(long_flag = "write-help-files")]
    WriteHelpFiles { folder: PathBuf },
}

/// A line as cargo writes them.
fn progress(verb: &str, what: impl Display) {
    let is_coloured = stderr().is_terminal() && env::var_os("NO_COLOR").is_none();
    let (on, off) = if is_coloured { ("\x1b[1;92m", "\x1b[0m") } else { ("", "") };
    eprintln!("{on}{verb:>12}{off} {what}");
}

fn execute(command: Command) -> Result<ExitCode> {
    match command {
        Command::New { path } => new::create(&path)?,
        Command::Build(options) => build::command(&options)?,
        Command::Run(options) => return run::command(&options),
        Command::Test(options) => return run::test(&options),
        Command::Update { manifest_path } => sdk::update(manifest_path.as_deref())?,
        Command::Doctor => return doctor::command(),
        Command::Devices(options) => devices::command(&options)?,
        Command::Sysroot => println!("{}", toolchain::Toolchain::find()?.gpu_sysroot()?.display()),
        Command::WriteHelpFiles { folder } => help_files::write(Command::command(), &folder)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn long_version() -> &'static str {
    format!("{}\nLLVM version {}", env!("CARGO_PKG_VERSION"), llvm::VERSION).leak()
}

fn main() -> ExitCode {
    // Cargo passes a subcommand its own name.
    let arguments = env::args_os().enumerate().filter(|(index, word)| *index != 1 || word != "kernels");
    execute(Command::parse_from(arguments.map(|(_, word)| word))).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
