//! `cargo kernels run`

use std::{
    env,
    ffi::OsString,
    path::PathBuf,
    process::{Command, ExitCode},
};

use anyhow::{Context, Result, bail};

use crate::{
    build::{self, Common},
    cargo::cargo,
    toolchain::{output, tools_folder},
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

/// The devices, as a process would list them if OpenCL's loader looked in `vendors`. It reads that setting once.
pub fn devices(vendors: Option<&PathBuf>) -> Result<String> {
    output(Command::new(env::current_exe()?).arg("devices").envs(vendors.map(|path| ("OCL_ICD_VENDORS", path))))
}

/// The CPU driver that `scripts/install-kernels` installed, unless the user has chosen drivers or the system has some.
pub fn fallback_driver() -> Result<Option<PathBuf>> {
    let vendors = ["pocl", "intel"].map(|driver| tools_folder().join(driver).join("etc/OpenCL/vendors"));
    match vendors.into_iter().find(|folder| folder.is_dir()) {
        Some(folder) if env::var_os("OCL_ICD_VENDORS").is_none() && devices(None)?.is_empty() => Ok(Some(folder)),
        _ => Ok(None),
    }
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
    if build::may_have_kernels(package) {
        let built = build::build(&workspace, package, common)?.inspect(build::Built::warn);
        command.envs(built.map(|built| ("KERNELS_BUNDLE", built.bundle)));
    }
    // For the build scripts of other packages that have kernels.
    let targets = common.target.iter().map(|target| format!("{target:?}").to_lowercase()).collect();
    let lists = [("KERNELS_TARGET", targets), ("KERNELS_ARCH", common.arch.iter().map(|at| at.to_string()).collect())];
    let given = lists.into_iter().filter(|(_, list): &(_, Vec<_>)| !list.is_empty());
    command.envs(given.map(|(name, list)| (name, list.join(",")))).env("CARGO_KERNELS", env::current_exe()?);
    command.envs(options.device.iter().map(|device| ("KERNELS_DEVICE", device)));
    command.envs(fallback_driver()?.map(|folder| ("OCL_ICD_VENDORS", folder)));

    command.args(["run", "--package", &package.id.repr]).args(options.release.then_some("--release"));
    command.args(options.bin.iter().flat_map(|name| ["--bin", name]));
    command.args(options.example.iter().flat_map(|name| ["--example", name]));
    common.flags.pass_to(&mut command);
    let status = command.arg("--").args(&options.arguments).status().context("cannot run cargo")?;
    Ok(ExitCode::from(status.code().with_context(|| format!("the program ended with {status}"))? as u8))
}
