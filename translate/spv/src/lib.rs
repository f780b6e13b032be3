//! SPIR-V as words, instructions and assembly, driven by the grammar. Knows nothing of LLVM.

pub mod grammar;
mod layout;
pub mod limits;
pub mod marker;
mod module;
mod text;

pub use layout::{Decoder, Operand};
pub use module::{Instruction, Module, is_binary, push_string, read_string, read_text};
pub use text::{is_assembly, is_spt};
