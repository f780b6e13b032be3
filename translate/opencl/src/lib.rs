//! OpenCL C builtins to and from their __spirv_ spelling.
