//! SPIR-V's universal limits, which every consumer supports and `spirv-val` enforces.

pub const MOST_IDS: u32 = 0x3f_ffff;
/// Outside functions.
pub const MOST_GLOBAL_VARIABLES: usize = 65_535;
/// `spirv-val` counts those of all functions together.
pub const MOST_LOCAL_VARIABLES: usize = 524_287;
pub const MOST_PARAMETERS: usize = 255;
pub const MOST_FIELDS: usize = 16_383;
pub const MOST_CASES: usize = 16_383;
/// Of structs within structs, and of the indices of one instruction.
pub const DEEPEST_NESTING: usize = 255;
