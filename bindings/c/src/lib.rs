//! The C library. The comments on public items become those of its header.

#![allow(unsafe_code)]

mod outcome;
mod translator;

use std::{
    ffi::{CStr, c_char, c_void},
    panic::{self, AssertUnwindSafe, catch_unwind},
    slice,
    sync::Once,
};

use llvm_spirv_rs::{Error, ErrorKind, Warnings};
pub use outcome::*;
pub use translator::*;

/// The number in the library's soname. It changes only if a program that was built earlier could stop working.
pub const LLVM_SPIRV_RS_ABI_VERSION: u32 = 1;

/// A module, in any form that the commands read.
#[repr(C)]
pub struct Input {
    /// They need no alignment, and text needs no final NUL.
    pub bytes: *const c_void,
    pub size: usize,
    /// What diagnostics call it, or NULL.
    pub name: *const c_char,
}

/// The `LLVM_SPIRV_RS_ABI_VERSION` that the library was built with, for a program that opens it by a path.
#[unsafe(no_mangle)]
pub extern "C" fn llvm_spirv_rs_abi_version() -> u32 {
    LLVM_SPIRV_RS_ABI_VERSION
}

/// The release, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn llvm_spirv_rs_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The major version of the LLVM that is built in. IR is written for it, and read from it and from earlier ones.
#[unsafe(no_mangle)]
pub extern "C" fn llvm_spirv_rs_llvm_version() -> u32 {
    llvm::VERSION
}

/// Parses flags once, for any number of translations. `direction` is one of the `LLVM_SPIRV_RS_TO_` constants.
///
/// The flags are the words of a command line, without the command's name and without files. This never returns NULL:
/// if the flags are wrong, each translation gives that error.
///
/// # Safety
///
/// `flags` has `flag_count` strings. They are not kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llvm_spirv_rs_translator_new(
    direction: u32,
    flags: *const *const c_char,
    flag_count: usize,
) -> *mut Translator {
    // A panic is reported as an error. This Rust runtime is the library's own, so a host's hook is not replaced.
    static SILENCING: Once = Once::new();
    SILENCING.call_once(|| panic::set_hook(Box::new(|_| {})));
    // SAFETY: the caller's promise.
    let words = unsafe { items(flags, flag_count, "flags") }.and_then(|flags| {
        // SAFETY: the same.
        flags.iter().map(|&flag| unsafe { string(flag) }.ok_or_else(|| null("a flag"))).collect()
    });
    Box::into_raw(Box::new(Translator::new(direction, words)))
}

/// Frees a translator. Its results stay valid.
///
/// # Safety
///
/// `translator` is NULL, or is in use by no thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llvm_spirv_rs_translator_free(translator: *mut Translator) {
    if !translator.is_null() {
        // SAFETY: it is the box that `llvm_spirv_rs_translator_new` gave away.
        drop(unsafe { Box::from_raw(translator) });
    }
}

/// Translates the first input, after linking any others with it. Threads may share a translator.
///
/// This never returns NULL. Free the result, whether or not it is an error.
///
/// # Safety
///
/// `inputs` has `input_count` items, whose bytes do not change during the call. They are not kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llvm_spirv_rs_translate(
    translator: *const Translator,
    inputs: *const Input,
    input_count: usize,
) -> *mut Outcome {
    // SAFETY: the caller's promise.
    let inputs = unsafe { items(inputs, input_count, "inputs") };
    // SAFETY: the same.
    let modules = inputs.and_then(|inputs| inputs.iter().map(|input| unsafe { input.view() }).collect());
    let first_name = modules.as_ref().ok().and_then(|modules: &Vec<Module<'_>>| modules.first()?.name.clone());
    // SAFETY: it is NULL, or a box that has not been freed.
    let translator = unsafe { translator.as_ref() }.ok_or_else(|| null("the translator"));
    let warnings = Warnings::default();
    let output = without_panic(|| translator?.translate(&modules?, &warnings));
    Outcome::publish(output, &warnings.take(), first_name.as_deref())
}

/// Frees a result, with its bytes and its diagnostics.
///
/// # Safety
///
/// `result` is NULL, or has not been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llvm_spirv_rs_result_free(result: *mut Outcome) {
    if !result.is_null() {
        // SAFETY: it came from `publish`.
        unsafe { Outcome::free(result) }
    }
}

impl Input {
    /// # Safety
    ///
    /// Its pointers are NULL, or as its fields say.
    unsafe fn view(&self) -> Result<Module<'_>, Error> {
        // SAFETY: the caller's promise.
        let (bytes, name) = unsafe { (items(self.bytes.cast(), self.size, "an input's bytes")?, string(self.name)) };
        Ok(Module { bytes, name: name.map(|name| name.to_string_lossy().into_owned()) })
    }
}

/// # Safety
///
/// `first` is NULL, or points to `count` items.
unsafe fn items<'a, T>(first: *const T, count: usize, what: &str) -> Result<&'a [T], Error> {
    match count {
        0 => Ok(&[]),
        _ if first.is_null() => Err(null(what)),
        // SAFETY: the caller's promise.
        _ => Ok(unsafe { slice::from_raw_parts(first, count) }),
    }
}

/// # Safety
///
/// `text` is NULL, or ends in a NUL.
unsafe fn string<'a>(text: *const c_char) -> Option<&'a CStr> {
    // SAFETY: the caller's promise.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) })
}

fn null(what: &str) -> Error {
    Error::new(ErrorKind::InvalidOption, format!("NULL was passed as {what}"))
}

/// A panic that reached the caller's frames would abort its program.
fn without_panic<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Error::new(ErrorKind::Internal, "internal error: the C library panicked")
            .with_help("please report this as a bug, with the flags"))
    })
}
