//! SPIR's numbers for OpenCL's address spaces, as [`crate::mangle`] takes them.

pub const PRIVATE: u32 = 0;
pub const GLOBAL: u32 = 1;
pub const CONSTANT: u32 = 2;
pub const LOCAL: u32 = 3;
pub const GENERIC: u32 = 4;
/// The parts of global memory that live on the device and on the host.
pub const GLOBAL_PARTS: [u32; 2] = [5, 6];
