//! Launches that are written as words, on a driver of OpenCL, CUDA or Vulkan.

mod argument;
pub mod cuda;
mod execute;
pub mod opencl;
pub mod vulkan;

use std::fmt::Write;

use anyhow::{Context, Result, ensure};
use clap::Parser;

pub use argument::Argument;

/// A module that a device has loaded.
pub trait Module {
    /// Runs a kernel to its end, and updates the buffers among `arguments`.
    fn run(&self, kernel: &str, global: &[usize], local: &[usize], arguments: &mut [Argument]) -> Result<()>;
}

#[derive(Clone, Parser)]
pub struct Launch {
    kernel: String,
    /// The number of work-items in each dimension.
    #[arg(long, value_delimiter = ',', default_value = "1")]
    global: Vec<usize>,
    /// The size of a work-group in each dimension; without it, the driver chooses.
    #[arg(long, value_delimiter = ',')]
    local: Vec<usize>,
    /// The kernel's arguments.
    ///
    /// u32=7             a scalar
    /// f32=1,2/u64=3     a vector or struct: the bytes of these values, end to end
    /// u32[64]           a buffer of zeros
    /// u32[]=1,2,3       a buffer of these values
    /// u32[64]=1,2       a buffer in which they repeat
    /// u32[64]=5..       a buffer that counts up from 5
    /// in:u32[]=1,2,3    a buffer that is not printed
    /// local[256]        local memory, in bytes
    ///
    /// The types are i8 to i64, u8 to u64, x8 to x64 (hexadecimal), f32 and f64.
    #[arg(verbatim_doc_comment)]
    #[allow(rustdoc::broken_intra_doc_links, reason = "the comment is the text of --help, not Markdown")]
    arguments: Vec<Argument>,
}

impl Launch {
    /// Reads launches that have a lone `+` between them.
    pub fn parse_all<T: AsRef<str>>(words: &[T]) -> Result<Vec<Self>, clap::Error> {
        let groups = words.split(|word| word.as_ref() == "+");
        groups
            .map(|group| Self::try_parse_from(["launch"].into_iter().chain(group.iter().map(AsRef::as_ref))))
            .collect()
    }

    /// Gives a line for each buffer that is printed.
    pub fn run(self, module: &dyn Module) -> Result<String> {
        let Self { kernel, global, local, mut arguments } = self;
        ensure!(local.is_empty() || local.len() == global.len(), "--local and --global differ in dimensions");
        module.run(&kernel, &global, &local, &mut arguments).with_context(|| format!("cannot run {kernel}"))?;
        let mut lines = String::new();
        for (index, argument) in arguments.iter().enumerate() {
            if let Argument::Buffer { bytes, printed_as: Some(element) } = argument {
                writeln!(lines, "{kernel}.{index}: {}", element.format(bytes))?;
            }
        }
        Ok(lines)
    }
}
