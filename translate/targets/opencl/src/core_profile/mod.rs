//! OpenCL without its optional parts: no variables in global memory, and no generic pointers.

mod constant_space;
mod generic;
mod idle_loads;
mod nulls;

pub use constant_space::move_to_constant_space;
pub use generic::replace_generic_pointers;
use llvm::{Function, Type, Value};

/// Whether the function passes a value of some type between this module and another.
fn is_linked<'c>(function: Function<'c>, is_sought: impl Fn(Type<'c>) -> bool) -> bool {
    let is_primitive = function.name_bytes().starts_with(b"llvm.") || analysis::is_builtin(function);
    let is_open = !function.linkage().is_local() && !function.is_kernel() && !is_primitive;
    is_open && function.parameters().map(Value::ty).chain([function.signature().result()]).any(is_sought)
}
