use core::{
    fmt::{self, Write},
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use crate::{
    Output,
    atomic::{AtomicExt, Scope},
    kernel,
};

/// What one launch can print.
pub const PRINT_BYTES: usize = 32 << 10;

/// The bytes asked for, which may be more than there are.
static USED: AtomicU32 = AtomicU32::new(0);
static mut TEXT: [u8; PRINT_BYTES] = [0; PRINT_BYTES];

/// Prints a line on the host's standard output when the launch ends. Lines are whole, but in any order. A line is cut
/// at 256 bytes, and a launch's text at 32 KiB.
#[macro_export]
macro_rules! println {
    ($($format:tt)+) => { $crate::report::print(::core::format_args!($($format)+)) };
}

struct Line {
    bytes: [u8; 256],
    len: usize,
}

impl Write for Line {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for (to, from) in self.bytes.iter_mut().skip(self.len).zip(text.bytes()) {
            *to = from;
            self.len += 1;
        }
        Ok(())
    }
}

pub fn print(arguments: fmt::Arguments) {
    let mut line = Line { bytes: [0; 256], len: 0 };
    // What was written before a `Display` failed is still worth seeing.
    let _ = line.write_fmt(arguments);
    #[cfg(target_arch = "nvptx64")]
    __kernels_print(&line);
    #[cfg(not(target_arch = "nvptx64"))]
    std::println!("{}", std::string::String::from_utf8_lossy(&line.bytes[..line.len]));
}

/// `cargo kernels` knows by this function's callers which kernels print.
#[cfg(target_arch = "nvptx64")]
#[unsafe(no_mangle)]
#[inline(never)]
fn __kernels_print(line: &Line) {
    // The test keeps the count from wrapping around.
    if USED.scoped(Scope::Device).load(Relaxed) as usize > PRINT_BYTES {
        return;
    }
    let start = USED.scoped(Scope::Device).fetch_add(line.len as u32 + 1, Relaxed) as usize;
    for (at, &byte) in (start..PRINT_BYTES).zip(line.bytes.iter().take(line.len).chain(b"\n")) {
        // SAFETY: the byte is in bounds, and this thread has reserved it.
        unsafe { (&raw mut TEXT).cast::<u8>().add(at).write(byte) }
    }
}

#[kernel]
pub fn kernels_take_text(mut text: Output<[u8; PRINT_BYTES]>, mut used: Output<u32>) {
    let (Some(text), Some(used)) = (text.own(), used.own()) else { return };
    *used = USED.scoped(Scope::Device).swap(0, Relaxed);
    for (at, byte) in text.iter_mut().take(*used as usize).enumerate() {
        // SAFETY: the byte is in bounds, and the launch that wrote it is over.
        *byte = unsafe { (&raw const TEXT).cast::<u8>().add(at).read() };
    }
}
