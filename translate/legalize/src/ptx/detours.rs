//! Single instructions that a generator gets wrong, and another way to the same result for each.

use common::{Options, Result};
use llvm::{Function, Module, Opcode, Value};

use super::{Reader, Target};
use crate::{
    edit::called_intrinsic,
    operations::{Emitter, Helpers, Sign, add_checked, pair, sub_checked},
};

/// Gives the replacement, if the emitter's site needs one.
type Detour = for<'c> fn(&Emitter<'_, 'c>) -> Option<Value<'c>>;

/// Each with the readers that need it.
const DETOURS: &[(&[Reader], Detour)] = &[(&[Reader::BuiltIn], float_to_bool), (&[Reader::Typed], vector_carry)];

pub(super) fn take(module: &Module<'_>, target: Target, options: &Options) -> Result<()> {
    let helpers = Helpers::new(module, options);
    for site in module.definitions().flat_map(Function::instructions).collect::<Vec<_>>() {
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
