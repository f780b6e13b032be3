//! Has cargo compile a library, with `core` and all its dependencies, into one LLVM module.

use std::{
    env, fs,
    io::{BufReader, Read},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Message, Metadata, MetadataCommand, Package, diagnostic::Diagnostic};

use crate::toolchain::{PROCESSOR, TARGET};

/// rustc must not optimise: it would copy a barrier into both arms of a branch. We run LLVM's O3 ourselves.
const PROFILE: [&str; 8] = [
    "inherits='release'",
    "opt-level=0",
    "lto='fat'",
    "codegen-units=1",
    "panic='abort'",
    "debug=false",
    "strip=false",
    "package.'*'.opt-level=0",
];

pub fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// The flags that mean what they mean to cargo.
#[derive(clap::Args)]
pub struct Flags {
    /// Path to Cargo.toml
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
    /// Features to activate, separated by commas
    #[arg(short = 'F', long)]
    features: Vec<String>,
    /// Activate all features
    #[arg(long)]
    all_features: bool,
    /// Do not activate the `default` feature
    #[arg(long)]
    no_default_features: bool,
    /// Assert that Cargo.lock will not change
    #[arg(long)]
    locked: bool,
    /// Do not use the network
    #[arg(long)]
    offline: bool,
    /// Print no progress
    #[arg(short, long)]
    pub quiet: bool,
}

impl Flags {
    pub fn pass_to(&self, command: &mut Command) {
        command.args(self.manifest_path.iter().flat_map(|path| [Path::new("--manifest-path"), path]));
        command.args(self.features.iter().flat_map(|features| ["--features", features]));
        let switches = [
            (self.all_features, "--all-features"),
            (self.no_default_features, "--no-default-features"),
            (self.locked, "--locked"),
            (self.offline, "--offline"),
            (self.quiet, "--quiet"),
        ];
        command.args(switches.iter().filter(|switch| switch.0).map(|switch| switch.1));
    }

    pub fn workspace(&self) -> Result<Metadata> {
        let mut command = MetadataCommand::new();
        if let Some(path) = &self.manifest_path {
            command.manifest_path(path);
        }
        command.no_deps().exec().map_err(|error| match error {
            cargo_metadata::Error::CargoMetadata { stderr } => {
                anyhow::anyhow!("{}", stderr.trim().trim_start_matches("error: "))
            }
            other => other.into(),
        })
    }
}

pub struct Library {
    pub bitcode: Vec<u8>,
    /// The source files of the packages that can be edited.
    pub sources: Vec<PathBuf>,
}

/// `folder` is apart from the host's build, whose lock is held while a build script runs.
pub fn compile(package: &Package, flags: &Flags, sysroot: &Path, folder: &Path) -> Result<Library> {
    let mut command = cargo();
    command.args(["rustc", "--lib", "--crate-type=staticlib", "--profile=kernels", "--target", TARGET]);
    command.args(["--package", &package.id.repr, "--message-format=json", "--target-dir"]).arg(folder);
    command.args(PROFILE.map(|setting| format!("--config=profile.kernels.{setting}")));
    // These come last, and so win over a profile's settings for single packages.
    let rustflags = format!("'-Copt-level=0', '-Cdebug-assertions=off', '-Ctarget-cpu={PROCESSOR}'");
    command.arg(format!("--config=target.{TARGET}.rustflags=[{rustflags}, '--sysroot', {sysroot:?}]"));
    flags.pass_to(&mut command);
    // These are meant for the host.
    for variable in ["RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER"] {
        command.env_remove(variable);
    }
    let mut child =
        command.env("CARGO_BUILD_BUILD_DIR", folder).stdout(Stdio::piped()).spawn().context("cannot run cargo")?;
    let (mut archive, mut help) = (None, None);
    for message in child.stdout.take().into_iter().flat_map(|out| Message::parse_stream(BufReader::new(out))) {
        match message? {
            Message::CompilerArtifact(artifact) if artifact.package_id == package.id => {
                archive = artifact.filenames.into_iter().find(|file| file.extension() == Some("a")).or(archive);
            }
            Message::CompilerMessage(found) => {
                eprint!("{}", found.message.rendered.as_deref().unwrap_or_default());
                help = help.or(explain(&found.message, &found.target.name));
            }
            _ => {}
        }
    }
    if !child.wait()?.success() {
        bail!("`{}` does not compile for the device{}", package.name, help.unwrap_or_default());
    }
    let archive = archive.context("cargo made no static library")?.into_std_path_buf();
    let dependencies = fs::read_to_string(archive.with_extension("d")).unwrap_or_default().replace("\\ ", "\0");
    let sources = dependencies.split_whitespace().skip(1).map(|path| path.replace('\0', " ").into()).collect();
    Ok(Library { bitcode: whole_module(&archive)?, sources })
}

/// rustc refuses these before there is any code to look at, and cannot know what they mean for a kernel.
fn explain(diagnostic: &Diagnostic, crate_name: &str) -> Option<String> {
    let help = if diagnostic.message.contains("crate for `std`") {
        format!(
            "`{crate_name}` uses `std`, which a device does not have. Make it `#![no_std]`, turn off its default \
             features, or depend on it only under `[target.'cfg(not(target_arch = \"nvptx64\"))'.dependencies]`"
        )
    } else if diagnostic.message.contains("inline assembly") {
        format!("`{crate_name}` uses inline assembly, which has no portable meaning on a device")
    } else {
        return None;
    };
    Some(format!("\n  help: {help}"))
}

/// For this target, an archive's members are bitcode. After link-time optimisation one has the whole program.
fn whole_module(archive: &Path) -> Result<Vec<u8>> {
    let stem = archive.file_stem().unwrap_or_default().to_string_lossy();
    let prefix = format!("{}-", stem.strip_prefix("lib").unwrap_or(&stem));
    let (mut members, mut largest) = (ar::Archive::new(fs::File::open(archive)?), Vec::new());
    while let Some(mut member) = members.next_entry().transpose()? {
        if member.header().identifier().starts_with(prefix.as_bytes()) && member.header().size() > largest.len() as u64
        {
            largest.clear();
            member.read_to_end(&mut largest)?;
        }
    }
    ensure!(!largest.is_empty(), "{} holds no bitcode", archive.display());
    Ok(largest)
}
