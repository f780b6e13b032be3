//! Vulkan accesses scalars and vectors, and in global memory only at a multiple of their scalars' size.

use common::{Error, ErrorKind, Result};
use llvm::{Builder, Layout, Module, Opcode, Spir, Type, Value};
use passes::{
    Route,
    edit::{alignment_at, split_access},
    operations::locate,
};
use rustc_hash::FxHashMap;

use super::{address_of, instructions, is_load_or_store, words};

/// In one load or store.
const MOST_SCALARS: u64 = 1 << 14;

pub fn split_aggregate_accesses(module: &Module<'_>, _: &Route) -> Result<()> {
    let mut counts = FxHashMap::default();
    for access in instructions(module, |at| is_load_or_store(at) && at.accessed_type().is_some_and(Type::is_aggregate))
    {
        if access.accessed_type().is_some_and(|ty| count_scalars(ty, &mut counts) > MOST_SCALARS) {
            let error = Error::new(
                ErrorKind::Limit,
                format!("a load or a store has more than the limit of {MOST_SCALARS} members"),
            );
            return Err(locate(error.with_help("copy it with llvm.memcpy, or access its members in memory"), access));
        }
        split_access(access, module.layout(), &mut |ty| Ok(ty.is_aggregate()))?;
    }
    Ok(())
}

fn count_scalars<'c>(ty: Type<'c>, counts: &mut FxHashMap<Type<'c>, u64>) -> u64 {
    if let Some(known) = counts.get(&ty).copied().or((!ty.is_aggregate()).then_some(1)) {
        return known;
    }
    let count = match ty.element() {
        Some(element) => count_scalars(element, counts).saturating_mul(ty.member_count()),
        None => ty.fields().map(|field| count_scalars(field, counts)).fold(0, u64::saturating_add),
    };
    counts.insert(ty, count);
    count
}

pub fn split_unaligned_accesses(module: &Module<'_>, _: &Route) -> Result<()> {
    let layout = module.layout();
    let is_unaligned = |access: Value<'_>| {
        let space = address_of(access).and_then(|address| address.ty().address_space());
        !matches!(space, Some(Spir::PRIVATE | Spir::LOCAL))
            && access.accessed_type().is_some_and(|ty| u64::from(access.alignment()) < layout.store_size(ty.scalar()))
    };
    instructions(module, |at| is_load_or_store(at) && is_unaligned(at))
        .into_iter()
        .for_each(|access| split(layout, access));
    Ok(())
}

fn split<'c>(layout: Layout<'c>, access: Value<'c>) {
    let (builder, size) = (Builder::before(access), access.alignment());
    let base = address_of(access).expect("it is an access");
    let place = |index: u64| builder.offset(base, access.context().int(64).const_int(index * u64::from(size)));
    if access.is(Opcode::Store) {
        for (piece, index) in words::split(&builder, layout, access.operand(0), size).into_iter().zip(0..) {
            builder.store(piece, place(index), size).set_volatile(access.is_volatile());
        }
        return access.erase();
    }
    let load = |index| {
        let load =
            builder.load(access.context().int(8 * size), place(index), alignment_at(size, index * u64::from(size)));
        load.set_volatile(access.is_volatile());
        load
    };
    let pieces: Vec<_> = (0..layout.store_size(access.ty()) / u64::from(size)).map(load).collect();
    access.replace_and_erase(words::join(&builder, layout, access.ty(), &pieces));
}
