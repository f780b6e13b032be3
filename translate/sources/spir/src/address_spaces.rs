//! Moves variables and buffers out of address space 0, where compilers that know one kind of pointer leave them.

use common::Result;
use llvm::{Builder, Function, Global, Module, Opcode, Spir, Type, Value};
use passes::{
    Route,
    edit::{detach, is_compiler_data, reaches_program, retype, set_signature},
    input::admit_bodies,
    interface::passed_by_value,
    pointers::{narrow, through_generic},
};

pub fn assign_address_spaces(module: &Module<'_>, route: &Route) -> Result<()> {
    if route.source.is_nvptx {
        return Ok(());
    }
    let has_private_buffers = place_kernel_arguments(module);
    if !has_private_buffers && !module.globals().any(is_misplaced) {
        return Ok(());
    }
    // Most often their addresses go nowhere but to loads and stores, and all other pointers stay private.
    retype(module, &|_| None, |variable| if is_misplaced(variable) { Spir::GLOBAL } else { variable.address_space() })?;
    admit_bodies(module, route)?;
    narrow(module, Spir::PRIVATE);
    let makes_private = |cast: &Value<'_>| {
        cast.is(Opcode::AddrSpaceCast)
            && cast.ty().address_space() == Some(Spir::PRIVATE)
            && cast.operand(0).ty().address_space() == Some(Spir::GLOBAL)
    };
    let mut constants = module.globals().flat_map(|variable| variable.users());
    if module.definitions().flat_map(Function::instructions).any(|instruction| makes_private(&instruction))
        || constants.any(|constant| makes_private(&constant) && reaches_program(constant))
    {
        return through_generic(module, &[(Spir::PRIVATE, Spir::GENERIC)], route);
    }
    Ok(())
}

fn is_misplaced(variable: Global<'_>) -> bool {
    matches!(variable.address_space(), Spir::PRIVATE | Spir::GENERIC)
        && !is_compiler_data(variable)
        && !variable.name_bytes().starts_with(b"__spirv_BuiltIn")
}

/// Puts a SPIR module's buffers in global memory and its values in private memory, and casts them to what the body
/// expects. Returns whether that left a cast of a buffer to a private pointer, which the caller must remove.
fn place_kernel_arguments<'c>(module: &Module<'c>) -> bool {
    let (context, mut has_private_buffers) = (module.context(), false);
    // A kernel that the device enqueues gets a generic pointer to what its block captured.
    let is_launched_by_host = |function: &Function<'c>| function.is_kernel() && !function.users().any(reaches_program);
    for kernel in module.definitions().filter(is_launched_by_host) {
        let placed = |(index, ty): (usize, Type<'c>)| match ty.address_space() {
            Some(Spir::PRIVATE | Spir::GENERIC) if passed_by_value(kernel, index).is_some() => {
                context.pointer(Spir::PRIVATE)
            }
            Some(Spir::PRIVATE | Spir::GENERIC) => context.pointer(Spir::GLOBAL),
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
            has_private_buffers |= held.ty().address_space() == Some(Spir::PRIVATE);
            held.replace_and_erase(Builder::before(held).cast(Opcode::AddrSpaceCast, parameter, held.ty()));
        }
    }
    has_private_buffers
}
