//! Calls and signatures that SPIR-V or its drivers refuse.

mod aggregates;
mod frame;
mod function_pointers;
mod parameters;
mod recursion;
mod variadics;

pub use aggregates::pass_aggregates_in_memory;
pub use function_pointers::dispatch_function_pointers;
pub use parameters::{legalize_kernel_parameters, limit_parameters};
pub use recursion::remove_recursion;
pub use variadics::fix_variadic_signatures;
