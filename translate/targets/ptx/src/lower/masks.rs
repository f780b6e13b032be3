//! The generators give a vector of `i1` a bit for each lane in a signature, but pass a byte. So bytes travel instead.

use common::Result;
use llvm::Module;
use passes::{Route, edit::Substitution};

use super::{odd_types::is_mask, signatures::carry};

pub(super) fn pass_as_bytes(module: &Module<'_>, _: &Route) -> Result<()> {
    let bytes = Substitution::new(|ty| if is_mask(ty) { ty.with_scalar(ty.context().int(8)) } else { ty });
    carry(module, &|ty| bytes.apply(ty), false);
    Ok(())
}
