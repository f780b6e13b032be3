//! The fuzzer's reference. It stands in for `lli`, which since LLVM 23 refuses any data layout but the host's.

mod nvvm;
mod threads;
mod warp;

use std::{io, process::ExitCode, sync::atomic::Ordering::Relaxed};

use anyhow::{Result, anyhow};
use clap::Parser;
use llvm::{Context, Module};

/// Compiles the LLVM IR on standard input for the host, and runs its `i32 @main()`.
///
/// Sizes and offsets are those of the module's data layout. Its pointers must be as wide as the host's.
///
/// `void @host.grid(ptr %kernel, ptr %in, ptr %out, ptr %sizes)` runs a kernel as CUDA does, with NVVM's special
/// registers, barriers and warp operations. The sizes are six `i32`: the block's, then the grid's.
#[derive(Parser)]
struct Arguments {
    /// The processor, as for `llc -mcpu`
    #[arg(long, default_value = "generic")]
    cpu: String,
    /// Features to turn on or off, as for `llc -mattr`
    #[arg(long, default_value = "", allow_hyphen_values = true)]
    features: String,
    /// The code generator's level of optimisation
    #[arg(short = 'O', default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=3))]
    level: u32,
    /// Give blocks, warps and lanes their turns last first
    #[arg(long)]
    reversed: bool,
}

fn main() -> Result<ExitCode> {
    let Arguments { cpu, features, level, reversed } = Arguments::parse();
    threads::REVERSED.store(reversed, Relaxed);
    let text = nvvm::define(&io::read_to_string(io::stdin())?);
    let context = Context::create();
    let module = Module::parse(&context, text.as_bytes()).map_err(|error| anyhow!(error.message))?;
    module.verify().map_err(|problem| anyhow!(problem))?;
    let status = module.run_main(&cpu, &features, level).map_err(|problem| anyhow!(problem))?;
    Ok(ExitCode::from(status as u8))
}
