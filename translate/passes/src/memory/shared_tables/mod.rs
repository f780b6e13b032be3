//! Tables: the variables whose initialisers hold addresses in shared memory.
//!
//! Such an address is known only once a work-group runs, so each function that uses a table starts by filling a copy.
//! The copy is private if tables are only read in place. If the address of one goes further, the copies must outlive
//! the function, and lie in shared memory. Each work-item stores the same bytes there before it reads any.

mod uses;

use common::Result;
use llvm::{AddressSpace, Builder, Function, Global, Linkage, Module, Nvptx, Opcode, Spir, Value, ValueKind};
use rustc_hash::{FxHashMap, FxHashSet};

use self::uses::Uses;
use super::initializers::variables_in;
use crate::{
    Route,
    edit::{
        add_helper, add_variable, alignment_at, allow_any_access, at_start, copy_object, has_parts, is_compiler_data,
    },
    input::{admit_bodies, drop_unused},
};

/// Each table, with a function that writes its contents to an address.
type Fillers<'c> = FxHashMap<Global<'c>, Function<'c>>;

pub fn fill_shared_address_tables(module: &Module<'_>, route: &Route) -> Result<()> {
    if tables(module).is_empty() {
        return Ok(());
    }
    drop_unused(module);
    let tables = tables(module);
    let writable: Vec<_> = tables.iter().copied().filter(|table| !table.is_read_only()).collect();
    Uses::of(&writable).refuse_escapes()?;

    let space = if Uses::of(&tables).has_escapes() { Spir::LOCAL } else { Spir::PRIVATE };
    let groups = groups(&tables);
    let fillers: Fillers<'_> = tables.iter().map(|table| (*table, filler(module, *table, space))).collect();
    for table in &tables {
        table.set_initializer(table.value_type().zero());
        table.set_linkage(Linkage::Internal);
    }
    // Only instructions use the tables from here on.
    admit_bodies(module, route)?;
    let uses = Uses::of(&tables);
    let generic = if route.source.is_nvptx { Nvptx::GENERIC } else { Spir::GENERIC };
    match space {
        Spir::LOCAL => groups.iter().for_each(|group| use_shared_copies(module, group, &fillers, generic)),
        _ => tables.iter().for_each(|table| use_private_copies(*table, fillers[table], generic)),
    }
    uses.move_to(module.context().pointer(space), generic)?;
    drop_unused(module);
    Ok(())
}

/// The variables that name one in shared memory, or another table.
fn tables<'c>(module: &Module<'c>) -> Vec<Global<'c>> {
    let mut pending: Vec<_> = module.globals().filter(|at| at.address_space() == Spir::LOCAL).map(|at| *at).collect();
    let (mut seen, mut tables) = (FxHashSet::default(), Vec::new());
    while let Some(constant) = pending.pop() {
        for user in constant.users() {
            let holder = user.as_global().filter(|at| at.address_space() != Spir::LOCAL && !is_compiler_data(*at));
            if (holder.is_some() || has_parts(user.kind())) && seen.insert(user) {
                tables.extend(holder);
                pending.push(user);
            }
        }
    }
    tables
}

/// The sets of tables that name one another, in either direction.
fn groups<'c>(tables: &[Global<'c>]) -> Vec<Vec<Global<'c>>> {
    let all: FxHashSet<_> = tables.iter().copied().collect();
    let mut edges = Vec::new();
    for &table in tables {
        edges.push((table, table));
        let named = table.initializer().into_iter().flat_map(variables_in).filter(|named| all.contains(named));
        edges.extend(named.flat_map(|named| [(table, named), (named, table)]));
    }
    analysis::cycles(edges)
}

fn filler<'c>(module: &Module<'c>, table: Global<'c>, space: AddressSpace) -> Function<'c> {
    let (context, layout) = (module.context(), module.layout());
    table.set_alignment(table.alignment().max(layout.alignment(table.value_type())));
    let name = [table.name_bytes(), b".fill"].concat();
    let function = add_helper(module, name, context.void().function(&[context.pointer(space)], false));
    let builder = Builder::at_end(function.append_block());
    let copy = function.parameters().next().expect("it was declared with a parameter");
    let mut pending = Vec::from_iter(table.initializer().map(|contents| (contents, 0)));
    while let Some((part, offset)) = pending.pop() {
        let ty = part.ty();
        if matches!(part.kind(), ValueKind::Array | ValueKind::Struct) {
            let members = part.operands().enumerate().rev();
            pending.extend(members.map(|(index, member)| (member, offset + layout.offset(ty, index as u64))));
            continue;
        }
        let address = builder.offset(copy, context.int(layout.pointer_width(AddressSpace::DEFAULT)).const_int(offset));
        if !ty.is_aggregate() {
            builder.store(part, address, alignment_at(table.alignment(), offset));
        } else if layout.alloc_size(ty) > 0 {
            let numbers = add_variable(module, "numbers", part, table.address_space());
            numbers.set_read_only(true);
            copy_object(&builder, address, *numbers, ty, module);
        }
    }
    builder.ret(None);
    function
}

fn use_private_copies<'c>(table: Global<'c>, filler: Function<'c>, generic: AddressSpace) {
    redirect(table, generic, |builder| {
        let copy = builder.alloca(table.value_type(), None);
        copy.set_alignment(table.alignment());
        builder.call(filler, &[copy]);
        copy
    });
}

fn use_shared_copies<'c>(module: &Module<'c>, group: &[Global<'c>], fillers: &Fillers<'c>, generic: AddressSpace) {
    let fill_all = add_helper(module, "tables.fill", module.context().void().function(&[], false));
    let fill_each = Builder::at_end(fill_all.append_block());
    let mut has_copies: FxHashSet<_> = group.iter().map(|table| fillers[table]).collect();
    let mut readers = Vec::new();
    for &table in group {
        let copy = add_variable(module, "", table.value_type().undef(), Spir::LOCAL);
        copy.take_name(*table);
        copy.set_alignment(table.alignment());
        fill_each.call(fillers[&table], &[*copy]);
        redirect(table, generic, |builder| {
            if has_copies.insert(builder.block().function()) {
                builder.call(fill_all, &[]);
                readers.push(builder.block().function());
            }
            *copy
        });
    }
    fill_each.ret(None);
    analysis::with_callers(readers, |_| true).into_iter().for_each(allow_any_access);
}

/// Makes each function that uses a table use the copy that `prepare` gives at its start.
fn redirect<'c>(table: Global<'c>, generic: AddressSpace, mut prepare: impl FnMut(&Builder<'c>) -> Value<'c>) {
    let mut copies = FxHashMap::default();
    for at in table.uses().collect::<Vec<_>>() {
        let Some(function) = at.user.parent_function() else { continue };
        let copy = *copies.entry(function).or_insert_with(|| {
            let builder = at_start(function);
            let copy = prepare(&builder);
            if table.address_space() == generic { builder.cast(Opcode::AddrSpaceCast, copy, table.ty()) } else { copy }
        });
        at.user.set_operand(at.index, copy);
    }
}
