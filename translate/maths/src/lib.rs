//! Maths functions for `float` and `double`, built as LLVM IR on demand.
//!
//! They need no more of a device than Vulkan promises. `docs/maths.md` lists those assumptions and the error bounds.
//! In comments, `p` is a format's precision: 24 or 53 bits.

mod code;
mod estimates;
mod exact;
mod format;
mod library;
mod operations;
mod pair;

pub use library::Library;
pub use operations::Operation;
