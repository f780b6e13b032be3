//! Has cargo compile a library, with `core` and all its dependencies, into one LLVM module.

use std::{
    collections::BTreeSet,
    env, fs,
    io::BufReader,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::SystemTime,
};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Artifact, Message, Metadata, MetadataCommand, Package, diagnostic::Diagnostic};

use crate::toolchain::{PROCESSOR, TARGET, rustc};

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
    /// The package's own, and those that it depends on for the device. Each has the time at which it was written.
    pub crates: BTreeSet<(PathBuf, SystemTime)>,
    /// Those to link, besides what they use.
    roots: Vec<PathBuf>,
    /// Where rustc finds those, and the macros that they use.
    folders: BTreeSet<PathBuf>,
    /// The source files of the packages that can be edited.
    pub sources: Vec<PathBuf>,
}

/// `folder` is apart from the host's build, whose lock is held while a build script runs.
pub fn compile(package: &Package, flags: &Flags, sysroot: &Path, folder: &Path) -> Result<Library> {
    let mut command = cargo();
    command.args(["rustc", "--lib", "--crate-type=rlib", "--profile=kernels", "--target", TARGET]);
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
    let (mut artifacts, mut help) = (Vec::new(), None);
    for message in child.stdout.take().into_iter().flat_map(|out| Message::parse_stream(BufReader::new(out))) {
        match message? {
            Message::CompilerArtifact(artifact) => artifacts.push(artifact),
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
    Library::new(package, &artifacts, &folder.join(TARGET))
}

impl Library {
    fn new(package: &Package, artifacts: &[Artifact], device_folder: &Path) -> Result<Self> {
        let for_device = |artifact: &Artifact| {
            let is_library =
                |file: &PathBuf| file.starts_with(device_folder) && file.extension() == Some("rlib".as_ref());
            artifact.filenames.iter().map(PathBuf::from).find(is_library)
        };
        let own = artifacts.iter().filter(|artifact| artifact.package_id == package.id).find_map(for_device);
        let own = own.context("cargo made no library")?;
        let all: Vec<_> = artifacts.iter().filter_map(for_device).collect();
        let dependencies = fs::read_to_string(own.with_extension("d")).unwrap_or_default().replace("\\ ", "\0");
        // With the first release of the device crate, two kernels of one name cannot be linked.
        let is_first = |at: &Artifact| at.target.name == "kernels_device" && at.package_id.repr.ends_with("0.1.0");
        let files = artifacts.iter().flat_map(|artifact| &artifact.filenames);
        Ok(Self {
            crates: all
                .iter()
                .map(|file| Ok((file.clone(), fs::metadata(file)?.modified()?)))
                .collect::<Result<_>>()?,
            roots: if artifacts.iter().any(is_first) { vec![own] } else { all },
            folders: files
                .filter_map(|file| file.parent())
                .filter(|at| at.ends_with("deps"))
                .map(PathBuf::from)
                .collect(),
            sources: dependencies.split_whitespace().skip(1).map(|path| path.replace('\0', " ").into()).collect(),
        })
    }

    /// One module with all of the crates. rustc links only those that some source names, so we write such a source, and
    /// a dependency's kernels are in the bundle even if the library does not mention them.
    pub fn link(&self, sysroot: &Path) -> Result<Vec<u8>> {
        let (work, mut command, mut source) = (tempfile::tempdir()?, rustc(), String::from("#![no_std]\n"));
        let mut roots = self.roots.clone();
        roots.sort();
        for (index, root) in roots.iter().enumerate() {
            source += &format!("extern crate root_{index};\n");
            command.arg("--extern").arg(format!("root_{index}={}", root.display()));
        }
        command.args(self.folders.iter().map(|folder| format!("-Ldependency={}", folder.display())));
        command.args(["--target", TARGET, &format!("-Ctarget-cpu={PROCESSOR}"), "--sysroot"]).arg(sysroot);
        // Without `link`, the bitcode would be from before the crates are merged.
        command.args([
            "--crate-type=staticlib",
            "--emit=link,llvm-bc",
            "-Clto=fat",
            "-Ccodegen-units=1",
            "-Cpanic=abort",
        ]);
        fs::write(work.path().join("bundle.rs"), source)?;
        command.arg(work.path().join("bundle.rs")).arg("--out-dir").arg(work.path());
        ensure!(command.status().context("cannot run rustc")?.success(), "rustc cannot link the kernels");
        Ok(fs::read(work.path().join("bundle.bc"))?)
    }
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
