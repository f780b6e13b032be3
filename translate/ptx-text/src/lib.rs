//! PTX as text. This crate knows the shape of statements, and leaves what an instruction means to `from-ptx`.

mod parse;
mod syntax;
mod tokens;
mod types;
mod version;

pub use parse::{is_ptx, parse, parse_statements};
pub use syntax::{
    Address, Data, Function, Guard, Instruction, Item, Linkage, Module, Operand, Signature, Space, Statement, Variable,
};
pub use types::{Class, Literal, Type};
pub use version::Version;
