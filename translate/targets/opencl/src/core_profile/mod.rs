//! OpenCL without its optional parts: no variables in global memory, and no generic pointers.

mod constant_space;
mod generic;

pub use constant_space::move_to_constant_space;
pub use generic::replace_generic_pointers;
