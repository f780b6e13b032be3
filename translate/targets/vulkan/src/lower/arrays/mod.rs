//! Private and shared memory have no addresses in Vulkan. Objects move into arrays of integers, and a pointer becomes a
//! number from which an index is computed.
//!
//! Objects share an array only if a pointer may point to either. So most have one to themselves, and a driver can keep
//! it in registers.

mod access;
mod matrices;
mod offsets;
mod placement;

use analysis::{Region, Regions};
use common::Result;
use llvm::{AddressSpace, Builder, Function, Module, Opcode, Ordering, Spir, Value};
use passes::{
    Pipeline,
    edit::{add_variable, at_start},
    input::admit_bodies,
    operations::{Emitter, Helpers},
    pointers::window,
};
use rustc_hash::FxHashMap;

use self::{
    offsets::Offset,
    placement::{Placement, Spot},
};
use super::{address_of, instructions};
use crate::{
    interface::Part,
    matrices::{ALIGNMENT, Transfer},
    pipeline::Vulkan,
};

/// The address spaces of the arrays. An access to one names the variable itself, or a `getelementptr` of it.
pub const PRIVATE_ARRAY: AddressSpace = AddressSpace::numbered(10);
pub const SHARED_ARRAY: AddressSpace = AddressSpace::numbered(13);

/// Metadata of a shared variable that stands for one of its kernel's arguments, with that argument's slot.
pub(super) const SLOT: &str = "argument_slot";

/// Mesa keeps a private array of up to this many bytes in registers, and makes each varying index a tree of branches with a
/// leaf for each element. An array with more than [`MOST_LEAVES`] is padded, so that it goes to memory.
const LARGEST_IN_REGISTERS: u64 = 256;
const MOST_LEAVES: u64 = 1024;

struct Array<'c> {
    space: AddressSpace,
    /// Whether it has the objects of so many functions that they should overlap where they can.
    is_stack: bool,
    objects: Vec<Value<'c>>,
    accesses: Vec<Value<'c>>,
    transfers: Vec<Transfer<'c>>,
    /// The bytes of the objects whose size is known.
    size: u64,
    /// Those that follow them.
    parts: Vec<Part>,
    /// The address of byte 0. No two objects that live together have the same, even in the low 32 bits.
    base: u64,
}

/// An array as the code sees it.
#[derive(Clone, Copy)]
struct Storage<'c> {
    variable: Value<'c>,
    element: llvm::Type<'c>,
    /// The bytes in an element.
    unit: u32,
    is_shared: bool,
}

pub fn move_objects_to_arrays<'c>(module: &Module<'c>, target: &Vulkan) -> Result<()> {
    let transfers = matrices::transfers_in_arrays(module);
    let (allocas, accesses): (Vec<_>, Vec<_>) =
        instructions(module, |at| at.is(Opcode::Alloca) || address_of(at).is_some_and(is_in_array))
            .into_iter()
            .partition(|at| at.is(Opcode::Alloca));
    if allocas.is_empty() && accesses.is_empty() && transfers.is_empty() && module.globals().next().is_none() {
        return Ok(());
    }
    if module.globals().any(|variable| variable.users().any(|user| !user.is_instruction())) {
        admit_bodies(module, target.route())?;
    }
    let objects = allocas.into_iter().chain(module.globals().map(|variable| *variable));
    let mut arrays = gather(&Regions::of(module, &[Spir::GLOBAL]), objects, accesses, &transfers);
    pool_large_arrays(module, &mut arrays);
    let placement = Placement::of(module, &mut arrays)?;

    let helpers = Helpers::new(module, target.route());
    // A shared array has no stated alignment. If all have such sizes, each is aligned for matrices in any order.
    let step = if transfers.is_empty() { 1 } else { ALIGNMENT.into() };
    arrays.iter_mut().filter(|at| at.space == Spir::LOCAL).for_each(|at| at.size = at.size.next_multiple_of(step));
    for array in arrays.iter().filter(|array| !array.accesses.is_empty() || !array.transfers.is_empty()) {
        let offset =
            |access: &Value<'c>| Offset::of(module.layout(), &placement, address_of(*access).expect("it is an access"));
        let alignments = array.accesses.iter().map(|access| access.alignment().max(offset(access).alignment()));
        let alignments: Vec<_> = alignments.collect();
        let varying = array.accesses.iter().filter(|access| offset(access).varies()).count() as u64;
        let storage = declare(module, target, array, &alignments, varying)?;
        for (&access, alignment) in array.accesses.iter().zip(alignments) {
            let e = Emitter::replacing(&helpers, access);
            access::replace(&e, storage, &offset(&access).locate(&e, array, storage.unit), alignment);
        }
        for &transfer in &array.transfers {
            let e = Emitter::replacing(&helpers, transfer.call);
            let location = Offset::of(module.layout(), &placement, transfer.address()).locate(&e, array, storage.unit);
            matrices::redirect(&e, transfer, storage, &location);
        }
    }
    for array in &arrays {
        let base = array.base + if target.route().source.pointer_width == 64 { window(array.space) } else { 0 };
        array
            .objects
            .iter()
            .for_each(|object| replace_with_address(module, *object, array, base, placement.spot(*object)));
    }
    Ok(())
}

fn is_in_array(address: Value<'_>) -> bool {
    matches!(address.ty().address_space(), Some(Spir::PRIVATE | Spir::LOCAL))
}

