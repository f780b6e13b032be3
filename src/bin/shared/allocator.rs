//! mimalloc serves LLVM as well as Rust. Most of the time of reading a module goes to allocation.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_long, c_void};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Makes a failed allocation in a translation an error. It would otherwise print and abort.
pub fn report_failures() {
    extern "C" fn on_error(code: c_int, _: *mut c_void) {
        if code == nix::libc::ENOMEM {
            llvm::out_of_memory();
        }
    }
    // SAFETY: the callback ignores its data, and may be called on any thread.
    unsafe { mimalloc::sys::mi_register_error(Some(on_error), std::ptr::null_mut()) }
}

/// mimalloc would keep freed memory for a second, which is longer than most translations, and so adds it to their peak.
pub fn return_memory_soon() {
    const MILLISECONDS: c_long = 50;
    // SAFETY: no other thread has started.
    unsafe { mimalloc::sys::mi_option_set(mimalloc::sys::mi_option_purge_delay, MILLISECONDS) }
}
