//! Has another program do the work, in a process that lasts for one request.
//!
//! It is started by `posix_spawn`, which copies no memory and runs none of the host's fork handlers. Files in memory
//! carry the request and the answer: a pipe could raise `SIGPIPE` in the host, or stay open in another thread's child.

#![allow(unsafe_code)]

use std::{
    env,
    ffi::OsStr,
    fs::{self, File},
    io::{self, Seek, Write},
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    process::{self, Command},
    sync::LazyLock,
};

use common::{Error, ErrorKind, Result};
use nix::sys::memfd::{MFdFlags, memfd_create};

use crate::child::{contents, end_with};

/// The one command that has all of LLVM that we use.
const PROGRAM: &str = "llvm-ptx-rs";

/// Gives `request` to the helper's standard input, and its standard output to `decode`.
pub fn call<T>(program: Option<&Path>, request: &[u8], decode: impl FnOnce(&[u8]) -> Option<T>) -> Result<T> {
    let program = program.map_or_else(find, Path::to_owned);
    let exchange = || -> io::Result<_> {
        let (mut input, output) = (file_in_memory()?, file_in_memory()?);
        input.write_all(request)?;
        input.rewind()?;
        let serve = format!("--serve={}", process::id());
        let mut helper = Command::new(&program).arg(serve).stdin(input).stdout(output.try_clone()?).spawn()?;
        // A host that reaps every child, or ignores `SIGCHLD`, takes the status. The helper has ended all the same.
        Ok((helper.wait().ok(), contents(output)?))
    };
    let error = |what: String| Error::new(ErrorKind::Toolkit, format!("the helper {} {what}", program.display()));
    let install = format!("install the {PROGRAM} of this release, or name it with --helper");
    let (status, answer) = exchange().map_err(|cause| error(format!("cannot be run: {cause}")).with_help(&install))?;
    decode(&answer).ok_or_else(|| match status {
        Some(status) if status.code().is_none() => {
            error(format!("was ended ({status})")).with_help("if memory ran out, split the module")
        }
        _ => error("gave no answer".to_owned()).with_help(install),
    })
}

fn file_in_memory() -> io::Result<File> {
    Ok(memfd_create(c"llvm-spirv-rs", MFdFlags::MFD_CLOEXEC)?.into())
}

/// The bare name, which is looked for on `PATH`, is the last resort.
fn find() -> PathBuf {
    let beside_program = env::current_exe().ok().map(|program| program.with_file_name(PROGRAM));
    let mut places = [installed_with_library(), beside_program].into_iter().flatten();
    places.find(|place| place.is_file()).unwrap_or_else(|| PROGRAM.into())
}

/// A library lies in `PREFIX/lib`, or on Debian one folder deeper.
fn installed_with_library() -> Option<PathBuf> {
    static LIBRARY: LazyLock<Option<PathBuf>> = LazyLock::new(own_file);
    let library = LIBRARY.as_ref()?;
    let lib =
        library.ancestors().skip(1).take(2).find(|folder| folder.ends_with("lib") || folder.ends_with("lib64"))?;
    Some(lib.with_file_name("bin").join(PROGRAM))
}

/// The file that this code was loaded from. The loader's name for it may be relative to a folder that is no longer current.
fn own_file() -> Option<PathBuf> {
    let maps = fs::read("/proc/self/maps").ok()?;
    maps.split(|byte| *byte == b'\n').find_map(|line| {
        let mut bounds = line.split(|byte| b"- ".contains(byte));
        let mut bound = || usize::from_str_radix(str::from_utf8(bounds.next()?).ok()?, 16).ok();
        let path = &line[line.iter().position(|byte| *byte == b'/')?..];
        (bound()?..bound()?).contains(&(own_file as *const () as usize)).then(|| OsStr::from_bytes(path).into())
    })
}

/// The helper's first step: to end when the thread that started it does, and to let go of what it inherited.
pub fn attach(parent: u32) {
    end_with(parent);
    // SAFETY: nothing in this program has opened a file or started a child yet.
    unsafe {
        libc::syscall(libc::SYS_close_range, 3, libc::c_uint::MAX, 0);
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
    }
}
