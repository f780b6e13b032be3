//! Survives LLVM's crashes. Its bitcode reader trusts its input, and its parser recurses without a limit.

use std::{
    alloc::{GlobalAlloc, Layout},
    cell::Cell,
    ffi::{CStr, c_void},
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    ptr,
};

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

/// Runs `work`, and abandons it at a fault. What it owned then is never freed, nor are this thread's contexts.
///
/// So `work` may hold no lock, and lend nothing to another thread, while it calls LLVM.
pub fn recover<T>(work: impl FnOnce() -> T) -> Result<T, Fault> {
    extern "C" fn call(work: *mut c_void) {
        // SAFETY: this is the reference that is passed below, which outlives the call.
        unsafe { (*work.cast::<&mut dyn FnMut()>())() }
    }
    let (mut work, mut outcome, mut cause) = (Some(work), None, [0u8; 256]);
    let mut once: &mut dyn FnMut() = &mut || outcome = work.take().map(|work| catch_unwind(AssertUnwindSafe(work)));
    let fault = match ffi!(ShimRecover(call, ptr::from_mut(&mut once).cast(), cause.as_mut_ptr().cast())) {
        0 => return Ok(outcome.expect("the work ran").unwrap_or_else(|panic| resume_unwind(panic))),
        1 => Fault::Crash(CStr::from_bytes_until_nul(&cause).unwrap_or_default().to_string_lossy().into_owned()),
        2 => Fault::OutOfMemory,
        _ => Fault::OutOfStack,
    };
    HAS_FAULTED.set(true);
    Err(fault)
}

/// An allocator whose failures within [`recover`] are faults. Rust's own answer prints, and may then hang.
pub struct Recovering<A>(pub A);

fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() {
        ffi!(ShimOutOfMemory());
    }
    memory
}

// SAFETY: each method passes its caller's promises on to `A`, and gives back what that gives.
#[allow(unsafe_op_in_unsafe_fn)]
unsafe impl<A: GlobalAlloc> GlobalAlloc for Recovering<A> {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(self.0.alloc(layout))
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(self.0.alloc_zeroed(layout))
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(self.0.realloc(memory, layout, size))
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        self.0.dealloc(memory, layout);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Context, Module};

    #[test]
    fn survives_a_fatal_error_and_an_abort() {
        let fault = recover(|| Module::new(&Context::create()).set_layout("nonsense"));
        assert!(matches!(fault, Err(Fault::Crash(cause)) if cause.contains("malformed specification")));
        assert_eq!(recover(|| recover(|| std::process::abort())), Ok(Err(Fault::Crash("it aborted".into()))));
        assert_eq!(recover(|| 42), Ok(42));
    }

    #[test]
    fn survives_endless_nesting() {
        let text = format!("@g = global {}", "{".repeat(1 << 20));
        assert_eq!(recover(|| Module::parse(&Context::create(), text.as_bytes()).is_ok()), Err(Fault::OutOfStack));
    }
}
