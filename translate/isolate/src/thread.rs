//! Keeps a translation from harming its caller.

use std::{
    any::Any,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Mutex,
    thread,
};

use common::{Error, ErrorKind, Result};
use llvm::{Context, Fault, is_recovering, recover};

/// LLVM recurses over nested types and constants. The pages are touched only as they are needed, so the smaller sizes
/// are for a process whose address space is capped.
const STACK_BYTES: [usize; 3] = [256 << 20, 32 << 20, 4 << 20];

/// Runs `work` with a context and a stack of its own, and turns a panic or a crash into an error.
pub fn guarded<T: Send>(work: impl FnOnce(&Context) -> Result<T> + Send) -> Result<T> {
    // A thread that cannot start drops its closure, so the work stays outside it.
    let work = Mutex::new(Some(work));
    let recovering = || {
        let work = work.lock().ok().and_then(|mut work| work.take()).expect("only one thread starts");
        recovered(|| work(&Context::create()), |cause| internal(&format!("LLVM failed: {cause}")))
    };
    thread::scope(|scope| {
        let start = |bytes| {
            thread::Builder::new().name("llvm-spirv-rs".into()).stack_size(bytes).spawn_scoped(scope, recovering)
        };
        let [large, medium, small] = STACK_BYTES;
        let worker = start(large).or_else(|_| start(medium)).or_else(|_| start(small)).map_err(|error| {
            Error::new(ErrorKind::Limit, format!("cannot start a thread: {error}"))
                .with_help("raise the limit on threads or on address space")
        })?;
        worker.join().unwrap_or_else(|panic| Err(from_panic(&*panic)))
    })
}

/// Runs `work` with a context of its own, as an ordinary call. Only a panic becomes an error.
pub fn unguarded<T>(work: impl FnOnce(&Context) -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(|| work(&Context::create()))).unwrap_or_else(|panic| Err(from_panic(&*panic)))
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

fn from_panic(panic: &(dyn Any + Send)) -> Error {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    internal(message.unwrap_or("no message"))
}

fn internal(message: &str) -> Error {
    Error::new(ErrorKind::Internal, format!("internal error: {message}"))
        .with_help("please report this as a bug, with the input")
}
