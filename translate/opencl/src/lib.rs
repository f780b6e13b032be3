//! OpenCL C builtins to and from their __spirv_ spelling.

/// Rewrites OpenCL C builtins as `__spirv_*` calls. For now they stay imports.
pub fn to_spirv_form(_: &llvm::Module<'_>, _: &common::Options) -> common::Result<()> {
    Ok(())
}

/// Rewrites `__spirv_*` calls as OpenCL C builtins. For now they stay as they are.
pub fn to_opencl_form(_: &llvm::Module<'_>, _: &common::Options) -> common::Result<()> {
    Ok(())
}
