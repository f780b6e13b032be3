//! Writes legal LLVM IR as SPIR-V.

/// Writes a legal module.
pub fn translate(_: &legalize::Legal<'_>, _: &common::Options) -> common::Result<spv::Module> {
    Err(common::Error::unsupported("writing SPIR-V is not implemented"))
}
