//! `cargo kernels build`

use std::{
    env, fs,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Metadata, Package};
use clap::{ValueEnum, builder::PossibleValuesParser};
use llvm_spirv_rs::ptx;

use crate::{
    cargo::{self, Flags},
    forms, progress,
    stamp::Stamp,
    toolchain::Toolchain,
};

/// Besides the sources, a bundle depends on these.
const VARIABLES: [&str; 5] = ["KERNELS_BUNDLE", "KERNELS_TARGET", "KERNELS_ARCH", "CUDA_HOME", "CUDA_PATH"];

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Target {
    /// For OpenCL
    #[value(alias = "opencl")]
    Spirv,
    Ptx,
    Vulkan,
}

/// What `build`, `run` and `test` share.
#[derive(clap::Args)]
pub struct Common {
    /// What to write [default: all, but no PTX if it needs a CUDA toolkit that is not installed]
    #[arg(long, value_delimiter = ',', env = "KERNELS_TARGET")]
    pub target: Vec<Target>,
    /// The architectures for PTX, each of which also runs on later ones [default: sm_75]
    #[arg(long, value_delimiter = ',', value_name = "sm_XX", env = "KERNELS_ARCH")]
    pub arch: Vec<ptx::Architecture>,
    /// Print the IR to standard error after each of these passes
    #[arg(long, value_name = "PASS", value_delimiter = ',', value_parser = PossibleValuesParser::new(from_rust::pass_names()))]
    pub print_after: Vec<String>,
    #[command(flatten, next_help_heading = "As for cargo")]
    pub flags: Flags,
}

#[derive(clap::Args)]
pub struct Options {
    /// Packages to build
    #[arg(short, long, value_name = "NAME")]
    package: Vec<String>,
    /// Build every package that has kernels
    #[arg(long)]
    workspace: bool,
    /// Speak to cargo as a build script does
    #[arg(long, hide = true)]
    build_script: bool,
    #[command(flatten)]
    common: Common,
}

pub fn may_have_kernels(package: &Package) -> bool {
    package.name != "kernels-host"
        && package.targets.iter().any(|target| target.is_lib() || target.is_rlib())
        && package.dependencies.iter().any(|dependency| dependency.name == "kernels-device")
}

pub fn member<'w>(workspace: &'w Metadata, name: &str) -> Result<&'w Package> {
    let found = workspace.packages.iter().find(|package| package.name == name);
    found.with_context(|| format!("the workspace has no package `{name}`"))
}

pub fn command(options: &Options) -> Result<()> {
    let workspace = options.common.flags.workspace()?;
    let mut packages = match &options.package[..] {
        _ if options.workspace => workspace.workspace_packages(),
        [] => workspace.workspace_default_packages(),
        names => names.iter().map(|name| member(&workspace, name)).collect::<Result<_>>()?,
    };
    packages.retain(|package| may_have_kernels(package));
    let mut any = false;
    for package in packages {
        let built = match prebuilt(package).filter(|_| options.build_script) {
            None => build(&workspace, package, &options.common)?,
            built => built,
        };
        let Some(built) = built else { continue };
        any = true;
        if options.build_script { tell_cargo(&workspace, &built)? } else { built.warn() }
    }
    ensure!(
        any,
        "there are no kernels\n  help: put a `#[kernel]` function in a library that depends on kernels-device"
    );
    Ok(())
}

pub struct Built {
    pub bundle: PathBuf,
    sources: Vec<PathBuf>,
    warnings: Vec<String>,
}

impl Built {
    pub fn warn(&self) {
        self.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    }
}

/// What `cargo kernels run` or `test` has just built. It knows the features given to dependencies, and a build script does not.
fn prebuilt(package: &Package) -> Option<Built> {
    let bundle = PathBuf::from(env::var_os("KERNELS_BUNDLE")?);
    (*bundle.file_stem()? == **package.name).then(|| Built { sources: vec![bundle.clone()], bundle, warnings: vec![] })
}

fn tell_cargo(workspace: &Metadata, built: &Built) -> Result<()> {
    // The shared copy changes with features, and cargo keeps a host build for each set of them.
    let own = Path::new(&env::var_os("OUT_DIR").context("OUT_DIR is not set")?).join("bundle.kernels");
    fs::copy(&built.bundle, &own)?;
    println!("cargo::rustc-env=KERNELS_BUNDLE={}", own.display());
    let manifests = workspace.packages.iter().map(|package| package.manifest_path.clone());
    let settings = manifests.chain(["Cargo.toml", "Cargo.lock"].map(|name| workspace.workspace_root.join(name)));
    for path in settings.map(PathBuf::from).chain(built.sources.iter().cloned()).chain(env::current_exe()) {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    built.warnings.iter().for_each(|warning| println!("cargo::warning={warning}"));
    VARIABLES.iter().for_each(|name| println!("cargo::rerun-if-env-changed={name}"));
    Ok(())
}

/// `None` if the package has no kernels.
pub fn build(workspace: &Metadata, package: &Package, options: &Common) -> Result<Option<Built>> {
    let folder = workspace.target_directory.join("kernels").into_std_path_buf();
    let sysroot = Toolchain::find()?.gpu_sysroot()?;
    let library = cargo::compile(package, &options.flags, &sysroot, &folder.join("rust"))?;
    let path = |extension: &str| folder.join(format!("{}.{extension}", package.name));
    let built =
        |stamp: Stamp| Built { bundle: path("kernels"), sources: library.sources.clone(), warnings: stamp.warnings };

    let tool = fs::metadata(env::current_exe()?)?.modified()?;
    let toolkit = ["CUDA_HOME", "CUDA_PATH"].map(env::var_os);
    let inputs = (&library.crates, tool, toolkit, format!("{:?} {:?}", options.target, options.arch));
    let stamp_path = folder.join(format!("rust/{}.stamp", package.name));
    let earlier = Stamp::read(&stamp_path);
    let is_fresh = earlier.matches(&inputs) && earlier.outputs.iter().all(|output| path(output).is_file());
    if is_fresh && options.print_after.is_empty() {
        return Ok(Some(built(earlier)));
    }

    let say = |verb, what: &dyn std::fmt::Display| (!options.flags.quiet).then(|| progress(verb, what));
    say("Optimising", &format_args!("the kernels of {}", package.name));
    let Some(forms::Written { outputs, warnings }) = forms::write(&library.link(&sysroot)?, options)? else {
        return Ok(None);
    };
    earlier.outputs.iter().map(|output| path(output)).filter(|output| output.exists()).try_for_each(fs::remove_file)?;
    for (extension, bytes) in &outputs {
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        file.write_all(bytes)?;
        file.as_file().set_permissions(fs::metadata(workspace.workspace_root.join("Cargo.toml"))?.permissions())?;
        file.persist(path(extension))?;
    }
    let stamp = Stamp::new(&inputs, outputs.into_iter().map(|output| output.0).collect(), warnings);
    stamp.write(&stamp_path)?;
    let shown = path(&format!("{{{}}}", stamp.outputs.join(",")));
    say("Wrote", &shown.strip_prefix(env::current_dir()?).unwrap_or(&shown).display());
    Ok(Some(built(stamp)))
}
