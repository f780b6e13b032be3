//! `cargo kernels build`

use std::{
    env, fs,
    hash::{DefaultHasher, Hash, Hasher},
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Metadata, Package};
use clap::ValueEnum;
use kernels_host::bundle::Bundle;
use llvm_spirv_rs::{Encoding, ErrorKind, ptx, to_ptx, to_spirv};

use crate::{
    cargo::{self, Flags},
    compile, progress,
    toolchain::{PROCESSOR, Toolchain},
};

/// Besides the sources, a bundle depends on these.
const VARIABLES: [&str; 4] = ["KERNELS_TARGET", "KERNELS_ARCH", "CUDA_HOME", "CUDA_PATH"];

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Target {
    Spirv,
    Ptx,
}

/// What `build` and `run` share.
#[derive(clap::Args)]
pub struct Common {
    /// What to write [default: both, but no PTX if it needs a CUDA toolkit that is not installed]
    #[arg(long, value_delimiter = ',', env = "KERNELS_TARGET")]
    pub target: Vec<Target>,
    /// The architectures for PTX, each of which also runs on later ones [default: sm_75]
    #[arg(long, value_delimiter = ',', value_name = "sm_XX", env = "KERNELS_ARCH")]
    pub arch: Vec<ptx::Architecture>,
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
        let Some(built) = build(&workspace, package, &options.common)? else { continue };
        any = true;
        if options.build_script {
            tell_cargo(&workspace, &built)?;
        }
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
    VARIABLES.iter().for_each(|name| println!("cargo::rerun-if-env-changed={name}"));
    Ok(())
}

/// `None` if the package has no kernels.
pub fn build(workspace: &Metadata, package: &Package, options: &Common) -> Result<Option<Built>> {
    let folder = workspace.target_directory.join("kernels").into_std_path_buf();
    let library = cargo::compile(package, &options.flags, &Toolchain::find()?.gpu_sysroot()?, &folder.join("rust"))?;
    let path = |extension: &str| folder.join(format!("{}.{extension}", package.name));
    let built = Built { bundle: path("kernels"), sources: library.sources };

    let mut hasher = DefaultHasher::new();
    let tool = fs::metadata(env::current_exe()?)?.modified()?;
    let toolkit = ["CUDA_HOME", "CUDA_PATH"].map(env::var_os);
    (&library.bitcode, tool, toolkit, format!("{:?} {:?}", options.target, options.arch)).hash(&mut hasher);
    // A stamp is the hash of the inputs, and then the extension of each output.
    let (stamp, hash) = (folder.join(format!("rust/{}.stamp", package.name)), format!("{:016x}", hasher.finish()));
    let earlier = fs::read_to_string(&stamp).unwrap_or_default();
    let mut earlier_outputs = earlier.lines().skip(1).map(path);
    if earlier.lines().next() == Some(&hash) && earlier_outputs.clone().all(|output| output.is_file()) {
        return Ok(Some(built));
    }
    earlier_outputs.try_for_each(|output| if output.exists() { fs::remove_file(output) } else { Ok(()) })?;

    let say = |verb, what: &dyn std::fmt::Display| (!options.flags.quiet).then(|| progress(verb, what));
    say("Optimising", &format_args!("the kernels of {}", package.name));
    let Some(module) = compile::compile(&library.bitcode)? else { return Ok(None) };
    let outputs = translate(&module, options)?;
    for (extension, bytes) in &outputs {
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        file.write_all(bytes)?;
        file.as_file().set_permissions(fs::metadata(workspace.workspace_root.join("Cargo.toml"))?.permissions())?;
        file.persist(path(extension))?;
    }
    let extensions: Vec<_> = outputs.iter().map(|output| &*output.0).collect();
    fs::write(stamp, format!("{hash}\n{}", extensions.join("\n")))?;
    let shown = path(&format!("{{{}}}", extensions.join(",")));
    say("Wrote", &shown.strip_prefix(env::current_dir()?).unwrap_or(&shown).display());
    Ok(Some(built))
}

/// Each output, with the extension of its file.
fn translate(module: &compile::Compiled, options: &Common) -> Result<Vec<(String, Vec<u8>)>> {
    let wants = |target| options.target.is_empty() || options.target.contains(&target);
    let spirv = wants(Target::Spirv).then(|| to_spirv(&module.bitcode, Encoding::Binary, &Default::default()));
    let spirv = spirv.transpose().context("cannot translate to SPIR-V")?;
    let architectures = if options.arch.is_empty() { &vec![PROCESSOR.parse()?] } else { &options.arch };
    let mut texts = Vec::new();
    for &architecture in architectures.iter().filter(|_| wants(Target::Ptx)) {
        if architecture.to_string() != format!("sm_{}", architecture.number()) {
            bail!(
                "{architecture} runs on no later GPU, and kernels gain nothing from it: use sm_{}",
                architecture.number()
            );
        }
        match to_ptx(&module.bitcode, &ptx::Options::new(architecture)) {
            Ok(text) => texts.push((architecture, text)),
            Err(error)
                if error.kind() == ErrorKind::Toolkit && options.target.is_empty() && options.arch.is_empty() =>
            {
                eprintln!("warning: no PTX was written, so these kernels will not run through CUDA: {error}");
            }
            Err(error) => return Err(error).context("cannot compile to PTX"),
        }
    }
    let ptx = texts.iter().map(|(architecture, text)| (architecture.number().into(), &text[..])).collect();
    let bundle = Bundle { kernels: module.kernels.clone(), spirv: spirv.as_deref(), ptx }.to_bytes();
    let mut outputs = vec![("bc".to_owned(), module.bitcode.clone())];
    outputs.extend(spirv.map(|spirv| ("spv".to_owned(), spirv)));
    outputs.extend(texts.into_iter().map(|(architecture, text)| (format!("{architecture}.ptx"), text)));
    outputs.push(("kernels".to_owned(), bundle));
    Ok(outputs)
}
