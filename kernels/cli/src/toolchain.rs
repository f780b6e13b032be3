//! rustc, and `core` for the GPU target.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
pub use from_rust::PROCESSOR;
use kernels_host::choice::tools_folder;
use llvm::VERSION;

use crate::progress;

pub const TARGET: &str = "nvptx64-nvidia-cuda";

/// Runs a command, and returns what it printed.
pub fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot run {program}"))?;
    ensure!(output.status.success(), "{program} failed");
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

pub fn rustc() -> Command {
    Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
}

pub struct Toolchain {
    pub release: String,
    pub llvm: u32,
    commit: String,
    sysroot: PathBuf,
}

/// Where `core` for the GPU comes from.
pub enum Core {
    /// A sysroot.
    Ready(PathBuf),
    /// The `library` folder of rustc's source.
    Source(PathBuf),
}

fn libraries(sysroot: &Path) -> PathBuf {
    sysroot.join("lib/rustlib").join(TARGET).join("lib")
}

impl Toolchain {
    pub fn find() -> Result<Self> {
        let text = output(rustc().arg("-vV"))?;
        let field = |name| text.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default().to_owned();
        let (release, commit) = (field("release: "), field("commit-hash: "));
        let llvm = field("LLVM version: ").split('.').next().and_then(|major| major.parse().ok());
        let llvm = llvm.context("this rustc names no version of LLVM")?;
        ensure!(
            llvm <= VERSION,
            "rustc {release} uses LLVM {llvm}, which is newer than the LLVM {VERSION} in cargo-kernels\n  \
             help: in a checkout of llvm-spirv-rs, run `scripts/install-kernels` or `{}`; or run `rustup override set {}` in this project",
            llvm::install_command(llvm, "kernels/cli"),
            env!("CARGO_PKG_RUST_VERSION")
        );
        Ok(Self { release, llvm, commit, sysroot: output(rustc().args(["--print", "sysroot"]))?.into() })
    }

    fn cached_sysroot(&self) -> PathBuf {
        tools_folder().join(format!("rust-sysroot-{}-{:.9}", self.release, self.commit))
    }

    pub fn core(&self) -> Result<Core> {
        let ready = [self.sysroot.clone(), self.cached_sysroot()].into_iter().find(|root| libraries(root).is_dir());
        let roots = [self.sysroot.clone(), tools_folder().join(format!("rust-src-{}", self.release))];
        let source = roots.into_iter().map(|root| root.join("lib/rustlib/src/rust/library")).find(|at| at.is_dir());
        ready.map(Core::Ready).or(source.map(Core::Source)).with_context(|| {
            format!(
                "`core` is not installed for the GPU target\n  \
                 help: run `rustup target add {TARGET}`; without rustup, install the source of Rust's library (rust-src)"
            )
        })
    }

    /// Builds what rustup would have supplied, once for each rustc. Users' own crates never need `RUSTC_BOOTSTRAP`.
    pub fn gpu_sysroot(&self) -> Result<PathBuf> {
        let library = match self.core()? {
            Core::Ready(sysroot) => return Ok(sysroot),
            Core::Source(library) => library,
        };
        progress("Compiling", format_args!("core for {TARGET}, once"));
        fs::create_dir_all(tools_folder())?;
        let work = tempfile::tempdir_in(tools_folder())?;
        // rustc insists on this crate, but only native code calls it.
        let builtins = work.path().join("compiler_builtins.rs");
        fs::write(&builtins, "#![feature(compiler_builtins)] #![compiler_builtins] #![no_std]")?;
        let sources = [library.join("core/src/lib.rs"), builtins, library.join("alloc/src/lib.rs")];
        for (name, source) in ["core", "compiler_builtins", "alloc"].into_iter().zip(sources) {
            let mut command = rustc();
            command.env("RUSTC_BOOTSTRAP", "1").arg(source).args(["--crate-name", name, "--target", TARGET]);
            command.args(["--edition=2024", "--crate-type=rlib", "-O", "--cap-lints=allow"]);
            command
                .arg("-Zforce-unstable-if-unmarked")
                .arg(format!("--remap-path-prefix={}=library", library.display()));
            command.arg("--sysroot").arg(work.path()).arg("--out-dir").arg(libraries(work.path()));
            output(&mut command).with_context(|| format!("cannot build `{name}` from {}", library.display()))?;
        }
        // Another build may have got there first.
        let (sysroot, moved) = (self.cached_sysroot(), fs::rename(work.path(), self.cached_sysroot()));
        if !sysroot.is_dir() {
            moved.with_context(|| format!("cannot write {}", sysroot.display()))?;
        }
        Ok(sysroot)
    }
}
