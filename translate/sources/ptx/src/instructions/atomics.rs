//! Atomic updates and fences.

use common::Result;
use llvm::{Ordering, RmwOp};
use ptx_text::{Class, Type};

use super::memory::{ignore_cache_hints, stated_space};
use crate::body::Site;

const ORDERINGS: &[(&str, Ordering)] = &[
    ("relaxed", Ordering::Monotonic),
    ("acquire", Ordering::Acquire),
    ("release", Ordering::Release),
    ("acq_rel", Ordering::AcqRel),
];

/// `membar` says `gl` for `gpu`.
const SCOPES: &[(&str, &str)] =
    &[("cta", "block"), ("cluster", "cluster"), ("gpu", "device"), ("gl", "device"), ("sys", "")];

/// The operation on signed integers, and that on all others.
const UPDATES: &[(&str, [RmwOp; 2])] = {
    use RmwOp::*;
    &[
        ("exch", [Xchg, Xchg]),
        ("add", [Add, Add]),
        ("and", [And, And]),
        ("or", [Or, Or]),
        ("xor", [Xor, Xor]),
        ("min", [Min, UMin]),
        ("max", [Max, UMax]),
        ("inc", [UIncWrap, UIncWrap]),
        ("dec", [UDecWrap, UDecWrap]),
    ]
};

pub fn ordering(site: &Site<'_, '_, '_>) -> Option<Ordering> {
    site.lookup(ORDERINGS)
}

pub fn scope(site: &Site<'_, '_, '_>) -> Option<&'static str> {
    site.lookup(SCOPES)
}

/// `red` is `atom` without a destination. The lanes of a packed type are updated one by one, as PTX allows.
pub fn update(site: &Site<'_, '_, '_>) -> Result<()> {
    ignore_cache_hints(site)?;
    site.has("noftz");
    let (order, scope) = (ordering(site).unwrap_or(Ordering::Monotonic), scope(site).unwrap_or("device"));
    let ty = site.require(Some(site.ty()?).filter(|ty| (16..=64).contains(&ty.bits())))?;
    let address_index = usize::from(site.opcode() == "atom");
    let pointer = site.pointer(address_index, stated_space(site), (ty.bits() / 8).into())?;
    let operand = site.read(address_index + 1, ty)?;
    let old = if ty.class == Class::Bits && site.has("cas") {
        let on_failure =
            if matches!(order, Ordering::Acquire | Ordering::AcqRel) { Ordering::Acquire } else { Ordering::Monotonic };
        let new = site.read(address_index + 2, ty)?;
        site.extract(site.mark(site.cmpxchg(pointer, operand, new, [order, on_failure], scope)), 0)
    } else {
        let operation = match ty.is_float() {
            true => site.require(site.lookup(&[("add", RmwOp::FAdd)]))?,
            false => site.require(site.lookup(UPDATES))?[usize::from(!ty.is_signed())],
        };
        let lanes = site.lanes(operand, ty).into_iter().zip(0..).map(|(lane, index)| {
            let place = site.offset(pointer, site.llvm_type(Type::B64).const_int(index * u64::from(ty.width / 8)));
            site.mark(site.atomic_rmw(operation, place, lane, order, scope))
        });
        site.join(&lanes.collect::<Vec<_>>())
    };
    if address_index == 1 { site.set(old) } else { Ok(()) }
}

pub fn fence(site: &Site<'_, '_, '_>) -> Result<()> {
    // Every access here goes through one proxy.
    if site.has("proxy") {
        return super::ignore(site);
    }
    let order = match site.opcode() == "membar" || site.has("sc") {
        true => Ordering::SeqCst,
        false => ordering(site).unwrap_or(Ordering::AcqRel),
    };
    site.require((order != Ordering::Monotonic).then_some(()))?;
    site.fence(order, site.require(scope(site))?);
    Ok(())
}
