//! Has another program do the work, in a process that lasts for one request.
//!
//! It is started by `posix_spawn`, which copies no memory and runs none of the host's fork handlers. Files in memory
//! carry the request and the answer: a pipe could raise `SIGPIPE` in the host, or stay open in another thread's child.

#![allow(unsafe_code)]

use std::{
    env,
    ffi::{CStr, OsStr},
    fs::{self, File},
    io::{self, Seek, Write},
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    process::{self, Command},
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
    let library = own_library()?;
    let lib =
        library.ancestors().skip(1).take(2).find(|folder| folder.ends_with("lib") || folder.ends_with("lib64"))?;
    Some(lib.with_file_name("bin").join(PROGRAM))
}

/// The file that this code was loaded from. For a program this is what it was called, which need not be a path.
fn own_library() -> Option<PathBuf> {
    // SAFETY: `dladdr` fills in `info`, whose name lasts as long as this code is loaded.
    let name = unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        let is_known = libc::dladdr(own_library as *const _, &mut info) != 0 && !info.dli_fname.is_null();
        is_known.then(|| CStr::from_ptr(info.dli_fname))?
    };
    // A relative name would now be taken from whichever folder is current.
    fs::canonicalize(Some(Path::new(OsStr::from_bytes(name.to_bytes()))).filter(|path| path.is_absolute())?).ok()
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
