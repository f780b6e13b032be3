//! The `mutate` command. `docs/fuzzing.md` describes it.

mod campaign;
mod cases;
mod worker;

use std::{fs, ops::Range, path::PathBuf, process::ExitCode};

use anyhow::Result;
use clap::Parser;

/// Damages SPIR-V modules, and checks that each gets verified IR or an error, within caps of time and memory.
#[derive(Parser)]
#[command(args_override_self = true)]
struct Arguments {
    /// The modules to start from: files, or folders to search, of SPIR-V in any form or of LLVM IR
    #[arg(required = true)]
    modules: Vec<PathBuf>,

    /// The number of the first case. With the modules, it decides the case
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// How many cases to run
    #[arg(long, default_value_t = 10_000)]
    count: u64,

    /// Check each file once, as it is
    #[arg(long, conflicts_with = "export")]
    replay: bool,

    /// Write the modules to this folder, in a subfolder for each form, and stop
    #[arg(long, value_name = "FOLDER")]
    export: Option<PathBuf>,

    /// Where to save failures
    #[arg(long, value_name = "FOLDER", default_value = "target/mutate")]
    out: PathBuf,

    /// Stop after this many failures
    #[arg(long, default_value_t = 100)]
    max_failures: u64,

    /// The processor time for one case, to within a second
    #[arg(long, default_value_t = 2)]
    seconds: u64,

    /// The address space of the process that translates
    #[arg(long, default_value_t = 1024)]
    mebibytes: u64,

    /// Run the cases from this one on in this process, and print a line for each
    #[arg(long, hide = true)]
    work_from: Option<u64>,
}

impl Arguments {
    fn numbers(&self) -> Range<u64> {
        self.seed..self.seed.saturating_add(self.count)
    }
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    if let Some(first) = arguments.work_from {
        return worker::run(&arguments, first).map(|()| ExitCode::SUCCESS);
    }
    if let Some(folder) = &arguments.export {
        return cases::export(&arguments.modules, folder).map(|()| ExitCode::SUCCESS);
    }
    fs::create_dir_all(&arguments.out)?;
    Ok(if campaign::run(&arguments)? == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
