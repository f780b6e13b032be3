//! Turns seeds into modules.

use clap::ValueEnum;
use fastrand::Rng;

use crate::generate::{self, Flavour, Limits};
use crate::process::{self, Fault};
use crate::{Programs, csmith};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Source {
    /// Random LLVM IR
    Ir,
    /// Csmith's C, compiled by clang
    Csmith,
    /// Each integer operation at i1 to i8, over all operands; the seed numbers the series
    Exhaustive,
    /// CUDA kernels of many threads, with barriers, shared memory and warp operations
    Threads,
}

/// What programs must have in common to share a module.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Setting {
    flavour: Flavour,
    level: u8,
}

impl Programs {
    pub fn exists(&self, seed: u64) -> bool {
        self.source != Source::Exhaustive || generate::exhaustive(seed, Flavour::Spir64).is_some()
    }

    pub fn setting(&self, seed: u64) -> Setting {
        if self.source == Source::Exhaustive {
            return Setting { flavour: self.flavours[0], level: 0 };
        }
        // The complement keeps these choices apart from the generator's.
        let mut rng = Rng::with_seed(!seed);
        let flavour = self.flavours[rng.usize(..self.flavours.len())];
        Setting {
            flavour: if self.source == Source::Threads { Flavour::Nvptx64 } else { flavour },
            level: self.opt[rng.usize(..self.opt.len())],
        }
    }

    /// The module for `seeds`, which have one setting. Csmith's take one seed each.
    pub fn module(&self, seeds: &[u64], limits: Limits) -> Result<String, Fault> {
        let Setting { flavour, level } = self.setting(seeds[0]);
        let programs: Vec<_> = match self.source {
            Source::Csmith => return csmith::module(seeds[0], flavour, level),
            Source::Ir => {
                seeds.iter().map(|&seed| generate::program(seed, flavour, &self.kinds, self.size, limits)).collect()
            }
            Source::Threads => seeds.iter().map(|&seed| generate::threads(seed, self.size)).collect(),
            Source::Exhaustive => seeds.iter().filter_map(|&seed| generate::exhaustive(seed, flavour)).collect(),
        };
        let module = generate::module(flavour, &programs);
        if level == 0 {
            return Ok(module);
        }
        process::pipe_text(process::tool("opt").args([&format!("-O{level}"), "-S"]), module.as_bytes())
    }
}
