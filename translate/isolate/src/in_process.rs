//! Keeps a translation from harming its caller.

use std::panic::{AssertUnwindSafe, catch_unwind};

use common::{Error, ErrorKind, Result};
use llvm::{Context, Fault, is_recovering, recover};

/// Runs `work` with a context and a stack of its own, and turns a panic or a crash into an error.
pub fn guarded<T>(work: impl FnOnce(&Context) -> Result<T>) -> Result<T> {
    recovered(|| unguarded(work), |cause| internal(&format!("LLVM failed: {cause}")))
}

/// Runs `work` with a context of its own, as an ordinary call. Only a panic becomes an error.
pub fn unguarded<T>(work: impl FnOnce(&Context) -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(|| work(&Context::create()))).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(internal(message.unwrap_or("no message")))
    })
}

/// Runs `work`. Within [`guarded`], the cause of any crash goes to `blame`.
pub fn contained<T>(work: impl FnOnce() -> Result<T>, blame: impl FnOnce(&str) -> Error) -> Result<T> {
    if is_recovering() { recovered(work, blame) } else { work() }
}

fn recovered<T>(work: impl FnOnce() -> Result<T>, blame: impl FnOnce(&str) -> Error) -> Result<T> {
    recover(work).unwrap_or_else(|fault| {
        Err(match fault {
            Fault::Crash(cause) => blame(&cause),
            Fault::OutOfMemory => Error::new(ErrorKind::Limit, "out of memory")
                .with_help("split the module; if it is small, it may be damaged"),
            Fault::OutOfStack => {
                Error::new(ErrorKind::Limit, "out of stack: types, constants or metadata nest too deeply")
            }
        })
    })
}

fn internal(message: &str) -> Error {
    Error::new(ErrorKind::Internal, format!("internal error: {message}"))
        .with_help("please report this as a bug, with the input")
}
