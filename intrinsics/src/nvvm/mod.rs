//! NVVM's intrinsics and libdevice's functions, and what each means in SPIR-V.

pub mod absent;
mod listing;
mod maths;
pub mod matrices;
pub mod spelling;
mod threads;
pub mod tiles;

use std::sync::LazyLock;

pub use listing::listing;
use rustc_hash::FxHashMap;
use spirv::{BuiltIn, FPRoundingMode, Op, OpenclStd100Op as Std, Scope, StorageClass};
use wildmatch::WildMatch;

use crate::friendly::Modifiers;

/// The start of every intrinsic's name.
pub const PREFIX: &str = "llvm.nvvm.";

/// The number of threads in a warp, which becomes a sub-group.
pub const WARP_SIZE: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    /// One dimension of a work-item's or work-group's number, or of their counts.
    Dimension(BuiltIn, u32),
    /// A scalar that describes the sub-group.
    Warp(BuiltIn),
    /// The first word of a sub-group mask.
    LaneMask(BuiltIn),
    Constant(u32),
    Barrier(Scope),
    /// A work-group barrier that also combines a predicate.
    ReducingBarrier(Op),
    Fence(Scope),
    Shuffle(Shuffle),
    Vote(Vote),
    /// A reduction over a warp.
    Reduce(Op),
    /// The lanes that have the same value. With a predicate, that is all of them or none.
    Match,
    /// The cycle counter of a multiprocessor.
    Clock,
    Std(Std),
    /// A conversion, or a test whose Boolean result is widened.
    Core(Op, Modifiers),
    /// An LLVM intrinsic that is overloaded on its first operand.
    Llvm(&'static str),
    /// `1 / x`
    Reciprocal,
    /// `1 / sqrt(x)` of a `float`, correctly rounded.
    NearestRsqrt,
    /// `ilogb`, with the least integer for zero and for NaN.
    Exponent,
    /// The product of the operands' low 24 bits, whatever the other bits are.
    Product24 {
        signed: bool,
    },
    /// The sum of four products of bytes, plus a third operand. `signed` is for each factor.
    DotOfBytes {
        signed: [bool; 2],
    },
    /// The same for two products, of 16 bits by the low or the high two bytes.
    DotOfPairs {
        signed: [bool; 2],
    },
    /// `x` clamped to 0 and 1, with +0 for NaN and for -0.
    Saturate,
    /// The position of the lowest set bit, from 1.
    FirstSet,
    /// Four of the eight bytes of two words. NVVM's own form can also spread a byte's sign.
    Permute {
        spreads_signs: bool,
    },
    /// An absolute difference, plus a third operand.
    DifferenceSum(Std),
    /// The word of a `double` that starts at this bit.
    WordOfDouble(u32),
    /// A `double` from its high and its low word.
    DoubleOfWords,
    /// To or from the bits of a `half`.
    HalfBits,
    /// An LLVM intrinsic that is overloaded on its integer result and its operand.
    Rounded(&'static str),
    /// Stores these two functions of an angle.
    SinCos([Std; 2]),
    Printf,
    /// An operation of IEEE 754 that rounds toward zero or an infinity.
    Directed(Exact, FPRoundingMode),
    /// An estimate of `1 / x`, or with `root` of `1 / sqrt(x)`, that takes a subnormal `double` for zero.
    CoarseReciprocal {
        root: bool,
    },
    /// The length of the vector of the operands, or its reciprocal.
    Length {
        inverse: bool,
    },
    /// `1 / cbrt(x)`
    InverseCubeRoot,
    /// The distribution function of the normal distribution.
    NormalDistribution,
    QuietNan,
    /// The position of the nth set bit from a given one, up or down.
    NthSet,
    /// The lowest lane of a mask, and whether this is it.
    Elect,
    /// Whether a generic pointer points into this memory.
    InSpace(StorageClass),
    /// A register in which the driver passes the workspace of a cooperative launch.
    Environment,
    /// The thread ends. A later pass sees to that.
    Exit,
    /// A hint.
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exact {
    Add,
    Subtract,
    Multiply,
    MultiplyAdd,
    Divide,
    Reciprocal,
    SquareRoot,
}

/// How a shuffle finds the lane to read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shuffle {
    Up,
    Down,
    Butterfly,
    Index,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Vote {
    All,
    Any,
    Uniform,
    Ballot,
    Active,
}

pub struct Row {
    pub name: String,
    /// The result and then the parameters: `v`oid, `s` for i16, `i`32, `l` for i64, `f`loat, `d`ouble, `p`ointer. It is empty for an
    /// intrinsic, whose type LLVM checks.
    pub signature: String,
    pub meaning: Meaning,
}

/// Where several rows have one meaning and signature, the first is the one to write.
pub fn rows() -> &'static [Row] {
    static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
        let mut table = Table(Vec::new());
        threads::add_rows(&mut table);
        maths::add_rows(&mut table);
        table.0
    });
    &ROWS
}

/// The row of a function's name, or of an intrinsic's name without its overloaded types.
pub fn find(name: &str) -> Option<&'static Row> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Row>> =
        LazyLock::new(|| rows().iter().map(|row| (&*row.name, row)).collect());
    BY_NAME.get(name).copied()
}

/// Whether libdevice or CUDA's driver defines a function.
pub fn is_of_runtime(name: &str) -> bool {
    name.starts_with("__nv") || matches!(name, "vprintf" | "__assertfail" | "malloc" | "free")
}

/// In a pattern, `*` stands for any text and `?` for one character.
fn fits(name: &str, pattern: &str) -> bool {
    WildMatch::new(pattern).matches(name)
}

struct Table(Vec<Row>);

impl Table {
    fn function(&mut self, name: &str, signature: &str, meaning: Meaning) {
        self.0.push(Row { name: name.to_owned(), signature: signature.to_owned(), meaning });
    }

    fn intrinsic(&mut self, name: &str, meaning: Meaning) {
        self.function(&format!("{PREFIX}{name}"), "", meaning);
    }

    fn libdevice(&mut self, name: &str, signature: &str, meaning: Meaning) {
        self.function(&format!("__nv_{name}"), signature, meaning);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_has_one_row() {
        for row in rows() {
            assert!(std::ptr::eq(find(&row.name).unwrap(), row), "{}", row.name);
        }
        assert_eq!(find("__nv_ldexpf").map(|row| &*row.signature), Some("ffi"));
    }
}
