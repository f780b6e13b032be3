//! What a launch leaves for the host, in statics. A kernel of one thread then copies each to a buffer and clears it.

#[cfg(target_arch = "nvptx64")]
mod hooks;
mod panic;
mod print;

pub use panic::{Report, Text, kernels_take_panic};
pub use print::{PRINT_BYTES, kernels_take_text, print};
