//! The `wmma` intrinsics for 16 by 16 matrices, with `half` factors and `float` sums.
//!
//! A warp holds a matrix as a *fragment* in each lane. Which elements a lane has is not specified.

/// The start of the name of every `wmma` intrinsic, these and others.
pub const PREFIX: &str = "llvm.nvvm.wmma.";

/// The rows of a matrix, and its columns.
pub const SIDE: u32 = 16;

/// The members of a fragment. Each is a `float` of a sum, or two `half`s of a factor.
pub const REGISTERS: u32 = 8;

/// A matrix's part in `D = A * B + C`. The numbers are those of SPIR-V's `CooperativeMatrixUse`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    A,
    B,
    Sum,
}

impl Role {
    /// The bytes of an element.
    pub fn element_size(self) -> u32 {
        if self == Self::Sum { 4 } else { 2 }
    }
}

/// Which elements are neighbours in memory. The numbers are those of SPIR-V's `CooperativeMatrixLayout`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Rows,
    Columns,
}

/// A stride counts elements, and is [`SIDE`] if it is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// Takes an address and a stride.
    Load(Role, Layout),
    /// Takes an address, the fragment of a sum and a stride.
    Store(Layout),
    /// Takes the fragments of A, B and C. The layouts are those with which A and B were loaded.
    Multiply([Layout; 2]),
}

impl Operation {
    /// By an intrinsic's name without its overloaded types.
    pub fn named(name: &str) -> Option<Self> {
        let words: Vec<_> = name.strip_prefix(PREFIX)?.split('.').filter(|word| *word != "stride").collect();
        let layout =
            |word| [("row", Layout::Rows), ("col", Layout::Columns)].iter().find(|row| row.0 == word).map(|row| row.1);
        Some(match *words.strip_prefix(&["m16n16k16"])? {
            ["load", "a", order, "f16"] => Self::Load(Role::A, layout(order)?),
            ["load", "b", order, "f16"] => Self::Load(Role::B, layout(order)?),
            ["load", "c", order, "f32"] => Self::Load(Role::Sum, layout(order)?),
            ["store", "d", order, "f32"] => Self::Store(layout(order)?),
            ["mma", a, b, "f32", "f32"] => Self::Multiply([layout(a)?, layout(b)?]),
            _ => return None,
        })
    }
}
