//! DWARF's and LLVM's numbers, and those of the debug sets.

use common::DebugSet;
use llvm::DebugFields;
use mapping::Table;

/// `DW_TAG_*`.
pub mod tag {
    pub const ARRAY: u64 = 0x01;
    pub const CLASS: u64 = 0x02;
    pub const ENUMERATION: u64 = 0x04;
    pub const IMPORTED_DECLARATION: u64 = 0x08;
    pub const MEMBER: u64 = 0x0d;
    pub const POINTER: u64 = 0x0f;
    pub const REFERENCE: u64 = 0x10;
    pub const STRUCTURE: u64 = 0x13;
    pub const TYPEDEF: u64 = 0x16;
    pub const UNION: u64 = 0x17;
    pub const INHERITANCE: u64 = 0x1c;
    pub const POINTER_TO_MEMBER: u64 = 0x1f;
    pub const BASE_TYPE: u64 = 0x24;
    pub const TYPE_PARAMETER: u64 = 0x2f;
    pub const VALUE_PARAMETER: u64 = 0x30;
    pub const VARIANT_PART: u64 = 0x33;
    pub const VARIABLE: u64 = 0x34;
    pub const IMPORTED_MODULE: u64 = 0x3a;
    pub const UNSPECIFIED_TYPE: u64 = 0x3b;
    pub const RVALUE_REFERENCE: u64 = 0x42;
    pub const TEMPLATE_PARAMETER: u64 = 0x4106;
    pub const PARAMETER_PACK: u64 = 0x4107;
}

/// LLVM's `DIFlags` and `DISPFlags`.
pub mod flag {
    pub const DECLARATION: u64 = 1 << 2;
    pub const VECTOR: u64 = 1 << 11;
    pub const STATIC_MEMBER: u64 = 1 << 12;
    pub const LVALUE_REFERENCE: u64 = 1 << 13;
    pub const RVALUE_REFERENCE: u64 = 1 << 14;
    pub const BIT_FIELD: u64 = 1 << 19;
    pub const BY_VALUE: u64 = 1 << 22;
    pub const BY_REFERENCE: u64 = 1 << 23;
    pub const DEFINITION: u64 = 1 << 3;
    pub const MAIN: u64 = 1 << 8;
}

pub const COMPOSITES: Table<u64, u64> = Table(&[(tag::CLASS, 0), (tag::STRUCTURE, 1), (tag::UNION, 2)]);
pub const IMPORTS: Table<u64, u64> = Table(&[(tag::IMPORTED_MODULE, 0), (tag::IMPORTED_DECLARATION, 1)]);

/// `const`, `volatile`, `restrict` and `_Atomic`.
pub const QUALIFIERS: Table<u64, u64> = Table(&[(0x26, 0), (0x35, 1), (0x37, 2), (0x47, 3)]);

/// Address, Boolean, float, signed, signed character, unsigned, unsigned character, complex; UTF as unsigned.
pub const ENCODINGS: Table<u64, u64> =
    Table(&[(1, 1), (2, 2), (4, 3), (5, 4), (6, 5), (7, 6), (8, 7), (3, COMPLEX), (0x10, 6)]);

/// An encoding that only `NonSemantic.Shader.DebugInfo.200` has.
pub const COMPLEX: u64 = 8;

/// The storage class of a pointer that has no address space.
pub const NO_STORAGE_CLASS: u64 = 0xffff_ffff;

/// How a checksum is spelt in a source's text, and its length in digits, by LLVM's kind less one.
pub const CHECKSUMS: [(&str, usize); 3] = [("//__CSK_MD5:", 32), ("//__CSK_SHA1:", 40), ("//__CSK_SHA256:", 64)];

/// What each of those prefixes starts with. `llvm-spirv` looks for it anywhere in a file's text.
pub const CHECKSUM_MARK: &str = "//__CSK_";

/// Ends a checksum that the file's text follows: `llvm-spirv` takes every hexadecimal digit in a row.
pub const AFTER_CHECKSUM: &str = "//__SOURCE:";

pub const OPENCL_C: u64 = 0x15;

/// OpenCL C and the dialects of C, then those of C++.
const LANGUAGES: Table<u64, u64> = Table(&[
    (OPENCL_C, 3),
    (0x01, 3),
    (0x02, 3),
    (0x0c, 3),
    (0x1d, 3),
    (0x2c, 3),
    (0x21, 6),
    (0x21, 4),
    (0x04, 6),
    (0x19, 6),
    (0x1a, 6),
    (0x2a, 6),
    (0x2b, 6),
]);

/// What llvm-spirv writes; the draft specification has other numbers.
const LANGUAGES_200: Table<u64, u64> = Table(&[
    (0x14, 200), // Python
    (0x1f, 201), // Julia
    (0x1c, 202), // Rust
    (0x13, 203), // D
    (0x07, 204), // Fortran 77 to 2018
    (0x08, 205),
    (0x0e, 206),
    (0x22, 207),
    (0x23, 208),
    (0x2d, 209),
    (0x02, 210), // C to C17
    (0x0c, 211),
    (0x1d, 212),
    (0x2c, 213),
    (0x04, 214), // C++ to C++20
    (0x19, 215),
    (0x1a, 216),
    (0x21, 217),
    (0x2a, 218),
    (0x2b, 219),
]);

pub fn spirv_language(language: u64, set: DebugSet) -> u64 {
    let exact = LANGUAGES_200.spirv(language).filter(|_| set == DebugSet::Shader200);
    exact.or(LANGUAGES.spirv(language)).unwrap_or_default()
}

pub fn llvm_language(language: u64) -> u64 {
    LANGUAGES_200.llvm(language).or(LANGUAGES.llvm(language)).unwrap_or(OPENCL_C)
}

const FLAGS: &[(u64, u64)] = &[
    (1, 2), // Private; with the next, public
    (2, 1), // Protected
    (flag::DECLARATION, 1 << 4),
    (1 << 6, 1 << 5),  // Artificial
    (1 << 7, 1 << 6),  // Explicit
    (1 << 8, 1 << 7),  // Prototyped
    (1 << 10, 1 << 8), // Object pointer
    (flag::STATIC_MEMBER, 1 << 9),
    (flag::LVALUE_REFERENCE, 1 << 11),
    (flag::RVALUE_REFERENCE, 1 << 12),
    (1 << 24, 1 << 14), // Enum class
    (flag::BY_VALUE, 1 << 15),
    (flag::BY_REFERENCE, 1 << 16),
];

/// Local, definition and optimised.
const PROPERTIES: &[(u64, u64)] = &[(1 << 2, 1 << 2), (flag::DEFINITION, 1 << 3), (1 << 4, 1 << 13)];

pub fn spirv_flags(fields: &DebugFields) -> u64 {
    let map = |rows: &[(u64, u64)], bits| rows.iter().filter(|row| row.0 & bits != 0).map(|row| row.1).sum::<u64>();
    map(FLAGS, fields.flags) | map(PROPERTIES, fields.properties)
}

/// Flags that contradict each other are dropped.
pub fn set_llvm_flags(fields: &mut DebugFields, bits: u64) {
    let map = |rows: &[(u64, u64)]| rows.iter().filter(|row| row.1 & bits != 0).map(|row| row.0).sum::<u64>();
    (fields.flags, fields.properties) = (map(FLAGS), map(PROPERTIES));
    for pair in [flag::LVALUE_REFERENCE | flag::RVALUE_REFERENCE, flag::BY_VALUE | flag::BY_REFERENCE] {
        if fields.flags & pair == pair {
            fields.flags ^= pair;
        }
    }
}
