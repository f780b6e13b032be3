//! When libNVVM loads or stores a whole aggregate, it takes vectors and the members of packed structs to be aligned.
//! So each member gets an access of its own.

use common::Result;
use llvm::{Function, Module, Opcode, Type};
use passes::edit::{Search, split_access};

use super::{Ptx, Reader};

pub(super) fn split_accesses<'c>(module: &Module<'c>, target: &Ptx) -> Result<()> {
    if target.reader == Reader::BuiltIn {
        return Ok(());
    }
    let misjudged = Search::new(|ty| ty.is_vector() || ty.is_struct() && ty.is_packed());
    let is_split = |ty: Type<'c>| ty.is_aggregate() && misjudged.finds_in(ty);
    let accesses =
        module.definitions().flat_map(Function::instructions).filter(|at| at.is(Opcode::Load) || at.is(Opcode::Store));
    let wholes: Vec<_> = accesses.filter(|at| at.accessed_type().is_some_and(is_split)).collect();
    wholes.into_iter().try_for_each(|whole| split_access(whole, module.layout(), &mut |ty| Ok(is_split(ty))))
}
