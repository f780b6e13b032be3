//! The functions that the driver links into a module, and `fns`.

use std::{
    ffi::{CStr, CString, c_char},
    io::{self, Write},
    ptr,
};

use super::running;
use crate::fault::Status;

pub fn find(name: &str) -> Option<*const ()> {
    Some(match name {
        "vprintf" => print as _,
        "__assertfail" => fail_assertion as _,
        "malloc" => allocate as _,
        "free" => free as _,
        _ => return None,
    })
}

/// # Safety
/// The address is that of a C string.
unsafe fn text<'a>(address: u64) -> &'a CStr {
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(ptr::with_exposed_provenance(address as usize)) }
}

/// The arguments lie in a struct, each at its own alignment.
struct Arguments {
    next: u64,
    count: u32,
}

impl Arguments {
    /// CUDA prints a later conversion as it stands.
    const MOST: u32 = 32;

    fn take<T>(&mut self) -> T {
        let address = self.next.next_multiple_of(size_of::<T>() as u64);
        (self.next, self.count) = (address + size_of::<T>() as u64, self.count + 1);
        // SAFETY: as with C's `printf`, the kernel promises an argument for each conversion.
        unsafe { ptr::with_exposed_provenance::<T>(address as usize).read() }
    }

    /// Has the C library format one conversion, such as `%-8.3f`. CUDA knows no `hh`, `j`, `t` or `F`.
    fn format(&mut self, conversion: &[u8]) -> Option<Vec<u8>> {
        let (letter, has) = (*conversion.last()?, |part: &[u8]| conversion.windows(part.len()).any(|at| at == part));
        if self.count >= Self::MOST || has(b"hh") {
            return None;
        }
        let mut format = Vec::new();
        for &byte in conversion {
            format.extend(if byte == b'*' { self.take::<i32>().to_string().into_bytes() } else { vec![byte] });
        }
        let (format, mut printed) = (CString::new(format).ok()?, ptr::null_mut::<c_char>());
        unsafe extern "C" {
            fn asprintf(printed: *mut *mut c_char, format: *const c_char, ...) -> i32;
        }
        // SAFETY: each argument has the type of its conversion, and the result is freed after it is copied.
        unsafe {
            let length = match letter {
                b'e' | b'E' | b'f' | b'g' | b'G' | b'a' | b'A' => {
                    asprintf(&mut printed, format.as_ptr(), self.take::<f64>())
                }
                b's' | b'p' => asprintf(&mut printed, format.as_ptr(), self.take::<u64>()),
                b'c' | b'd' | b'i' | b'o' | b'u' | b'x' | b'X' if has(b"l") || has(b"z") => {
                    asprintf(&mut printed, format.as_ptr(), self.take::<u64>())
                }
                b'c' | b'd' | b'i' | b'o' | b'u' | b'x' | b'X' => {
                    asprintf(&mut printed, format.as_ptr(), self.take::<u32>())
                }
                _ => return None,
            };
            let bytes = std::slice::from_raw_parts(printed.cast(), length.try_into().ok()?).to_vec();
            libc::free(printed.cast());
            Some(bytes)
        }
    }
}

extern "C" fn print(format: u64, values: u64) -> u64 {
    // SAFETY: as with C's `printf`, the kernel promises a string.
    let mut rest = unsafe { text(format) }.to_bytes();
    let (mut arguments, mut output) = (Arguments { next: values, count: 0 }, Vec::new());
    while let Some(start) = rest.iter().position(|byte| *byte == b'%') {
        let length = rest[start + 1..].iter().take_while(|byte| b"-+ #.*0123456789hlz".contains(byte)).count();
        let end = rest.len().min(start + length + 2);
        output.extend(&rest[..start]);
        output.extend(match &rest[start..end] {
            b"%%" => vec![b'%'],
            conversion => arguments.format(conversion).unwrap_or_else(|| conversion.to_vec()),
        });
        rest = &rest[end..];
    }
    output.extend(rest);
    let mut stdout = io::stdout().lock();
    stdout.write_all(&output).and_then(|()| stdout.flush()).map_or(u64::MAX, |()| arguments.count.into())
}

extern "C" fn fail_assertion(message: u64, file: u64, line: u64) -> u64 {
    // SAFETY: `assert` passes strings.
    let [message, file] = [message, file].map(|address| unsafe { text(address) }.to_string_lossy());
    running().fail(Status::Assert, 0, &format!("fails the assertion `{message}` at {file}:{line}"))
}

extern "C" fn allocate(size: u64) -> u64 {
    running().block.memory.borrow_mut().allocate(size, 1).unwrap_or(0)
}

extern "C" fn free(address: u64) -> u64 {
    if address != 0 && running().block.memory.borrow_mut().free(address).is_err() {
        running().fail(Status::IllegalAddress, 0, &format!("frees {address:#x}, which `malloc` did not give"));
    }
    0
}

/// The position of the `offset`th set bit from `base`, upwards or downwards.
pub extern "C" fn find_nth_bit(mask: u64, base: u64, offset: u64) -> u64 {
    let (is_set, offset) = (|position: &u64| mask >> position & 1 != 0, offset as i32);
    let (base, skipped) = (base.min(31), offset.unsigned_abs().saturating_sub(1) as usize);
    let found = match offset {
        0 => Some(base).filter(is_set),
        1.. => (base..32).filter(is_set).nth(skipped),
        _ => (0..=base).rev().filter(is_set).nth(skipped),
    };
    found.unwrap_or(u64::MAX)
}
