//! The pointers that a kernel takes from the host: buffers, and values that are passed `byval`.

use analysis::space::{GENERIC, GLOBAL, PRIVATE};
use common::{Error, Options, Result};
use llvm::{Builder, Function, Module, Opcode, Place, Type};

use crate::edit::{detach, reaches_program, set_signature};

fn passed_by_value(kernel: Function<'_>, index: usize) -> Option<Type<'_>> {
    kernel.attribute(Place::Parameter(index), "byval")?.ty()
}

/// Puts a SPIR module's buffers in global memory and its values in private memory, and casts them to what the body
/// expects. Returns whether that left a cast of a buffer to a private pointer, which the caller must remove.
pub(crate) fn place_kernel_arguments<'c>(module: &Module<'c>) -> bool {
    let (context, mut has_private_buffers) = (module.context(), false);
    // A kernel that the device enqueues gets a generic pointer to what its block captured.
    let is_launched_by_host = |function: &Function<'c>| function.is_kernel() && !function.users().any(reaches_program);
    for kernel in module.definitions().filter(is_launched_by_host) {
        let placed = |(index, ty): (usize, Type<'c>)| match ty.address_space() {
            Some(PRIVATE | GENERIC) if passed_by_value(kernel, index).is_some() => context.pointer(PRIVATE),
            Some(PRIVATE | GENERIC) => context.pointer(GLOBAL),
            _ => ty,
        };
        let types: Vec<_> = kernel.signature().parameters().into_iter().enumerate().map(placed).collect();
        let signature = kernel.signature().result().function(&types, false);
        if signature == kernel.signature() {
            continue;
        }
        let held: Vec<_> =
            kernel.parameters().zip(types).map(|(old, ty)| (old.ty() != ty).then(|| detach(kernel, old))).collect();
        for (parameter, held) in set_signature(module, kernel, signature).parameters().zip(held) {
            let Some(held) = held else { continue };
            has_private_buffers |= held.ty().address_space() == Some(PRIVATE);
            held.replace_and_erase(Builder::before(held).cast(Opcode::AddrSpaceCast, parameter, held.ty()));
        }
    }
    has_private_buffers
}

/// Drivers take a `byval` parameter for a value only if it points to a struct that is private and has a size.
pub fn wrap_kernel_values(module: &Module<'_>, _: &Options) -> Result<()> {
    let context = module.context();
    for kernel in module.definitions().filter(|function| function.is_kernel()) {
        for (index, parameter) in kernel.parameters().enumerate() {
            let Some(ty) = passed_by_value(kernel, index) else { continue };
            if parameter.ty().address_space() != Some(PRIVATE) {
                return Err(Error::unsupported("OpenCL passes a kernel's byval arguments in private memory only")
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
