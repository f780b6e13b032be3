//! The flags that both commands have.

use std::path::PathBuf;

use clap::{
    Args, ValueEnum,
    builder::{PossibleValuesParser, TypedValueParser},
};

use crate::{Containment, FpContract, Keep};

const EMBEDDING: &str = "Safety and speed";

#[derive(Args)]
pub struct SharedFlags {
    /// Keep only the kernels, and what they use
    #[arg(long)]
    only_kernels: bool,

    /// Keep only the kernels or exports with these symbols, and what they use
    #[arg(long, value_name = "NAME", value_delimiter = ',', conflicts_with = "only_kernels")]
    only: Vec<String>,

    /// Skip LLVM's verifier; IR that is not valid can then crash the translator, or give a wrong result
    #[arg(long, help_heading = EMBEDDING)]
    pub no_verify: bool,

    /// How a crash in LLVM or in a code generator becomes an error
    #[arg(long, value_name = "HOW", default_value = "in-process", help_heading = EMBEDDING)]
    containment: How,

    /// The llvm-ptx-rs that serves as the helper [default: the one that is installed with us, or on PATH]
    #[arg(long, value_name = "PROGRAM", help_heading = EMBEDDING)]
    pub helper: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum How {
    /// It does not: no signal handler or fork is used
    None,
    /// By signal handlers, and by a fork for code generators
    InProcess,
    /// Another process does the work
    Helper,
}

impl SharedFlags {
    pub fn keep(&self) -> Keep {
        match &self.only[..] {
            _ if self.only_kernels => Keep::Kernels,
            [] => Keep::All,
            names => Keep::Named(names.to_vec()),
        }
    }

    pub fn containment(&self) -> Containment {
        match self.containment {
            How::None => Containment::None,
            How::InProcess => Containment::InProcess,
            How::Helper => Containment::Helper(self.helper.clone()),
        }
    }
}

pub const FP_CONTRACT: &[(&str, FpContract)] =
    &[("on", FpContract::On), ("off", FpContract::Off), ("fast", FpContract::Fast)];

/// Parses a flag's value as one of these names.
pub fn one_of<T: Copy + Send + Sync + 'static>(table: &'static [(&str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(table.iter().map(|row| row.0))
        .try_map(|name| table.iter().find(|row| row.0 == name).map(|row| row.1).ok_or("no such value"))
}
