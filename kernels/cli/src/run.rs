//! `cargo kernels run`

use std::{env, ffi::OsString, process::ExitCode};

use anyhow::{Context, Result, bail};

use crate::{
    build::{self, Common},
    cargo::cargo,
    devices::{Query, fallback_driver},
};

#[derive(clap::Args)]
pub struct Options {
    /// `gpu`, `cpu`, or part of a line of `cargo kernels devices`, such as `cuda` or `opencl:1`
    #[arg(long, env = "KERNELS_DEVICE")]
    device: Option<String>,
    /// The package to run
    #[arg(short, long, value_name = "NAME")]
    package: Option<String>,
    /// The binary to run
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// The example to run
    #[arg(long, value_name = "NAME")]
    example: Option<String>,
    /// Optimise the host program too; kernels always are
    #[arg(short, long)]
    release: bool,
    /// Arguments for the program
    #[arg(trailing_var_arg = true)]
    arguments: Vec<OsString>,
    #[command(flatten)]
    common: Common,
}

pub fn command(options: &Options) -> Result<ExitCode> {
    let (common, workspace) = (&options.common, options.common.flags.workspace()?);
    let package = match (&options.package, &workspace.workspace_default_packages()[..]) {
        (Some(name), _) => build::member(&workspace, name)?,
        (None, [only]) => only,
        (None, all) => {
            let names: Vec<_> = all.iter().map(|package| package.name.as_str()).collect();
            bail!("choose a package with `--package`: {}", names.join(", "))
        }
    };
    let mut command = cargo();
    let mut bundle = None;
    if build::may_have_kernels(package) {
        bundle = build::build(&workspace, package, common)?.inspect(build::Built::warn).map(|built| built.bundle);
        command.envs(bundle.as_ref().map(|path| ("KERNELS_BUNDLE", path)));
    }
    // For the build scripts of other packages that have kernels.
    let targets = common.target.iter().map(|target| format!("{target:?}").to_lowercase()).collect();
    let lists = [("KERNELS_TARGET", targets), ("KERNELS_ARCH", common.arch.iter().map(|at| at.to_string()).collect())];
    let given = lists.into_iter().filter(|(_, list): &(_, Vec<_>)| !list.is_empty());
    command.envs(given.map(|(name, list)| (name, list.join(",")))).env("CARGO_KERNELS", env::current_exe()?);
    command.envs(options.device.iter().map(|device| ("KERNELS_DEVICE", device)));
    if let Some(folder) = fallback_driver(bundle.as_deref())? {
        let passed_over = Query { bundle: bundle.as_deref(), vendors: None }.listing()?;
        if !passed_over.is_empty() {
            eprintln!("warning: turning to the CPU driver, since no other device can run the kernels:{passed_over}");
        }
        command.env("OCL_ICD_VENDORS", folder);
    }

    command.args(["run", "--package", &package.id.repr]).args(options.release.then_some("--release"));
    command.args(options.bin.iter().flat_map(|name| ["--bin", name]));
    command.args(options.example.iter().flat_map(|name| ["--example", name]));
    common.flags.pass_to(&mut command);
    let status = command.arg("--").args(&options.arguments).status().context("cannot run cargo")?;
    Ok(ExitCode::from(status.code().with_context(|| format!("the program ended with {status}"))? as u8))
}
