//! libNVVM takes the members of a packed struct to be aligned when it loads or stores the whole. So we access each.

use common::{Options, Result};
use llvm::{Function, Module, Opcode};

use super::{Reader, Target, leaves::Search};
use crate::edit::split_access;

pub(super) fn split_accesses(module: &Module<'_>, target: Target, _: &Options) -> Result<()> {
    if target.reader == Reader::BuiltIn {
        return Ok(());
    }
    let packed = Search::new(|ty| ty.is_struct() && ty.is_packed());
    let accesses =
        module.definitions().flat_map(Function::instructions).filter(|at| at.is(Opcode::Load) || at.is(Opcode::Store));
    let wholes: Vec<_> = accesses.filter(|at| at.accessed_type().is_some_and(|ty| packed.finds_in(ty))).collect();
    wholes.into_iter().try_for_each(|whole| split_access(whole, module.layout(), &mut |ty| Ok(packed.finds_in(ty))))
}
