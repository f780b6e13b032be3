//! `cargo kernels devices`, and the turn to a CPU driver when none of them will do.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};
use kernels_host::{
    bundle::Bundle,
    choice::{Needs, Verdict, fallback_vendors, survey},
};
use llvm_spirv_rs::{ptx, to_ptx};

use crate::toolchain::{PROCESSOR, output};

const EMPTY_KERNEL: &[u8] = br#"target triple = "nvptx64-nvidia-cuda"  define ptx_kernel void @empty() { ret void }"#;

#[derive(clap::Args)]
pub struct Options {
    /// The `.kernels` file to judge them by [default: what most kernels need]
    bundle: Option<PathBuf>,
    /// Print only those that can run it, one a line
    #[arg(long)]
    usable: bool,
    /// Also print those that can run no kernels, and what each lacks. A bundle implies this
    #[arg(long, conflicts_with = "usable")]
    explain: bool,
}

pub fn command(options: &Options) -> Result<()> {
    if options.bundle.is_none() && !options.usable && !options.explain {
        kernels_host::devices().iter().for_each(|device| println!("{device}"));
        return Ok(());
    }
    let needs = match &options.bundle {
        Some(path) => needs_of(path).with_context(|| format!("cannot read {}", path.display()))?,
        None => usual_needs()?,
    };
    for Verdict { device, obstacles } in survey(&needs) {
        if !options.usable {
            println!("{device}");
            obstacles.iter().for_each(|obstacle| println!("  unusable: {obstacle}"));
            if obstacles.is_empty() && !device.has_exact_division {
                println!("  note: it does not promise exact `f32` division and square roots");
            }
        } else if obstacles.is_empty() {
            println!("{device}");
        }
    }
    Ok(())
}

fn needs_of(bundle: &Path) -> Result<Needs> {
    Ok(Needs::of(&Bundle::parse(&fs::read(bundle)?)?)?)
}

/// The PTX has the version that the installed code generator gives it.
fn usual_needs() -> Result<Needs> {
    let sample = to_ptx(EMPTY_KERNEL, &ptx::Options::new(PROCESSOR.parse()?));
    Ok(sample.map_or_else(|_| Needs::usual(), |text| Needs::usual_with_ptx(&text)))
}

/// This command in another process, since OpenCL's loader reads its settings only once.
#[derive(Clone, Copy, Default)]
pub struct Query<'a> {
    pub bundle: Option<&'a Path>,
    /// The folder in which the loader is to find drivers.
    pub vendors: Option<&'a Path>,
}

impl Query<'_> {
    /// Every device, with its remarks.
    pub fn listing(self) -> Result<String> {
        self.run("--explain")
    }

    pub fn usable(self) -> Result<String> {
        self.run("--usable")
    }

    /// Each line comes after a line break and an indent, to follow a heading.
    fn run(self, flag: &str) -> Result<String> {
        let mut command = Command::new(env::current_exe()?);
        command.arg("devices").arg(flag).args(self.bundle);
        command.envs(self.vendors.map(|folder| ("OCL_ICD_VENDORS", folder)));
        Ok(output(&mut command)?.lines().map(|line| format!("\n  {line}")).collect())
    }
}

/// The CPU driver that `scripts/install-kernels` installed, unless the user has chosen drivers or the system has a
/// device that can run the bundle. Today's host crate finds it by itself, but that of the first release must be told.
pub fn fallback_driver(bundle: Option<&Path>) -> Result<Option<PathBuf>> {
    let Some(folder) = fallback_vendors() else { return Ok(None) };
    Ok(Query { bundle, vendors: None }.usable()?.is_empty().then_some(folder))
}
