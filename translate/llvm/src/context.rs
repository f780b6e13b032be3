//! The context, which owns types, constants and metadata.

use std::{
    cell::UnsafeCell,
    ffi::c_void,
    marker::PhantomData,
    ops::Deref,
    ptr,
    sync::atomic::{AtomicBool, Ordering},
};

use crate::shim::{LLVMContextRef, LLVMDiagnosticInfoRef};

/// An LLVM context. A reference to it is LLVM's own pointer, so any handle can find its context.
#[repr(C)]
pub struct Context(UnsafeCell<[u8; 0]>, PhantomData<*mut ()>);

/// The owner of a [`Context`].
pub struct OwnedContext(LLVMContextRef);

static SKIPS_TEARDOWN: AtomicBool = AtomicBool::new(false);

/// From now on, modules and contexts are never freed. That saves a fifth of the time of a process that is about to end.
pub fn skip_teardown() {
    SKIPS_TEARDOWN.store(true, Ordering::Relaxed);
}

pub(crate) fn ends_soon() -> bool {
    SKIPS_TEARDOWN.load(Ordering::Relaxed)
}

pub(crate) fn tears_down() -> bool {
    !ends_soon() && !crate::recovery::HAS_FAULTED.get()
}

impl Drop for OwnedContext {
    fn drop(&mut self) {
        if tears_down() {
            ffi!(LLVMContextDispose(self.0));
        }
    }
}

impl Context {
    pub fn create() -> OwnedContext {
        // The default handler prints, and ends the process on an error. What matters also reaches us as a result.
        extern "C" fn ignore(_: LLVMDiagnosticInfoRef, _: *mut c_void) {}
        let owner = ffi!(LLVMContextCreate());
        ffi!(LLVMContextSetDiagnosticHandler(owner, Some(ignore), ptr::null_mut()));
        OwnedContext(owner)
    }

    pub(crate) fn new<'c>(raw: LLVMContextRef) -> &'c Self {
        // SAFETY: `Context` has no size and is never read, and `raw` is not null.
        unsafe { &*raw.cast() }
    }

    pub(crate) fn raw(&self) -> LLVMContextRef {
        self.0.get().cast()
    }
}

impl Deref for OwnedContext {
    type Target = Context;

    fn deref(&self) -> &Context {
        Context::new(self.0)
    }
}
