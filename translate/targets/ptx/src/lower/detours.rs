//! Single instructions that a generator gets wrong, and another way to the same result for each.

use common::Result;
use llvm::{Function, IntPredicate, Module, Opcode, Value};
use passes::{
    edit::called_intrinsic,
    operations::{Emitter, Helpers, Sign, add_checked, pair, sub_checked},
};

use super::{Ptx, Reader, odd_types::is_mask};

/// Gives the replacement, if the emitter's site needs one.
type Detour = for<'c> fn(&Emitter<'_, 'c>) -> Option<Value<'c>>;

/// Each with the readers that need it.
const DETOURS: &[(&[Reader], Detour)] = &[
    (&[Reader::BuiltIn], float_to_bool),
    (&[Reader::Typed], vector_carry),
    (&[Reader::Typed, Reader::Opaque, Reader::BuiltIn], index_mask),
];

pub(super) fn take(module: &Module<'_>, target: &Ptx) -> Result<()> {
    let helpers = Helpers::new(module, &target.route);
    // Replacing a pair erases the instructions that extract its members.
    let sites = module.definitions().flat_map(Function::instructions).filter(|at| !at.is(Opcode::ExtractValue));
    for site in sites.collect::<Vec<_>>() {
        let e = Emitter::replacing(&helpers, site);
        let mut detours = DETOURS.iter().filter(|row| row.0.contains(&target.reader));
        if let Some(result) = detours.find_map(|row| row.1(&e)) {
            e.finish(Some(result));
        }
    }
    Ok(())
}

/// It would test the bits for zero, and so give the opposite.
fn float_to_bool<'c>(e: &Emitter<'_, 'c>) -> Option<Value<'c>> {
    let ty = e.site().ty();
    (matches!(e.opcode(), Opcode::FPToUI | Opcode::FPToSI) && ty.scalar().is_bool())
        .then(|| e.resize(e.cast(Opcode::FPToSI, e.site().operand(0), e.ints(ty, 32)), ty, false))
}

/// LLVM 7 has these for scalars only.
fn vector_carry<'c>(e: &Emitter<'_, 'c>) -> Option<Value<'c>> {
    let checked = match called_intrinsic(e.site())? {
        "llvm.uadd.with.overflow" => add_checked,
        "llvm.usub.with.overflow" => sub_checked,
        _ => return None,
    };
    let [a, b] = [0, 1].map(|index| e.site().operand(index));
    a.ty().is_vector().then(|| pair(e, checked(e, Sign::Unsigned, a, b)))
}

/// At a variable index it would go through memory, and take a whole byte for a lane of which one bit is defined.
fn index_mask<'c>(e: &Emitter<'_, 'c>) -> Option<Value<'c>> {
    let site = e.site();
    let index = site.operands().next_back().filter(|index| !index.is_constant())?;
    if !matches!(e.opcode(), Opcode::InsertElement | Opcode::ExtractElement) || !is_mask(site.operand(0).ty()) {
        return None;
    }
    let index = e.resize(index, e.context().int(32), false);
    let lanes = e.lanes_of(site.operand(0)).into_iter().zip((0..).map(|lane| e.is(index, IntPredicate::Eq, lane)));
    if site.is(Opcode::ExtractElement) {
        return Some(lanes.fold(site.ty().zero(), |found, (lane, is_chosen)| e.select(is_chosen, lane, found)));
    }
    let lanes: Vec<_> = lanes.map(|(old, is_chosen)| e.select(is_chosen, site.operand(1), old)).collect();
    Some(e.composite(site.ty(), &lanes))
}
