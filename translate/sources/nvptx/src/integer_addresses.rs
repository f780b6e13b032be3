//! PTX computes addresses as integers, and those of shared memory in 32 bits.
//!
//! A sum that has one pointer among its terms becomes an offset from that pointer, which later passes can follow. Any
//! other address of shared memory gets its upper bits back from a variable that lies there.

use std::collections::hash_map::Entry;

use analysis::closure;
use common::{Error, Result};
use llvm::{AddressSpace, Builder, Function, IntPredicate, Module, Nvptx, Opcode, Value};
use passes::{
    Route,
    edit::{add_variable, after, sweep},
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::locate;

const SHORT: u32 = 32;

pub fn recover_pointers(module: &Module<'_>, route: &Route) -> Result<()> {
    if !route.source.is_nvptx {
        return Ok(());
    }
    let mut anchor = None;
    for function in module.definitions() {
        let is_address = |at: &Value<'_>| {
            at.is(Opcode::IntToPtr)
                && at
                    .ty()
                    .address_space()
                    .is_some_and(|space| is_small(space) || at.metadata(from_ptx::ADDRESS).is_some())
        };
        let casts: Vec<_> = function.instructions().filter(is_address).collect();
        if casts.is_empty() {
            continue;
        }
        let sums = Sums::of(function);
        let reaches =
            |cast: &Value<'_>| sums.space(cast.operand(0)).is_some_and(|space| overlap(space, space_of(*cast)));
        let (based, others): (Vec<_>, Vec<_>) = casts.into_iter().partition(reaches);
        let pointers = sums.as_pointers(function, based.iter().map(|cast| cast.operand(0)).collect());
        // A later cast may be the base of an earlier one, so all stay until their uses have moved.
        let recovered: Vec<_> = based
            .iter()
            .map(|cast| Builder::before(*cast).cast(Opcode::AddrSpaceCast, pointers[&cast.operand(0)], cast.ty()))
            .collect();
        let mut moved = FxHashMap::default();
        for (cast, pointer) in based.into_iter().zip(recovered) {
            let pointer = moved.get(&pointer).copied().unwrap_or(pointer);
            cast.replace_uses_with(pointer);
            moved.insert(cast, pointer);
        }
        for cast in others.into_iter().filter(|_| route.source.pointer_width > SHORT) {
            if space_of(cast) == Nvptx::SHARED {
                let add = || add_variable(module, "shared.anchor", module.context().int(32).undef(), Nvptx::SHARED);
                widen_beside(cast, **anchor.get_or_insert_with(add));
            } else if is_small(space_of(cast)) && is_short(cast.operand(0)) {
                let error =
                    Error::unsupported("a 32-bit address of constant or local memory cannot be traced to its variable");
                return Err(locate(error.with_help("keep the address in a generic pointer, or in 64 bits"), cast));
            }
        }
        sweep(function);
    }
    Ok(())
}

fn space_of(pointer: Value<'_>) -> AddressSpace {
    pointer.ty().address_space().unwrap_or_default()
}

/// Whether 32 bits hold an address in this space.
fn is_small(space: AddressSpace) -> bool {
    crate::ShortPointers::ALLOWED.contains(&space)
}

fn is_short(address: Value<'_>) -> bool {
    let narrowest = if address.is(Opcode::ZExt) { address.operand(0) } else { address };
    narrowest.ty().int_width() <= Some(SHORT)
}

/// A global address is a generic one too.
fn overlap(first: AddressSpace, second: AddressSpace) -> bool {
    first == second || !is_small(first) && !is_small(second)
}

/// All of a block's shared memory is within 2 GiB of the anchor. A null that the programmer casts stays null.
fn widen_beside<'c>(cast: Value<'c>, anchor: Value<'c>) {
    let (builder, context) = (Builder::before(cast), cast.context());
    let (long, short) = (context.int(64), context.int(SHORT));
    let start = builder.cast(Opcode::PtrToInt, anchor, long);
    let distance = builder.sub(builder.resize(cast.operand(0), short, false), builder.resize(start, short, false));
    let mut address = builder.add(start, builder.resize(distance, long, true));
    if cast.metadata(from_ptx::ADDRESS).is_none() {
        let is_null = builder.icmp(IntPredicate::Eq, cast.operand(0), cast.operand(0).ty().zero());
        address = builder.select(is_null, long.zero(), address);
    }
    cast.set_operand(0, address);
}

