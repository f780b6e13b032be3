//! Maths functions for `float` and `double`, built as LLVM IR on demand.
//!
//! They need no more of a device than Vulkan promises. `docs/maths.md` lists those assumptions and the error bounds.
//! In comments, `p` is a format's precision: 24 or 53 bits.

mod code;
mod coefficients;
mod error_function;
mod estimates;
mod exact;
mod exponentials;
mod format;
mod gamma;
mod hyperbolic;
mod inverse_trigonometry;
mod library;
mod logarithms;
mod operations;
mod pair;
mod powers;
mod reduction;
mod roots;
mod table;
mod tidy;
mod trigonometry;

pub use library::Library;
pub use operations::Operation;
