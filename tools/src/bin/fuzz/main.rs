//! A differential fuzzer for the translator. It runs every tool as a child process, so it survives their crashes.

mod builtins;
mod campaign;
mod check;
mod csmith;
mod driver;
mod failure;
mod generate;
mod host;
mod launch;
mod odd_bitcasts;
mod process;
mod reduce;
mod shape;
mod source;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser, ValueEnum};

use check::Target;
use generate::{Flavour, Kind};
use source::Source;

/// Generates programs without undefined behaviour, runs them on the host with LLVM's JIT, and compares that with
/// runs of their translations.
///
/// Each failure is classified and saved as OUT/CLASS-SEED.ll. A seed gives the same program only with the same
/// --source, --kinds, --size, --flavours and --opt, and with or without lavapipe and core among --against.
/// The status is 1 if any failure is the translator's.
#[derive(Parser)]
#[command(after_help = "\
Examples:
  fuzz --count 200 --kinds integers,intrinsics --against legal
  fuzz --count 20 --against intel,pocl
  fuzz --count 20 --against libnvvm-sm75,libnvvm-sm120,llvm-sm80
  fuzz --count 20 --against lavapipe --translator-flag=--device=+int64-atomics
  fuzz --source threads --against llvm-sm80,lavapipe
  fuzz --source exhaustive --against legal
  fuzz --replay target/fuzz/difference-17.ll --reduce")]
struct Arguments {
    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    checks: Checks,
    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many programs to check [default: 100, or all with --source exhaustive]
    #[arg(long)]
    count: Option<u64>,
    /// How many programs share a module; a module that fails is bisected
    #[arg(long, default_value_t = 16, value_parser = clap::value_parser!(u16).range(1..))]
    batch: u16,
    /// How many modules to check at once
    #[arg(long, short, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    jobs: u16,
    /// Stop after this many of the translator's failures
    #[arg(long, default_value_t = 10)]
    max_failures: usize,
    /// The folder for failures
    #[arg(long, default_value = "target/fuzz")]
    out: PathBuf,
    /// Shrink each failure with llvm-reduce, into a file that ends in .reduced.ll
    #[arg(long)]
    reduce: bool,
    /// Check this module instead; each kernel takes an input and an output buffer
    #[arg(long, value_name = "FILE.ll")]
    replay: Option<PathBuf>,
    /// Print the first seed's program instead
    #[arg(long)]
    print: bool,
    /// For llvm-reduce: succeed only if the replayed module is sound and fails with this signature
    #[arg(long, hide = true, requires = "replay")]
    fails_with: Option<String>,
}

#[derive(Args)]
struct Programs {
    /// Where programs come from
    #[arg(long, default_value = "ir")]
    source: Source,
    /// What generated IR may use; each program takes a random subset [default: all]
    #[arg(long, value_delimiter = ',', default_values = Kind::value_variants().iter().map(name), hide_default_value = true)]
    kinds: Vec<Kind>,
    /// About how many operations generated IR has
    #[arg(long, default_value_t = 5)]
    size: u32,
    /// Each program takes one of these targets
    #[arg(long, value_delimiter = ',', default_value = "spir64,nvptx64")]
    flavours: Vec<Flavour>,
    /// Each program first goes through `opt` at one of these levels; 0 leaves it alone
    #[arg(long, value_delimiter = ',', default_value = "0,0,0,1,2,3", value_parser = clap::value_parser!(u8).range(..=3))]
    opt: Vec<u8>,
}

#[derive(Args)]
struct Checks {
    /// What to compare with the original's run on the host
    #[arg(long, value_delimiter = ',', default_value = "legal,roundtrip")]
    against: Vec<Target>,
    /// How many inputs each kernel gets [default: 8; 4 with --source threads; 1 with --source csmith or exhaustive]
    #[arg(long)]
    launches: Option<usize>,
    /// The translator; by default the one beside this program
    #[arg(long, default_value = "llvm-spirv-rs")]
    translator: PathBuf,
    /// A further flag for each of its translations from LLVM IR; may be repeated
    #[arg(long = "translator-flag", value_name = "FLAG", allow_hyphen_values = true)]
    translator_flags: Vec<String>,
    /// The translator to PTX; by default the one beside this program
    #[arg(long, default_value = "llvm-ptx-rs")]
    ptx_translator: PathBuf,
}

/// A value as the command line spells it.
fn name(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    Ok(if campaign::run(&arguments)? { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
