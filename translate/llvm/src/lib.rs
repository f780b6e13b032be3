//! A thin view of LLVM.
