//! Reads SPIR-V into LLVM IR.
