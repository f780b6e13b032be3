//! Calls and signatures that SPIR-V or its drivers refuse.

mod frame;
mod function_pointers;
mod parameters;
mod recursion;

pub use function_pointers::dispatch_function_pointers;
pub use parameters::{legalize_kernel_parameters, limit_parameters};
pub use recursion::remove_recursion;