/// An array for each region and each of its two memories.
fn gather<'c>(
    regions: &Regions<'c>,
    objects: impl Iterator<Item = Value<'c>>,
    accesses: Vec<Value<'c>>,
    transfers: &[Transfer<'c>],
) -> Vec<Array<'c>> {
    let (mut arrays, mut indices) = (Vec::new(), FxHashMap::<(Option<Region>, _), _>::default());
    let members = objects
        .map(|object| (object, None))
        .chain(accesses.into_iter().filter_map(|at| Some((address_of(at)?, Some(at)))))
        .chain(transfers.iter().map(|at| (at.address(), Some(at.call))));
    for (pointer, access) in members {
        let (region, space) = (regions.of_pointer(pointer), pointer.ty().address_space().unwrap_or_default());
        let index = *indices.entry((region, space)).or_insert_with(|| {
            let (objects, accesses, transfers, parts) = Default::default();
            arrays.push(Array {
                space,
                is_stack: region == Some(regions.wild()),
                objects,
                accesses,
                transfers,
                size: 0,
                parts,
                base: 0,
            });
            arrays.len() - 1
        });
        match (access, access.and_then(Transfer::of)) {
            (_, Some(transfer)) => arrays[index].transfers.push(transfer),
            (Some(access), None) => arrays[index].accesses.push(access),
            (None, None) => arrays[index].objects.push(pointer),
        }
    }
    arrays
}

/// Large private objects never get registers. If there is much of them, one array lets them overlap.
fn pool_large_arrays<'c>(module: &Module<'c>, arrays: &mut Vec<Array<'c>>) {
    const LARGE: u64 = 4 << 10;
    const MUCH: u64 = 48 << 10;
    let size = |array: &Array<'c>| {
        let objects = array.objects.iter().filter(|_| array.space == Spir::PRIVATE);
        objects.map(|object| module.layout().alloc_size(object.allocated_type())).fold(0, u64::saturating_add)
    };
    if arrays.iter().map(size).fold(0, u64::saturating_add) <= MUCH {
        return;
    }
    let pool = arrays.extract_if(.., |array| size(array) >= LARGE).reduce(|mut pool, array| {
        pool.objects.extend(array.objects);
        pool.accesses.extend(array.accesses);
        pool
    });
    arrays.extend(pool.map(|pool| Array { is_stack: true, ..pool }));
}

/// Chooses the element so that as many accesses as possible are of whole elements.
fn declare<'c>(
    module: &Module<'c>,
    target: &Vulkan,
    array: &Array<'c>,
    alignments: &[u32],
    varying: u64,
) -> Result<Storage<'c>> {
    let (context, layout, is_shared) = (module.context(), module.layout(), array.space == Spir::LOCAL);
    let types = || array.accesses.iter().filter_map(|access| access.accessed_type());
    // A matrix can be in an array of any elements.
    let widest = types().map(|ty| layout.store_size(ty.scalar()) as u32).max().unwrap_or(4);
    let finest = types()
        .zip(alignments)
        .map(|(ty, alignment)| access::grain(layout.store_size(ty), *alignment))
        .min()
        .unwrap_or(4);
    let atomics: Vec<_> =
        array.accesses.iter().filter(|at| is_shared && at.ordering() != Ordering::NotAtomic).collect();
    let widest_atomic = atomics.iter().filter_map(|at| at.accessed_type()).map(|ty| layout.store_size(ty) as u32).max();
    let unit = match finest.min(widest) {
        // Another thread may be writing the rest of an element, so only an atomic operation may force a wider one.
        unit if is_shared => unit.max(widest_atomic.unwrap_or(1)),
        unit if unit == widest => unit,
        unit => unit.max(4),
    };
    let only_adds_floats =
        !atomics.is_empty() && finest >= 4 && atomics.iter().all(|at| access::is_float_addition(**at));
    let element = context.float(32).filter(|_| only_adds_floats && unit == 4).unwrap_or(context.int(8 * unit));

    // An unaligned access to the last word reads the one after it too.
    let spare = u64::from(!is_shared && finest < unit || array.size == 0 && array.parts.is_empty());
    let length = array.size.div_ceil(unit.into()) + spare;
    let is_costly = !is_shared && varying.saturating_mul(length) > MOST_LEAVES;
    let ty = element.array(if is_costly { length.max(LARGEST_IN_REGISTERS / u64::from(unit) + 1) } else { length });
    let initializer = if placement::is_zeroed(&array.objects)? { ty.zero() } else { ty.undef() };
    let name =
        array.objects.first().filter(|_| array.objects.len() == 1).map(|object| object.name()).unwrap_or_default();
    let (kind, space) = if is_shared { ("shared", SHARED_ARRAY) } else { ("private", PRIVATE_ARRAY) };
    let variable = add_variable(module, format!("{kind}.{name}").trim_end_matches('.'), initializer, space);
    if !array.parts.is_empty() {
        target.interface.borrow_mut().growth.insert(variable.name_bytes().to_vec(), array.parts.clone());
    }
    Ok(Storage { variable: *variable, element, unit, is_shared })
}

fn replace_with_address<'c>(module: &Module<'c>, object: Value<'c>, array: &Array<'c>, base: u64, spot: Spot) {
    let long = module.context().int(64);
    let address = |builder: &Builder<'c>| {
        let offset = builder.resize(spot.offset(module, builder, array), long, false);
        builder.cast(Opcode::IntToPtr, builder.add(offset, long.const_int(base)), object.ty())
    };
    if let Spot::Fixed { offset } = spot {
        let address = long.const_int(base + offset).const_cast(Opcode::IntToPtr, object.ty());
        return object.replace_and_erase(address.expect("an integer makes a constant pointer"));
    }
    let mut addresses = FxHashMap::<Function<'c>, _>::default();
    for at in object.uses().collect::<Vec<_>>() {
        if let Some(function) = at.user.parent_function() {
            at.user.set_operand(at.index, *addresses.entry(function).or_insert_with(|| address(&at_start(function))));
        }
    }
}
