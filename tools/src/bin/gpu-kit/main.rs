//! The program `run` of the archive that `scripts/gpu-kit` builds. docs/testing.md has the archive's layout.

mod child;
mod compare;
mod contents;
mod machine;
mod report;
mod schedule;
mod worker;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{env, fs, num::NonZero, thread};

use anyhow::{Context, Result};
use clap::Parser;
use regex_lite::Regex;

use machine::Machine;
use schedule::Limits;

/// Each process reserves a stack for every thread that the GPU could run, which is some 5% of its memory.
const MOST_JOBS: NonZero<usize> = NonZero::new(4).unwrap();

/// Runs the kit's kernels, examples and benchmarks on the first CUDA GPU and the first Vulkan GPU, and prints a report.
///
/// Without a Vulkan GPU, any Vulkan device serves. What the machine cannot run is skipped. CUDA_VISIBLE_DEVICES and
/// VK_DRIVER_FILES choose other devices. The status is 0 only if something passed and nothing failed.
#[derive(Parser)]
struct Options {
    /// Run only what has a matching path, such as `kernels/corpus/.*/llvm`
    #[arg(long, value_name = "REGEX", default_value = "", hide_default_value = true)]
    only: Regex,
    /// Processes that use the GPU at once; a GPU in exclusive mode needs 1 [default: the cores, up to 4]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// For the whole run. What has not ended by then fails; one kernel or program gets a quarter of it
    #[arg(long, value_name = "SECONDS", default_value_t = 290)]
    time_limit: u32,
    /// Print the devices, and run nothing
    #[arg(long)]
    devices: bool,
    #[arg(long, hide = true)]
    worker: bool,
}

/// A bare root has no /proc, which `current_exe` reads.
fn own_path() -> Result<PathBuf> {
    let by_name = |_| fs::canonicalize(env::args_os().next().unwrap_or_default());
    env::current_exe().or_else(by_name).context("cannot find the kit's folder")
}

fn main() -> Result<ExitCode> {
    let (options, started) = (Options::parse(), Instant::now());
    if options.worker {
        return worker::serve().map(|()| ExitCode::SUCCESS);
    }
    let machine = Machine::find();
    if options.devices {
        println!("{}", machine.summary());
        return Ok(ExitCode::SUCCESS);
    }
    let runner = own_path()?;
    let kit = runner.parent().context("the program is in no folder")?;
    let mut items = contents::list(kit)?;
    items.retain(|item| options.only.is_match(&item.name));

    let built = contents::read(&kit.join("built-from"))?;
    println!("```text\nKit     {}\n{}", built.trim(), machine.summary());

    let jobs = options.jobs.unwrap_or_else(|| thread::available_parallelism().map_or(MOST_JOBS, |n| n.min(MOST_JOBS)));
    let whole = Duration::from_secs(options.time_limit.into());
    let records = schedule::run(&items, &runner, &machine, jobs, Limits { end: started + whole, each: whole / 4 });
    println!("\n{}```", report::text(&records, started.elapsed()));
    Ok(if report::is_success(&records) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
