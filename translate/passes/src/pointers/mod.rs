//! Modules in which one pointer type reaches all memory: NVPTX's, and SPIR's with variables or buffers in address space 0.

mod narrow;
mod shared;

use analysis::space::{CONSTANT, GENERIC, GLOBAL, LOCAL, PRIVATE};
use common::{Error, Options, Result};
use llvm::{Builder, Function, Global, Module, Opcode, Place, Type, Value};
pub use shared::pass_dynamic_shared_memory;

use crate::{
    edit::{is_compiler_data, private_copy, reaches_program, retype},
    input::{Source, admit_bodies, drop_unused},
    interface::place_kernel_arguments,
    operations::expand_carries,
};

/// NVPTX's address spaces, and SPIR's for them. Constant memory has generic addresses in PTX but not in OpenCL, so it
/// becomes global. NVPTX has no space 2; `printf`'s strings are put there.
const NVPTX_SPACES: [(u32, u32); 6] = [(0, GENERIC), (1, GLOBAL), (2, CONSTANT), (3, LOCAL), (4, GLOBAL), (5, PRIVATE)];

pub fn assign_address_spaces(module: &Module<'_>, options: &Options) -> Result<()> {
    let source = Source::of(module)?;
    if source.is_nvptx {
        drop_unused(module);
        // Such a module was not written for SPIR-V, so it gets the form that every driver runs.
        expand_carries(module, options)?;
        module.set_triple(if source.pointer_width == 32 { "spir-unknown-unknown" } else { "spir64-unknown-unknown" });
        return through_generic(module, &NVPTX_SPACES, options);
    }
    let has_private_buffers = place_kernel_arguments(module);
    if !has_private_buffers && !module.globals().any(is_misplaced) {
        return Ok(());
    }
    // Most often their addresses go nowhere but to loads and stores, and all other pointers stay private.
    retype(module, &|_| None, |variable| if is_misplaced(variable) { GLOBAL } else { variable.address_space() })?;
    admit_bodies(module, options)?;
    narrow::narrow(module, PRIVATE);
    let makes_private = |cast: &Value<'_>| {
        cast.is(Opcode::AddrSpaceCast)
            && cast.ty().address_space() == Some(PRIVATE)
            && cast.operand(0).ty().address_space() == Some(GLOBAL)
    };
    let mut constants = module.globals().flat_map(|variable| variable.users());
    if module.definitions().flat_map(Function::instructions).any(|instruction| makes_private(&instruction))
        || constants.any(|constant| makes_private(&constant) && reaches_program(constant))
    {
        return through_generic(module, &[(PRIVATE, GENERIC)], options);
    }
    Ok(())
}

fn is_misplaced(variable: Global<'_>) -> bool {
    matches!(variable.address_space(), PRIVATE | GENERIC)
        && !is_compiler_data(variable)
        && !variable.name_bytes().starts_with(b"__spirv_BuiltIn")
}

/// Maps the address spaces, which makes flat pointers generic, and then narrows those that it can.
fn through_generic<'c>(module: &Module<'c>, spaces: &[(u32, u32)], options: &Options) -> Result<()> {
    let map = |space| spaces.iter().find(|row| row.0 == space).map_or(space, |row| row.1);
    if let Some(variable) = module.globals().find(|variable| variable.address_space() > 5) {
        return Err(Error::unsupported(format!("OpenCL has no address space like {}", variable.address_space()))
            .with_help("use global or shared memory")
            .at(*variable));
    }
    module.functions().for_each(|function| copy_by_value_arguments(module, function));
    let replace = |ty: Type<'c>| Some(module.context().pointer(map(ty.address_space()?)));
    retype(module, &replace, |variable| match map(variable.address_space()) {
        _ if variable.name_bytes().starts_with(b"__spirv_BuiltIn") => variable.address_space(),
        GENERIC | PRIVATE => GLOBAL,
        space => space,
    })?;
    admit_bodies(module, options)?;
    narrow::narrow(module, GENERIC);
    Ok(())
}

/// A `byval` parameter is a private pointer, so what is passed for it must be private too.
fn copy_by_value_arguments<'c>(module: &Module<'c>, function: Function<'c>) {
    for index in 0..function.parameters().len() {
        let Some(ty) = function.attribute(Place::Parameter(index), "byval").and_then(|at| at.ty()) else { continue };
        for call in function.calls().into_iter().filter(|call| !call.operand(index).is(Opcode::Alloca)) {
            call.set_operand(index, private_copy(&Builder::before(call), call.operand(index), ty, module));
        }
    }
}
