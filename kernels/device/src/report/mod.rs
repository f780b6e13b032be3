//! What kernels leave for the host: the first panic, and what they print. Both are numbers, which the host formats.

pub mod events;
#[cfg(target_arch = "nvptx64")]
mod hooks;
mod line;
mod print;
mod values;

pub use kernels_macros::print_line;
pub use line::{AsDebug, AsScalar, Choose, Literal, OnDevice, Pair, Styled};
pub use print::{Print, Scalar, Sink, print};

#[cfg(not(target_arch = "nvptx64"))]
pub fn print_on_host(line: core::fmt::Arguments) {
    std::println!("{line}");
}

/// The numbers that a panic's message can have.
pub const MOST_NUMBERS: usize = 8;
/// What the launches between two waits can print.
pub const PRINT_WORDS: usize = 1 << 18;
/// The message of a failed bounds check, whose numbers are the length and the index.
pub const OUT_OF_BOUNDS: &str = "index out of bounds: the len is {} but the index is {}";

/// A buffer that the host gives each launch. It zeroes the header before the first, and after it has read them.
#[repr(C)]
pub struct Report {
    pub header: Header,
    /// For each line, the number of words that follow, the launch's number, and its [`events`]. A length of 0 ends them early.
    pub lines: [u32; PRINT_WORDS],
}

/// The first thread that panics fills in the fields after `printed`, but leaves out words that are zero.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub struct Header {
    /// The number of threads that have panicked.
    pub panics: u32,
    /// The words that threads have asked for, which may be more than there are.
    pub printed: u32,
    /// The position of the block, and of the thread in it: y, and in the high half z.
    pub block_yz: u32,
    pub thread_yz: u32,
    pub block_x: u32,
    pub thread_x: u32,
    /// The numbers of the place and, in the high half, of the message, in the bundle's table. 0 is none.
    pub site: u32,
    pub launch: u32,
    /// The low halves of the message's numbers, and then their high halves.
    pub numbers: [[u32; MOST_NUMBERS]; 2],
}
