//! Modules in which one pointer type reaches all memory: NVPTX's, and SPIR's with variables or buffers in address space 0.

mod narrow;
mod specialise;
mod tags;

use common::{Error, Result};
use llvm::{AddressSpace, Builder, Function, Module, Opcode, Place, Spir, Type};
pub use narrow::narrow;
pub use specialise::specialise_functions;
pub use tags::{Tagging, dispatch_generic_accesses, is_space_query, window};

use crate::{
    Route,
    edit::{private_copy, retype},
    input::admit_bodies,
};

/// Maps the address spaces, which makes flat pointers generic, and then narrows those that it can.
pub fn through_generic<'c>(module: &Module<'c>, spaces: &[(AddressSpace, AddressSpace)], route: &Route) -> Result<()> {
    let map = |space| spaces.iter().find(|row| row.0 == space).map_or(space, |row| row.1);
    if let Some(variable) = module.globals().find(|variable| variable.address_space() > Spir::GLOBAL_DEVICE) {
        return Err(Error::unsupported(format!(
            "{} has no address space like {}",
            route.target.name,
            variable.address_space()
        ))
        .with_help("use global or shared memory")
        .at(*variable));
    }
    module.functions().for_each(|function| copy_by_value_arguments(module, function));
    let replace = |ty: Type<'c>| Some(module.context().pointer(map(ty.address_space()?)));
    retype(module, &replace, |variable| match map(variable.address_space()) {
        _ if variable.name_bytes().starts_with(b"__spirv_BuiltIn") => variable.address_space(),
        Spir::GENERIC | Spir::PRIVATE => Spir::GLOBAL,
        space => space,
    })?;
    admit_bodies(module, route)?;
    narrow(module, Spir::GENERIC);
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