/// The integers of a function that are one pointer plus numbers that come from no pointer.
struct Sums<'c> {
    /// Those that come from any pointer, in any way.
    derived: FxHashSet<Value<'c>>,
    spaces: FxHashMap<Value<'c>, AddressSpace>,
}

impl<'c> Sums<'c> {
    fn of(function: Function<'c>) -> Self {
        let bases: Vec<_> = function.instructions().filter(|at| at.is(Opcode::PtrToInt) && at.ty().is_int()).collect();
        let computes = |user: &Value<'c>| user.ty().is_int() && !user.ty().is_bool() && !user.is(Opcode::Call);
        let mut sums = Self {
            derived: closure(bases.clone(), |value| value.users().filter(computes)),
            spaces: FxHashMap::default(),
        };
        // Each is first taken to be such a sum, so that one in a loop can be.
        let mut pending: Vec<_> = bases.into_iter().map(|base| (base, space_of(base.operand(0)))).collect();
        while let Some((value, space)) = pending.pop() {
            if let Entry::Vacant(entry) = sums.spaces.entry(value) {
                entry.insert(space);
                pending.extend(value.users().filter(computes).map(|user| (user, space)));
            }
        }
        let mut doubted: Vec<_> = function.instructions().filter(|at| sums.derived.contains(at)).collect();
        while let Some(value) = doubted.pop() {
            if sums.space(value).is_some_and(|space| !sums.holds(value, space)) {
                sums.spaces.remove(&value);
                doubted.extend(value.users());
            }
        }
        sums
    }

    fn space(&self, value: Value<'c>) -> Option<AddressSpace> {
        self.spaces.get(&value).copied()
    }

    /// The operands that hold the pointer, if the opcode is one that keeps it.
    fn bases(&self, value: Value<'c>) -> Option<Vec<Value<'c>>> {
        let is_number = |index| !self.derived.contains(&value.operand(index));
        Some(match value.opcode()? {
            Opcode::PtrToInt => Vec::new(),
            Opcode::Trunc | Opcode::ZExt => vec![value.operand(0)],
            Opcode::Add | Opcode::Sub if is_number(1) => vec![value.operand(0)],
            Opcode::Add if is_number(0) => vec![value.operand(1)],
            Opcode::Select => vec![value.operand(1), value.operand(2)],
            Opcode::Phi => value.operands().filter(|input| !is_unset(*input)).collect(),
            _ => return None,
        })
    }

    fn holds(&self, value: Value<'c>, space: AddressSpace) -> bool {
        let has_room = value.ty().int_width() == Some(64) || value.ty().int_width() == Some(SHORT) && is_small(space);
        has_room && self.bases(value).is_some_and(|bases| bases.into_iter().all(|base| self.space(base) == Some(space)))
    }

    /// A pointer for each of these sums. The function's blocks must follow their dominators.
    fn as_pointers(&self, function: Function<'c>, wanted: Vec<Value<'c>>) -> FxHashMap<Value<'c>, Value<'c>> {
        let wanted = closure(wanted, |sum| self.bases(sum).into_iter().flatten());
        let sums: Vec<_> = function.instructions().filter(|at| wanted.contains(at)).collect();
        let mut pointers: FxHashMap<Value<'c>, Value<'c>> = FxHashMap::default();
        for &sum in &sums {
            let operand = |index| pointers[&sum.operand(index)];
            let pointer = match sum.opcode() {
                Some(Opcode::PtrToInt) => sum.operand(0),
                Some(Opcode::Phi) => Builder::before(sum).phi(sum.context().pointer(self.spaces[&sum])),
                Some(Opcode::Select) => after(sum).select(sum.operand(0), operand(1), operand(2)),
                Some(Opcode::Sub) => after(sum).offset(operand(0), Builder::before(sum).neg(sum.operand(1))),
                Some(Opcode::Add) => {
                    let side = usize::from(!self.derived.contains(&sum.operand(0)));
                    after(sum).offset(operand(side), sum.operand(1 - side))
                }
                _ => operand(0),
            };
            pointers.insert(sum, pointer);
        }
        for phi in sums.into_iter().filter(|sum| sum.is(Opcode::Phi)) {
            let twin = pointers[&phi];
            for (input, from) in phi.incoming() {
                twin.add_incoming(if is_unset(input) { twin.ty().undef() } else { pointers[&input] }, from);
            }
        }
        pointers
    }
}

/// A register that has not been written yet.
fn is_unset(value: Value<'_>) -> bool {
    value.is_undefined() || value.is(Opcode::Freeze) && value.operand(0).is_undefined()
}
