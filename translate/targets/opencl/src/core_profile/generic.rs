//! A generic pointer becomes a global one that carries a tag. Only a pointer without a tag is ever followed as it is.

use common::Result;
use llvm::{AddressSpace, Builder, IntPredicate, Module, Opcode, Place, Spir, Type, Value};
use passes::{
    Route,
    edit::retype,
    pointers::{Tagging, dispatch_generic_accesses, specialise_functions, window},
};

use super::{constant_space::pool, idle_loads::mask_idle_loads, is_linked};

const TAGGED: &[AddressSpace] = &[Spir::PRIVATE, Spir::LOCAL, Spir::CONSTANT];

pub fn replace_generic_pointers<'c>(module: &Module<'c>, route: &Route) -> Result<()> {
    specialise_functions(module, route)?;
    let base = pool(module).map(|pool| *pool);
    let mut foreign = vec![Spir::GLOBAL];
    foreign.extend(base.map(|_| Spir::CONSTANT));
    if module.functions().any(|function| is_linked(function, is_generic)) {
        foreign.extend([Spir::PRIVATE, Spir::LOCAL]);
    }
    dispatch_generic_accesses(module, route, &Tagging { tagged: TAGGED, foreign: &foreign })?;

    for function in module.definitions() {
        for instruction in function.instructions().collect::<Vec<_>>().into_iter().rev() {
            match instruction.opcode() {
                Some(Opcode::AddrSpaceCast) if !instruction.has_uses() => instruction.erase(),
                Some(Opcode::AddrSpaceCast) => convert(instruction, base, route),
                // A tagged address lies in no object.
                Some(Opcode::GetElementPtr) if is_generic(instruction.ty()) => instruction.drop_poison_flags(),
                _ => {}
            }
        }
        for (index, _) in function.parameters().enumerate().filter(|(_, parameter)| is_generic(parameter.ty())) {
            for owner in function.calls().into_iter().chain([*function]) {
                ["dereferenceable", "dereferenceable_or_null"]
                    .iter()
                    .for_each(|name| owner.remove_attribute(Place::Parameter(index), name));
            }
        }
    }
    let global = module.context().pointer(Spir::GLOBAL);
    retype(module, &|ty: Type<'c>| (ty.address_space() == Some(Spir::GENERIC)).then_some(global), |at| {
        at.address_space()
    })?;
    mask_idle_loads(module, route);
    Ok(())
}

fn is_generic(ty: Type<'_>) -> bool {
    ty.scalar().address_space() == Some(Spir::GENERIC)
}

/// Adds a tag, or takes it off. Constant addresses count from `pool`.
fn convert<'c>(cast: Value<'c>, pool: Option<Value<'c>>, route: &Route) {
    let (pointer, to_generic) = (cast.operand(0), is_generic(cast.ty()));
    let space = if to_generic { pointer.ty() } else { cast.ty() }.scalar().address_space().unwrap_or_default();
    if !TAGGED.contains(&space) || !to_generic && !is_generic(pointer.ty()) {
        return;
    }
    let (builder, width) = (Builder::before(cast), route.source.pointer_width);
    let word = cast.ty().with_scalar(cast.context().int(width));
    let mut distance = word.const_int(window(space));
    if let Some(pool) = pool.filter(|_| space == Spir::CONSTANT) {
        let start = builder.cast(Opcode::PtrToInt, pool, word.scalar());
        distance = builder.sub(distance, word.lanes().map_or(start, |lanes| builder.splat(start, lanes)));
    }
    let address = builder.cast(Opcode::PtrToInt, pointer, word);
    let moved = if to_generic { builder.add(address, distance) } else { builder.sub(address, distance) };
    let mut result = builder.cast(Opcode::IntToPtr, moved, cast.ty());
    // Only memory can still hold a null that is not generic.
    let may_be_null =
        !to_generic || analysis::origins(pointer).any(|origin| origin.is(Opcode::Load) || space == Spir::CONSTANT);
    if may_be_null && !cast.uses().all(|at| at.user.address_index() == Some(at.index)) {
        result = builder.select(builder.icmp(IntPredicate::Eq, pointer, pointer.ty().zero()), cast.ty().zero(), result);
    }
    cast.replace_and_erase(result);
}
