//! Read-only analyses of LLVM modules.
