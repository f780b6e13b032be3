//! Two-way tables of builtins, and Itanium mangling. Nothing here knows LLVM.

pub mod friendly;
pub mod mangle;
pub mod nvvm;
pub mod opaque;
pub mod opencl;
pub mod space;
