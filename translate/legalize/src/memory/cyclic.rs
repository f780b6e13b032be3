//! A SPIR-V constant can name only earlier variables. Addresses that close a cycle are stored when a kernel starts.

use analysis::space;
use common::{Error, Options, Result};
use llvm::{Builder, Global, Linkage, Module, Opcode, Ordering, Value, ValueKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::edit::{at_start, has_parts, is_compiler_data};

/// An address, or a number computed from one, that is left out of an initialiser.
struct Patch<'c> {
    variable: Global<'c>,
    offset: u64,
    value: Value<'c>,
}

pub fn break_initializer_cycles(module: &Module<'_>, options: &Options) -> Result<()> {
    let find = || {
        let holders = module.globals().filter(|variable| variable.has_uses() && !is_compiler_data(*variable));
        analysis::cycles(holders.flat_map(|holder| {
            holder.initializer().into_iter().flat_map(variables_in).map(move |named| (holder, named))
        }))
    };
    if find().is_empty() {
        return Ok(());
    }
    crate::input::drop_unused(module);
    let mut patches = Vec::new();
    for group in find() {
        let mut later: FxHashSet<_> = group.iter().copied().collect();
        for variable in group {
            if let Some(initializer) = variable.initializer() {
                variable.set_initializer(cut(module, variable, initializer, 0, &later, &mut patches));
            }
            later.remove(&variable);
        }
    }
    if !patches.is_empty() {
        apply(module, &patches)?;
    }
    crate::input::admit_bodies(module, options)
}

fn variables_in(root: Value<'_>) -> Vec<Global<'_>> {
    let (mut found, mut pending, mut seen) = (Vec::new(), vec![root], FxHashSet::default());
    while let Some(constant) = pending.pop() {
        found.extend(constant.as_global());
        if has_parts(constant.kind()) {
            pending.extend(constant.operands().filter(|part| part.operand_count() > 0 && seen.insert(*part)));
        }
    }
    found
}

/// `constant` with all bits set in place of what names a `later` variable. The layout pass has bounded the depth.
fn cut<'c>(
    module: &Module<'c>,
    variable: Global<'c>,
    constant: Value<'c>,
    offset: u64,
    later: &FxHashSet<Global<'c>>,
    patches: &mut Vec<Patch<'c>>,
) -> Value<'c> {
    let (ty, layout) = (constant.ty(), module.layout());
    if matches!(constant.kind(), ValueKind::Array | ValueKind::Struct | ValueKind::Vector) {
        let parts = constant.operands().zip(0..);
        let parts = parts.map(|(part, at)| cut(module, variable, part, offset + layout.offset(ty, at), later, patches));
        return ty.const_composite(&parts.collect::<Vec<_>>());
    }
    if !variables_in(constant).iter().any(|named| later.contains(named)) {
        return constant;
    }
    patches.push(Patch { variable, offset, value: constant });
    let ones = ty.with_scalar(ty.context().int(layout.bit_size(ty.scalar()) as u32)).all_ones();
    let cast = if ty.scalar().is_pointer() { Opcode::IntToPtr } else { Opcode::BitCast };
    ones.const_cast(cast, ty).unwrap_or(ones)
}

/// Every work-item of every launch patches, so a variable that the program writes is patched only if still unset.
fn apply<'c>(module: &Module<'c>, patches: &[Patch<'c>]) -> Result<()> {
    let (context, layout) = (module.context(), module.layout());
    let entries: Vec<_> = module.definitions().filter(|at| at.is_kernel() || !at.linkage().is_local()).collect();
    let patcher = module.declare("patch.initializers", context.void().function(&[], false));
    patcher.set_linkage(Linkage::Internal);
    let builder = Builder::at_end(patcher.append_block());
    let mut was_read_only = FxHashMap::default();
    for &Patch { variable, offset, value } in patches {
        let read_only = *was_read_only.entry(variable).or_insert(variable.is_read_only());
        let size = layout.store_size(value.ty());
        let alignment = match variable.alignment() {
            0 => layout.alignment(variable.value_type()),
            stated => stated,
        };
        let alignment = 1u32 << (offset | u64::from(alignment)).trailing_zeros();
        let is_atomic = matches!(size, 4 | 8) && u64::from(alignment) >= size && !value.ty().is_vector();
        if variable.address_space() != space::GLOBAL || !read_only && !is_atomic {
            return Err(Error::unsupported("initialisers that name one another in a cycle cannot be expressed here")
                .with_help("put the variables in the global address space, with their pointers aligned")
                .at(*variable));
        }
        variable.set_read_only(false);
        let address = builder.offset(*variable, context.int(layout.pointer_width(0)).const_int(offset));
        if read_only {
            builder.store(value, address, alignment);
        } else {
            let word = context.int(size as u32 * 8);
            let cast = if value.ty().is_pointer() { Opcode::PtrToInt } else { Opcode::BitCast };
            builder.cmpxchg(address, word.all_ones(), builder.cast(cast, value, word), [Ordering::Monotonic; 2], "");
        }
    }
    builder.ret(None);
    for entry in entries {
        at_start(entry).call(patcher, &[]);
    }
    Ok(())
}
