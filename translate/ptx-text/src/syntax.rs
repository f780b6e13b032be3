//! The tree that the parser gives. Names borrow from the text, and modifiers have lost their dots.

use crate::{Literal, Type, Version};

#[derive(Debug)]
pub struct Module<'t> {
    pub version: Version,
    /// Such as `sm_90a`.
    pub target: &'t str,
    pub items: Vec<Item<'t>>,
}

#[derive(Debug)]
pub enum Item<'t> {
    Variable(Variable<'t>),
    Function(Function<'t>),
    Alias { line: usize, name: &'t str, original: &'t str },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    Internal,
    Visible,
    Extern,
    Weak,
}

/// A state space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Register,
    Parameter,
    Local,
    Shared,
    Constant,
    Global,
}

impl Space {
    /// Reads a name without its dot.
    pub fn parse(name: &str) -> Option<Self> {
        Some(match name {
            "reg" => Self::Register,
            "param" | "param::entry" | "param::func" => Self::Parameter,
            "local" => Self::Local,
            "shared" | "shared::cta" => Self::Shared,
            "const" => Self::Constant,
            "global" => Self::Global,
            _ => return None,
        })
    }
}

/// A variable, a register or a parameter.
#[derive(Debug)]
pub struct Variable<'t> {
    pub line: usize,
    pub name: &'t str,
    pub linkage: Linkage,
    pub space: Space,
    pub ty: Type,
    pub alignment: u32,
    /// In bytes; 0 for an array of no stated length.
    pub size: u64,
    /// Whether it holds an array or a vector of `ty`.
    pub is_array: bool,
    /// Whether it is a parameter with the attribute `.ptr`.
    pub is_pointer: bool,
    /// The `N` of `%r<N>`, which declares `%r0` and so on.
    pub family: Option<u64>,
    pub data: Data<'t>,
}

/// An initial value. What it does not cover is zero.
#[derive(Debug, Default)]
pub struct Data<'t> {
    /// An address has zeros here.
    pub bytes: Vec<u8>,
    /// In the order of their places.
    pub addresses: Vec<Address<'t>>,
}

/// The 64-bit address of a symbol, in an initial value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address<'t> {
    /// The offset of its first byte in the variable.
    pub place: u64,
    pub symbol: &'t str,
    /// Otherwise it is an address in the symbol's own state space.
    pub is_generic: bool,
    pub offset: i64,
}

#[derive(Debug, Default)]
pub struct Signature<'t> {
    pub results: Vec<Variable<'t>>,
    pub parameters: Vec<Variable<'t>>,
}

#[derive(Debug)]
pub struct Function<'t> {
    pub line: usize,
    pub name: &'t str,
    pub linkage: Linkage,
    pub is_kernel: bool,
    pub signature: Signature<'t>,
    /// Directives such as `.reqntid`, each with its numbers.
    pub directives: Vec<(&'t str, Vec<u64>)>,
    pub body: Option<Vec<Statement<'t>>>,
}

/// Scopes are marked, not nested, so that no walk of a body recurses. `Open` and `Close` are balanced.
#[derive(Debug)]
pub enum Statement<'t> {
    Open,
    Close,
    Label { line: usize, name: &'t str },
    Variable(Variable<'t>),
    Prototype { line: usize, name: &'t str, signature: Signature<'t> },
    BranchTargets { name: &'t str, labels: Vec<&'t str> },
    CallTargets { name: &'t str, functions: Vec<&'t str> },
    Instruction(Instruction<'t>),
}

#[derive(Debug)]
pub struct Instruction<'t> {
    pub line: usize,
    pub text: &'t str,
    pub guard: Option<Guard<'t>>,
    pub opcode: &'t str,
    pub modifiers: Vec<&'t str>,
    pub operands: Vec<Operand<'t>>,
}

/// `@p` or `@!p`.
#[derive(Clone, Copy, Debug)]
pub struct Guard<'t> {
    pub predicate: &'t str,
    pub is_negated: bool,
}

#[derive(Debug, PartialEq)]
pub enum Operand<'t> {
    /// A register, a special register, a variable, a function or a label, as in `table+8`.
    Name {
        name: &'t str,
        offset: i64,
    },
    /// `!p`
    Negated(&'t str),
    Literal(Literal),
    /// `_`
    Sink,
    /// `[base+offset]`
    Memory {
        base: Option<&'t str>,
        offset: i64,
    },
    /// `[handle, {x, y}]`, a place in a texture, a surface or a tensor.
    Indexed(Vec<Operand<'t>>),
    /// `{a, b}`
    Vector(Vec<Operand<'t>>),
    /// `(a, b)`, in a call.
    List(Vec<Operand<'t>>),
    /// `d|p`
    Pair(Box<[Operand<'t>; 2]>),
}
