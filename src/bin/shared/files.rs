//! Reading the input and writing the output. The path `-` is the standard stream.

use std::{
    fs::{self, Permissions},
    io::{self, IsTerminal, Read, Write},
    os::unix::fs::{OpenOptionsExt, PermissionsExt},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use llvm_spirv_rs::Encoding;
use nix::sys::signal::SigSet;

fn is_stream(path: &Path) -> bool {
    path == Path::new("-")
}

fn is_descriptor(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start))
}

pub fn describe(input: &Path) -> String {
    if is_stream(input) { "standard input".to_owned() } else { input.display().to_string() }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let outcome = if is_stream(path) { io::stdin().read_to_end(&mut bytes).map(|_| bytes) } else { fs::read(path) };
    outcome.with_context(|| format!("cannot read {}", describe(path)))
}

/// Standard output for standard input, and otherwise the input's name with another extension.
pub fn default_output(input: &Path, extension: &str) -> Result<PathBuf> {
    if is_stream(input) {
        return Ok(input.to_owned());
    }
    let output = input.with_extension(extension);
    ensure!(output != input, "the output would replace the input {}; name it with -o", input.display());
    Ok(output)
}

pub fn write(path: &Path, bytes: &[u8], encoding: Encoding) -> Result<()> {
    if is_stream(path) {
        let mut out = io::stdout().lock();
        ensure!(
            encoding != Encoding::Binary || !out.is_terminal(),
            "the output is binary: pass -o FILE, or ask for text"
        );
        return out.write_all(bytes).and_then(|()| out.flush()).context("cannot write to standard output");
    }
    match fs::metadata(path) {
        // A device or a FIFO must be written to, not replaced, and so must a file that the caller holds open.
        Ok(existing) if !existing.is_file() || is_descriptor(path) => {
            fs::File::options().append(true).open(path).and_then(|mut file| file.write_all(bytes))
        }
        Ok(existing) => fs::canonicalize(path).and_then(|real| replace(&real, bytes, existing.permissions())),
        Err(_) => replace(path, bytes, Permissions::from_mode(0o666)),
    }
    .with_context(|| format!("cannot write {}", path.display()))
}

/// The file appears whole or not at all.
fn replace(path: &Path, bytes: &[u8], permissions: Permissions) -> io::Result<()> {
    // An interrupt now would leave the temporary file behind. The program is about to end anyway.
    SigSet::all().thread_block()?;
    let folder = path.parent().unwrap_or(Path::new(""));
    // tempfile's own message would name the temporary file.
    let mut file = tempfile::Builder::new()
        .make_in(folder, |path| fs::File::options().write(true).create_new(true).mode(permissions.mode()).open(path))?;
    file.as_file_mut().write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}
