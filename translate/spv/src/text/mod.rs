//! SPIR-V assembly in the syntax of SPIRV-Tools.

mod assemble;
pub(crate) mod debug_enumerants;
mod disassemble;
mod number;
mod spt;
#[cfg(test)]
mod tests;
mod tokens;

pub(crate) use number::Number;
pub use spt::{first_name, is_spt};

/// Whether the text starts, after comments, as SPIR-V assembly does. LLVM IR never does.
pub fn is_assembly(bytes: &[u8]) -> bool {
    let start: Vec<_> = tokens::Tokens::new(bytes).take(3).map(|token| token.text).collect();
    match start[..] {
        [[b'%', ..], b"=", opcode] | [opcode, ..] => tokens::is_opcode(opcode),
        [] => false,
    }
}
