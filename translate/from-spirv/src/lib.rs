//! Reads SPIR-V into LLVM IR.

/// Translates a module to LLVM IR in the `__spirv_*` form.
pub fn translate<'c>(_: &spv::Module, _: &'c llvm::Context, _: &common::Options) -> common::Result<llvm::Module<'c>> {
    Err(common::Error::unsupported("reading SPIR-V is not implemented"))
}
