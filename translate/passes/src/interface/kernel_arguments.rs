//! The values that a kernel takes from the host `byval`.

use common::{Error, Result};
use llvm::{Function, Module, Place, Spir, Type};

use crate::Route;

pub fn passed_by_value(kernel: Function<'_>, index: usize) -> Option<Type<'_>> {
    kernel.attribute(Place::Parameter(index), "byval")?.ty()
}

/// Drivers take a `byval` parameter for a value only if it points to a struct that is private and has a size.
pub fn wrap_kernel_values(module: &Module<'_>, _: &Route) -> Result<()> {
    let context = module.context();
    for kernel in module.definitions().filter(|function| function.is_kernel()) {
        for (index, parameter) in kernel.parameters().enumerate() {
            let Some(ty) = passed_by_value(kernel, index) else { continue };
            if parameter.ty().address_space() != Some(Spir::PRIVATE) {
                return Err(Error::unsupported("a driver passes a kernel's byval arguments in private memory only")
                    .with_help("put the parameter in address space 0, or drop byval and pass a buffer")
                    .in_function(kernel.name())
                    .at(parameter));
            }
            let content = if module.layout().alloc_size(ty) == 0 { context.int(8) } else { ty };
            if !content.is_struct() {
                let wrapped = context.type_attribute("byval", context.structure(&[content], false));
                kernel.add_attribute(Place::Parameter(index), wrapped);
            }
        }
    }
    Ok(())
}
