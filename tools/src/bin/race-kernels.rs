//! Times one launch from each of several Vulkan modules, for `scripts/vulkan-benchmark`.

use std::{fs, num::NonZero, path::PathBuf, time::Duration};

use anyhow::{Context as _, Result, ensure};
use clap::Parser;
use kernels_drivers::vulkan::Context;
use llvm_spirv_tools::launch::{Argument, Launch, Module, vulkan};

/// Launches a kernel from each Vulkan module in turn, and prints each module's best time in seconds.
///
/// Every launch starts from the same buffers, and all must leave the same bytes in them.
#[derive(Parser)]
struct Options {
    #[arg(long = "module", value_name = "FILE", required = true)]
    modules: Vec<PathBuf>,
    /// The launches from each module, after the one that compiles it.
    #[arg(long, default_value = "20")]
    rounds: NonZero<usize>,
    #[command(flatten)]
    launch: Launch,
}

struct Race {
    entrants: Vec<vulkan::Device>,
    rounds: usize,
}

impl Module for Race {
    fn run(&self, kernel: &str, global: &[usize], local: &[usize], arguments: &mut [Argument]) -> Result<()> {
        let result_of = |entrant: &vulkan::Device| {
            let mut result = arguments.to_vec();
            entrant.run(kernel, global, local, &mut result).map(|()| result)
        };
        let results = self.entrants.iter().map(result_of).collect::<Result<Vec<_>>>()?;
        ensure!(results.iter().all(|result| *result == results[0]), "the modules give different results");
        ensure!(results[0] != arguments, "the launch changes nothing");

        let mut best = vec![Duration::MAX; self.entrants.len()];
        for _ in 0..self.rounds {
            for (entrant, best) in self.entrants.iter().zip(&mut best) {
                ensure!(result_of(entrant)? == results[0], "the results change from one launch to the next");
                *best = entrant.latest_time().min(*best);
            }
        }
        best.iter().for_each(|time| println!("{}", time.as_secs_f64()));
        Ok(())
    }
}

fn main() -> Result<()> {
    let Options { modules, rounds, launch } = Options::parse();
    let context = Context::new(vulkan::first_device()?)?;
    let load = |path: &PathBuf| {
        let spirv = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        vulkan::Device::load_in(&context, &spirv)
    };
    launch.run(&Race { entrants: modules.iter().map(load).collect::<Result<_>>()?, rounds: rounds.get() })?;
    Ok(())
}
