//! Results and diagnostics, as structs that C reads directly.

use std::{
    ffi::{CString, c_char},
    ptr,
};

use llvm_spirv_rs::{Error, ErrorKind, Result, flags::Output};

/// The input is not well-formed LLVM IR, SPIR-V or PTX.
pub const LLVM_SPIRV_RS_INVALID_INPUT: u32 = 1;
/// A flag or an argument is malformed, or contradicts another or the input.
pub const LLVM_SPIRV_RS_INVALID_OPTION: u32 = 2;
/// The input is well formed, but the other side cannot express it.
pub const LLVM_SPIRV_RS_UNSUPPORTED: u32 = 3;
/// The input needs a SPIR-V extension that is not enabled.
pub const LLVM_SPIRV_RS_NEEDS_EXTENSION: u32 = 4;
/// The input needs a later SPIR-V version than is allowed.
pub const LLVM_SPIRV_RS_NEEDS_VERSION: u32 = 5;
/// The input is past a limit of size or nesting, or memory or time ran out.
pub const LLVM_SPIRV_RS_LIMIT: u32 = 6;
/// A part of the CUDA toolkit or the helper is missing, or has failed.
pub const LLVM_SPIRV_RS_TOOLKIT: u32 = 7;
/// A fault in the translator itself.
pub const LLVM_SPIRV_RS_INTERNAL: u32 = 8;

/// An error or a warning. Its strings are UTF-8. Later releases may add members at the end, and kinds.
#[repr(C)]
pub struct Diagnostic {
    /// One of the constants from `LLVM_SPIRV_RS_INVALID_INPUT` to `LLVM_SPIRV_RS_INTERNAL`.
    pub kind: u32,
    /// The cause, the place and the help, in lines for a user.
    pub message: *const c_char,
    /// The cause alone.
    pub cause: *const c_char,
    /// The way out, or NULL.
    pub help: *const c_char,
    /// The name of the further input at fault, or else that of the first, or NULL.
    pub input: *const c_char,
    /// The name of the enclosing function, or NULL.
    pub function: *const c_char,
    /// The instruction or global at fault, or NULL.
    pub instruction: *const c_char,
    /// Where that came from, as "file:line:column", or NULL without debug info.
    pub source: *const c_char,
    /// The one-based line of a text input, or -1.
    pub line: i64,
    /// The zero-based word of a SPIR-V binary, or -1.
    pub word: i64,
}

/// What a translation gave. Only the library makes one, and later releases may add members at the end.
#[repr(C)]
pub struct Outcome {
    /// NULL if it succeeded.
    pub error: *const Diagnostic,
    /// The output, or NULL after an error. It is aligned for `uint32_t`, and is followed by a NUL.
    pub bytes: *const u8,
    /// Without that NUL.
    pub size: usize,
    /// Such as of a function that no input defines.
    pub warnings: *const *const Diagnostic,
    pub warning_count: usize,
}

/// An [`Outcome`], and what it points to. Moving these vectors does not move their contents.
#[repr(C)]
struct Owner {
    public: Outcome,
    words: Vec<u32>,
    strings: Vec<CString>,
    diagnostics: Vec<Diagnostic>,
    pointers: Vec<*const Diagnostic>,
}

impl Outcome {
    pub(crate) fn publish(output: Result<Output>, warnings: &[Error], first_input: Option<&str>) -> *mut Self {
        let mut strings = Vec::new();
        let errors = warnings.iter().chain(output.as_ref().err());
        let diagnostics: Vec<_> = errors.map(|error| describe(error, first_input, &mut strings)).collect();
        let pointers: Vec<_> = diagnostics.iter().map(ptr::from_ref).collect();
        let size = output.as_deref().map_or(0, <[u8]>::len);
        let words = output.map(terminated_words).unwrap_or_default();
        let public = Self {
            error: pointers.get(warnings.len()).copied().unwrap_or(ptr::null()),
            bytes: words.first().map_or(ptr::null(), |_| words.as_ptr().cast()),
            size,
            warnings: pointers.as_ptr(),
            warning_count: warnings.len(),
        };
        Box::into_raw(Box::new(Owner { public, words, strings, diagnostics, pointers })).cast()
    }

    /// # Safety
    ///
    /// `outcome` came from [`Self::publish`], and is not used again.
    pub(crate) unsafe fn free(outcome: *mut Self) {
        // SAFETY: it is the first field of the box that `publish` gave away.
        drop(unsafe { Box::from_raw(outcome.cast::<Owner>()) });
    }
}

/// The same bytes, and at least one NUL.
fn terminated_words(output: Output) -> Vec<u32> {
    match output {
        Output::Words(mut words) => {
            words.reserve_exact(1);
            words.push(0);
            words
        }
        Output::Bytes(bytes) => {
            let (whole, rest) = bytes.as_chunks();
            let last = std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0));
            whole.iter().copied().chain([last]).map(u32::from_ne_bytes).collect()
        }
    }
}

/// The result points into `strings`.
fn describe(error: &Error, first_input: Option<&str>, strings: &mut Vec<CString>) -> Diagnostic {
    let mut keep = |text: Option<&str>| {
        let Some(text) = text else { return ptr::null() };
        // A symbol's name may hold a NUL. This is how LLVM's text spells one.
        strings.push_mut(CString::new(text.replace('\0', "\\00")).unwrap_or_default()).as_ptr()
    };
    let number = |number: Option<usize>| number.and_then(|number| number.try_into().ok()).unwrap_or(-1);
    let place = error.location();
    Diagnostic {
        kind: match error.kind() {
            ErrorKind::InvalidInput => LLVM_SPIRV_RS_INVALID_INPUT,
            ErrorKind::InvalidOption => LLVM_SPIRV_RS_INVALID_OPTION,
            ErrorKind::Unsupported => LLVM_SPIRV_RS_UNSUPPORTED,
            ErrorKind::NeedsExtension => LLVM_SPIRV_RS_NEEDS_EXTENSION,
            ErrorKind::NeedsVersion => LLVM_SPIRV_RS_NEEDS_VERSION,
            ErrorKind::Limit => LLVM_SPIRV_RS_LIMIT,
            ErrorKind::Toolkit => LLVM_SPIRV_RS_TOOLKIT,
            _ => LLVM_SPIRV_RS_INTERNAL,
        },
        message: keep(Some(&error.to_string())),
        cause: keep(Some(error.cause())),
        help: keep(error.help()),
        input: keep(place.input.as_deref().or(first_input)),
        function: keep(place.function.as_deref()),
        instruction: keep(place.instruction.as_deref()),
        source: keep(place.source.as_deref()),
        line: number(place.line),
        word: number(place.word),
    }
}
