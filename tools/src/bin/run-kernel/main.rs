//! Runs kernels of a SPIR-V module on an OpenCL driver, or of PTX on CUDA's, and prints their buffers.

mod argument;
mod cuda;
mod device;

use std::path::PathBuf;
use std::{env, fs, iter};

use anyhow::{Context, Result, ensure};
use clap::Parser;

use argument::Argument;
use device::Device;

/// Runs kernels of a SPIR-V module on the first OpenCL device, and prints each buffer as
/// `KERNEL.ARGUMENT-NUMBER: ELEMENT...`. OCL_ICD_VENDORS chooses the driver.
#[derive(Parser)]
#[command(after_help = "Further launches from the same module follow a lone `+`.")]
struct Arguments {
    /// Run PTX or a cubin on the first CUDA device instead.
    #[arg(long)]
    cuda: bool,
    module: PathBuf,
    #[command(flatten)]
    launch: Launch,
}

#[derive(Parser)]
struct Launch {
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

type Run = dyn Fn(&str, &[usize], &[usize], &mut [Argument]) -> Result<()>;

fn main() -> Result<()> {
    let words: Vec<_> = env::args_os().collect();
    let mut groups = words.split(|word| word == "+");
    let Arguments { cuda, module, launch } = Arguments::parse_from(groups.next().unwrap_or_default());
    let further = groups.map(|group| Launch::parse_from(iter::once(&words[0]).chain(group)));
    let launches: Vec<_> = iter::once(launch).chain(further).collect();

    let module = fs::read(&module).with_context(|| format!("cannot read {}", module.display()))?;
    let run: Box<Run> = if cuda {
        let gpu = cuda::Gpu::load(&module)?;
        Box::new(move |kernel, global, local, arguments| gpu.run(kernel, global, local, arguments))
    } else {
        let device = Device::load(&module)?;
        Box::new(move |kernel, global, local, arguments| device.run(kernel, global, local, arguments))
    };
    for Launch { kernel, global, local, mut arguments } in launches {
        ensure!(local.is_empty() || local.len() == global.len(), "--local and --global differ in dimensions");
        run(&kernel, &global, &local, &mut arguments).with_context(|| format!("cannot run {kernel}"))?;
        for (index, argument) in arguments.iter().enumerate() {
            if let Argument::Buffer { bytes, printed_as: Some(element) } = argument {
                println!("{kernel}.{index}: {}", element.format(bytes));
            }
        }
    }
    Ok(())
}
