//! mimalloc serves LLVM as well as Rust. Most of the time of reading a module goes to allocation.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};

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
