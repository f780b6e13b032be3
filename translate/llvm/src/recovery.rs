//! Survives LLVM's crashes. Its bitcode reader trusts its input, and its parser recurses without a limit.

use std::{
    cell::Cell,
    ffi::{CStr, c_void},
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    ptr, thread,
};

use crate::stack::on_large_stack;

/// Why [`recover`] has no result.
#[derive(Debug, PartialEq, Eq)]
pub enum Fault {
    Crash(String),
    OutOfMemory,
    OutOfStack,
}

thread_local! {
    /// This thread's modules and contexts may be half made, so freeing them is not safe.
    pub(crate) static HAS_FAULTED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` on a large stack, and abandons it at a fault. What it owned then is never freed, nor is any module or
/// context until the outermost call has returned.
///
/// So `work` may hold no lock, and lend nothing to another thread, while it calls LLVM.
pub fn recover<T>(work: impl FnOnce() -> T) -> Result<T, Fault> {
    let outcome = if is_recovering() {
        attempt(work, 0)
    } else {
        let outcome = on_large_stack(|stack_end| attempt(work, stack_end));
        HAS_FAULTED.set(false);
        outcome.unwrap_or(Err(Fault::OutOfMemory))
    };
    outcome.map(|finished| finished.unwrap_or_else(|panic| resume_unwind(panic)))
}

/// Only the outermost attempt needs `stack_end`.
fn attempt<T>(work: impl FnOnce() -> T, stack_end: usize) -> Result<thread::Result<T>, Fault> {
    extern "C" fn call(work: *mut c_void) {
        // SAFETY: this is the reference that is passed below, which outlives the call.
        unsafe { (*work.cast::<&mut dyn FnMut()>())() }
    }
    let (mut work, mut outcome, mut cause) = (Some(work), None, [0u8; 256]);
    let mut once: &mut dyn FnMut() = &mut || outcome = work.take().map(|work| catch_unwind(AssertUnwindSafe(work)));
    // glibc aborts with its heap locked, so only a process that is about to end can carry on.
    let survives_abort = crate::context::ends_soon();
    let data = ptr::from_mut(&mut once).cast();
    let fault = match ffi!(ShimRecover(call, data, stack_end, survives_abort, cause.as_mut_ptr().cast())) {
        0 => return Ok(outcome.expect("the work ran")),
        1 => Fault::Crash(CStr::from_bytes_until_nul(&cause).unwrap_or_default().to_string_lossy().into_owned()),
        2 => Fault::OutOfMemory,
        _ => Fault::OutOfStack,
    };
    HAS_FAULTED.set(true);
    Err(fault)
}

/// Whether this thread is within [`recover`].
pub fn is_recovering() -> bool {
    ffi!(ShimIsRecovering())
}

/// For an allocator that has failed. Within `recover` this is a fault; elsewhere it returns.
pub fn out_of_memory() {
    ffi!(ShimOutOfMemory());
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Context, Module};

    #[test]
    fn survives_a_fatal_error_and_a_failed_allocation() {
        let fault = recover(|| Module::new(&Context::create()).set_layout("?"));
        assert!(matches!(fault, Err(Fault::Crash(cause)) if cause.contains("unknown specifier")));
        assert_eq!(recover(|| recover(out_of_memory)), Ok(Err(Fault::OutOfMemory)));
        assert_eq!(recover(|| 42), Ok(42));
    }

    #[test]
    fn survives_endless_nesting() {
        let text = format!("@g = global {}", "{".repeat(1 << 22));
        assert_eq!(recover(|| Module::parse(&Context::create(), text.as_bytes()).is_ok()), Err(Fault::OutOfStack));
    }
}
