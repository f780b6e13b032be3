//! `cargo kernels run` and `test`

use std::{
    env,
    ffi::OsString,
    process::{Command, ExitCode},
};

use anyhow::{Context, Result, bail};
use cargo_metadata::{Metadata, Package};

use crate::{
    build::{self, Common},
    cargo::cargo,
    devices::{Query, fallback_driver},
};

/// What the two share.
#[derive(clap::Args)]
struct Host {
    /// `gpu`, `cpu`, or part of a line of `cargo kernels devices`, such as `vulkan` or `opencl:1`
    #[arg(long, env = "KERNELS_DEVICE")]
    device: Option<String>,
    /// The package
    #[arg(short, long, value_name = "NAME")]
    package: Option<String>,
    /// Optimise the host program too; kernels always are
    #[arg(short, long)]
    release: bool,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
pub struct Options {
    /// The binary to run
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// The example to run
    #[arg(long, value_name = "NAME")]
    example: Option<String>,
    /// Arguments for the program
    #[arg(trailing_var_arg = true)]
    arguments: Vec<OsString>,
    #[command(flatten)]
    host: Host,
}

#[derive(clap::Args)]
pub struct TestOptions {
    /// Run only this file of tests/
    #[arg(long, value_name = "NAME")]
    test: Vec<String>,
    /// Run only the library's own tests
    #[arg(long)]
    lib: bool,
    /// Test every package
    #[arg(long, conflicts_with = "package")]
    workspace: bool,
    /// Part of the names of the tests to run, and after `--`, arguments for the test programs
    arguments: Vec<OsString>,
    #[command(flatten)]
    host: Host,
}

pub fn command(options: &Options) -> Result<ExitCode> {
    let workspace = options.host.common.flags.workspace()?;
    let package = match options.host.packages(&workspace)?[..] {
        [only] => only,
        ref all => {
            let names: Vec<_> = all.iter().map(|package| package.name.as_str()).collect();
            bail!("choose a package with `--package`: {}", names.join(", "))
        }
    };
    let mut command = options.host.cargo("run", &workspace, package)?;
    command.args(options.bin.iter().flat_map(|name| ["--bin", name]));
    command.args(options.example.iter().flat_map(|name| ["--example", name]));
    finish(command, &options.arguments)
}

/// Each package has a bundle of its own, so they are tested one by one.
pub fn test(options: &TestOptions) -> Result<ExitCode> {
    let workspace = options.host.common.flags.workspace()?;
    let mut packages =
        if options.workspace { workspace.workspace_packages() } else { options.host.packages(&workspace)? };
    packages.retain(|package| !package.manifest_path.starts_with(workspace.workspace_root.join(crate::sdk::FOLDER)));
    for package in packages {
        let mut command = options.host.cargo("test", &workspace, package)?;
        command.args(options.test.iter().flat_map(|name| ["--test", name])).args(options.lib.then_some("--lib"));
        let status = finish(command, &options.arguments)?;
        if status != ExitCode::SUCCESS {
            return Ok(status);
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn finish(mut command: Command, arguments: &[OsString]) -> Result<ExitCode> {
    let status = command.arg("--").args(arguments).status().context("cannot run cargo")?;
    Ok(ExitCode::from(status.code().with_context(|| format!("the program ended with {status}"))? as u8))
}

impl Host {
    fn packages<'w>(&self, workspace: &'w Metadata) -> Result<Vec<&'w Package>> {
        match &self.package {
            Some(name) => Ok(vec![build::member(workspace, name)?]),
            None => Ok(workspace.workspace_default_packages()),
        }
    }

    /// Builds the package's kernels, and gives the command of cargo that will find them and a device.
    fn cargo(&self, verb: &str, workspace: &Metadata, package: &Package) -> Result<Command> {
        let (common, mut command, mut bundle) = (&self.common, cargo(), None);
        if build::may_have_kernels(package) {
            bundle = build::build(workspace, package, common)?.inspect(build::Built::warn).map(|built| built.bundle);
            command.envs(bundle.as_ref().map(|path| ("KERNELS_BUNDLE", path)));
        }
        // For the build scripts of other packages that have kernels.
        let targets = common.target.iter().map(|target| format!("{target:?}").to_lowercase()).collect();
        let lists =
            [("KERNELS_TARGET", targets), ("KERNELS_ARCH", common.arch.iter().map(|at| at.to_string()).collect())];
        let given = lists.into_iter().filter(|(_, list): &(_, Vec<_>)| !list.is_empty());
        command.envs(given.map(|(name, list)| (name, list.join(",")))).env("CARGO_KERNELS", env::current_exe()?);
        command.envs(self.device.iter().map(|device| ("KERNELS_DEVICE", device)));
        if let Some(folder) = fallback_driver(bundle.as_deref())? {
            let passed_over = Query { bundle: bundle.as_deref(), vendors: None }.listing()?;
            if !passed_over.is_empty() {
                eprintln!(
                    "warning: turning to the CPU driver, since no other device can run the kernels:{passed_over}"
                );
            }
            command.env("OCL_ICD_VENDORS", folder);
        }
        command.args([verb, "--package", &package.id.repr]).args(self.release.then_some("--release"));
        common.flags.pass_to(&mut command);
        Ok(command)
    }
}
