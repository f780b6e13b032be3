//! libNVVM gives two variables one slot if their uses do not overlap, and keeps their lifetime markers. A marker of one
//! can then fall among the uses of the other, and wipe its value. So no marker may cover any bytes.

use common::Result;
use llvm::{Builder, Function, Module, Opcode};
use passes::edit::called_intrinsic;

use super::{Ptx, Reader};

pub(super) fn neutralise(module: &Module<'_>, target: &Ptx) -> Result<()> {
    if target.reader == Reader::BuiltIn {
        return Ok(());
    }
    let instructions = module.definitions().flat_map(Function::instructions);
    let markers =
        instructions.filter(|at| called_intrinsic(*at).is_some_and(|name| name.starts_with("llvm.lifetime.")));
    markers.collect::<Vec<_>>().into_iter().for_each(|marker| marker.erase());

    // Its inliner adds markers to each variable that has none. The printer gives these a size of 0.
    for function in module.definitions().filter(|function| function.has_uses()).collect::<Vec<_>>() {
        let Some(exit) = function.instructions().find(|at| at.is(Opcode::Ret)) else { continue };
        let entry = function.blocks().take(1).flat_map(|block| block.instructions());
        for variable in entry.filter(|at| at.is(Opcode::Alloca)).collect::<Vec<_>>() {
            Builder::before(exit).lifetime("llvm.lifetime.end", variable);
        }
    }
    Ok(())
}
