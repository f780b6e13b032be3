//! Keeps a translation from harming its caller.

use std::thread;

use common::{Error, ErrorKind, Result};
use llvm::Context;

/// LLVM recurses over nested types and constants. The pages are touched only as they are needed.
const STACK_BYTES: usize = 256 << 20;

/// Runs `work` with a context and a stack of its own, and turns a panic into an error.
pub fn guarded<T: Send>(work: impl FnOnce(&Context) -> Result<T> + Send) -> Result<T> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().name("llvm-spirv-rs".into()).stack_size(STACK_BYTES);
        let worker = builder
            .spawn_scoped(scope, || work(&Context::create()))
            .map_err(|error| Error::new(ErrorKind::Limit, format!("cannot start a thread: {error}")))?;
        worker.join().unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(Error::new(ErrorKind::Internal, format!("internal error: {}", message.unwrap_or("no message")))
                .with_help("please report this as a bug, with the input"))
        })
    })
}
