//! Runs tools as child processes, within limits of time and memory.

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{env, fmt, thread};

const SECONDS: &str = "120";
const MEMORY: &str = "--data=6000000000";

/// The folder in which the scripts install SPIRV-Tools and the drivers.
pub fn tools() -> PathBuf {
    env::var_os("LLVM_SPIRV_TOOLS").unwrap_or_default().into()
}

/// The folder of this build.
pub fn build() -> PathBuf {
    env::current_exe().ok().and_then(|path| path.parent().map(Path::to_owned)).unwrap_or_default()
}

/// The tools of this build, then SPIRV-Tools, then the caller's.
static PATH: LazyLock<OsString> = LazyLock::new(|| {
    let inherited = env::var_os("PATH").unwrap_or_default();
    let folders = [build(), tools().join("intel/bin")].into_iter().chain(env::split_paths(&inherited));
    env::join_paths(folders).unwrap_or(inherited)
});

/// A tool's failure.
#[derive(Debug)]
pub struct Fault {
    /// Whether it reported an error in the ordinary way, with status 1.
    pub orderly: bool,
    pub message: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(f)
    }
}

impl std::error::Error for Fault {}

/// A command with no limits.
pub fn unlimited(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.env("PATH", &*PATH).env("LLVM_DISABLE_SYMBOLIZATION", "1").env("RUST_BACKTRACE", "0");
    command
}

pub fn tool(program: impl AsRef<OsStr>) -> Command {
    let mut command = unlimited("timeout");
    command.args(["--verbose", "--kill-after=5", SECONDS, "prlimit", MEMORY, "--core=0"]).arg(program);
    command
}

/// Gives `input` to the command, and returns its standard output.
pub fn pipe(command: &mut Command, input: &[u8]) -> Result<Vec<u8>, Fault> {
    let unstarted = |error| Fault { orderly: false, message: format!("cannot run a tool: {error}") };
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(unstarted)?;
    let stdin = child.stdin.take();
    let output = thread::scope(|scope| {
        // A tool that stops reading has failed, and its status says so.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output()
    });
    let output = output.map_err(unstarted)?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let orderly = output.status.code() == Some(1);
    let errors = String::from_utf8_lossy(&output.stderr);
    let is_message = |line: &&str| !line.starts_with("PLEASE submit") && !line.starts_with("Stack dump");
    let lines = errors.lines().filter(|line| !line.is_empty()).take_while(is_message).take(8);
    let status = (!orderly).then(|| output.status.to_string());
    let lines: Vec<_> = lines.map(|line| line.chars().take(300).collect()).chain(status).collect();
    Err(Fault { orderly, message: lines.join("\n") })
}

pub fn pipe_text(command: &mut Command, input: &[u8]) -> Result<String, Fault> {
    pipe(command, input).map(|output| String::from_utf8_lossy(&output).into_owned())
}
