//! The flags that say which modules and kernels make up the program.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use llvm_spirv_rs::{Keep, Linking};

use super::files;

#[derive(Args)]
pub struct Program {
    /// Further modules, which are linked with the first
    #[arg(value_name = "MORE")]
    pub more: Vec<PathBuf>,

    /// Keep only the kernels, and what they use
    #[arg(long)]
    pub only_kernels: bool,

    /// Keep only the kernels or exports with these symbols, and what they use
    #[arg(long, value_name = "NAME", value_delimiter = ',', conflicts_with = "only_kernels")]
    pub only: Vec<String>,
}

impl Program {
    pub fn linking(&self) -> Result<Linking> {
        let mut linking = Linking::default();
        for path in &self.more {
            linking.add(files::describe(path), files::read(path)?);
        }
        if self.only_kernels {
            linking.keep = Keep::Kernels;
        } else if !self.only.is_empty() {
            linking.keep = Keep::Named(self.only.clone());
        }
        Ok(linking)
    }
}
