//! The operations of DWARF expressions.

pub const DEREF: u64 = 0x06;
pub const CONSTU: u64 = 0x10;
pub const SWAP: u64 = 0x16;
pub const XDEREF: u64 = 0x18;
pub const STACK_VALUE: u64 = 0x9f;
pub const FRAGMENT: u64 = 0x1000;
pub const ARGUMENT: u64 = 0x1005;

/// Operations from this number on belong to `NonSemantic.Shader.DebugInfo.200`.
pub const FIRST_EXTRA: u64 = 10;

/// Runs that are in the same order on both sides: DWARF's first, SPIR-V's first, their number, and the operands of each.
const RUNS: &[(u64, u64, u64, usize)] = &[
    (DEREF, 0, 1, 0),
    (0x22, 1, 1, 0), // plus
    (0x1c, 2, 1, 0), // minus
    (0x23, 3, 1, 1), // plus_uconst
    (0x9d, 4, 1, 2), // bit_piece
    (SWAP, 5, 1, 0),
    (XDEREF, 6, 1, 0),
    (STACK_VALUE, 7, 1, 0),
    (CONSTU, 8, 1, 1),
    (FRAGMENT, 9, 1, 2),
    (0x1001, 10, 1, 2), // LLVM_convert
    (0x11, 20, 1, 1),   // consts
    (0x12, 21, 3, 0),   // dup, drop, over
    (0x17, 25, 1, 0),   // rot
    (0x19, 26, 3, 0),   // abs, and, div
    (0x1d, 29, 5, 0),   // mod, mul, neg, not, or
    (0x24, 34, 4, 0),   // shl, shr, shra, xor
    (0x29, 39, 6, 0),   // eq, ge, gt, le, lt, ne
    (0x30, 46, 32, 0),  // lit0 to lit31
    (0x94, 146, 2, 1),  // deref_size, xderef_size
    (0x97, 149, 1, 0),  // push_object_address
];

/// SPIR-V's number for an operation, and how many operands it has.
pub fn to_spirv(dwarf: u64) -> Option<(u64, usize)> {
    RUNS.iter().find(|run| (run.0..run.0 + run.2).contains(&dwarf)).map(|run| (dwarf - run.0 + run.1, run.3))
}

/// How many operands an operation has in LLVM IR, whether or not SPIR-V has it.
pub fn operand_count(dwarf: u64) -> usize {
    match dwarf {
        // breg0 to breg31, regx, LLVM_tag_offset, LLVM_entry_value
        0x70..=0x90 | 0x1002 | 0x1003 | ARGUMENT => 1,
        // bregx, LLVM_extract_bits_sext and _zext
        0x92 | 0x1006 | 0x1007 => 2,
        _ => to_spirv(dwarf).map_or(0, |(_, count)| count),
    }
}

/// DWARF's number for an operation, and how many operands it has.
pub fn to_dwarf(spirv: u64) -> Option<(u64, usize)> {
    RUNS.iter().find(|run| (run.1..run.1 + run.2).contains(&spirv)).map(|run| (spirv - run.1 + run.0, run.3))
}
