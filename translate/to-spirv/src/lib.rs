//! Writes legal LLVM IR as SPIR-V.
