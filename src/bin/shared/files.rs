//! Reading the input and writing the output. The path `-` is the standard stream.

use std::{
    fs::{self, Permissions},
    io::{self, IsTerminal, Read, Write},
    iter,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use llvm_spirv_rs::{Encoding, Linking};
use nix::sys::signal::SigSet;

pub fn is_stream(path: &Path) -> bool {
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

pub fn read_further_inputs(paths: &[PathBuf], linking: &mut Linking) -> Result<()> {
    for path in paths {
        linking.add(describe(path), read(path)?);
    }
    Ok(())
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
    write_file(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = &follow_links(path);
    match fs::metadata(path) {
        // Opened again, these would have a position of their own.
        _ if path == Path::new("/dev/stdout") => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
        _ if path == Path::new("/dev/stderr") => io::stderr().write_all(bytes),
        // A device or a FIFO must be written to, not replaced, and so must a file that the caller holds open.
        Ok(existing) if !existing.is_file() || is_descriptor(path) => fs::write(path, bytes),
        Ok(existing) => {
            // A rename asks only the folder's leave.
            fs::File::options().write(true).open(path)?;
            replace(path, bytes, Some(existing.permissions()))
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => replace(path, bytes, None),
        Err(error) => Err(error),
    }
}

/// Where symbolic links lead, even if nothing is there yet.
fn follow_links(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let target = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok().filter(|_| !is_descriptor(link))?));
    iter::successors(Some(path.to_owned()), target).take(MOST_LINKS).last().unwrap_or_default()
}

/// The file appears whole or not at all.
fn replace(path: &Path, bytes: &[u8], permissions: Option<Permissions>) -> io::Result<()> {
    // An interrupt now would leave the temporary file behind. The program has only its outputs left to write.
    SigSet::all().thread_block()?;
    let folder = path.parent().unwrap_or(Path::new(""));
    // tempfile's own message would name the temporary file.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path)).map_err(|error| {
        match error.kind() {
            io::ErrorKind::PermissionDenied => io::Error::new(error.kind(), "its folder does not allow a new file"),
            _ => error,
        }
    })?;
    permissions.into_iter().try_for_each(|permissions| file.as_file().set_permissions(permissions))?;
    file.as_file_mut().write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}
