//! When libNVVM loads or stores a whole aggregate, it takes vectors and the members of packed structs to be aligned.
//! So each member gets an access of its own.
//!
//! When its typed dialect copies a local array of structs, it misses an earlier store at a variable index. So such a
//! variable becomes an array of words.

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

pub(super) fn flatten_variables<'c>(module: &Module<'c>, target: &Ptx) -> Result<()> {
    if target.reader != Reader::Typed {
        return Ok(());
    }
    let (layout, context) = (module.layout(), module.context());
    let structs_in_array = Search::new(|ty: Type<'c>| ty.element().is_some_and(Type::is_struct));
    for variable in module.definitions().flat_map(Function::instructions).filter(|at| at.is(Opcode::Alloca)) {
        let ty = variable.allocated_type();
        if structs_in_array.finds_in(ty) || ty.is_struct() && variable.operand(0).as_u64() != Some(1) {
            // The optimiser would restore a type that is more aligned than the word.
            let bytes = layout.alignment(ty);
            let word = if bytes <= 8 { context.int(bytes * 8) } else { context.int(64).vector(bytes / 8) };
            variable.set_operand_type(word.array(layout.alloc_size(ty) / u64::from(bytes)));
        }
    }
    Ok(())
}
