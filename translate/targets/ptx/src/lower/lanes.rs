//! The later libNVVM passes narrow lanes at the wrong size or offset, and garbles constant halves in an aggregate. So
//! these travel as arrays of integers. Every size, offset and alignment stays, so other modules see no change.
//! LLVM 21 needs the same.

use common::Result;
use llvm::{Module, Type};
use passes::{edit::Substitution, operations::width};

use super::{Ptx, Reader, signatures::carry};

pub(super) fn pass_as_arrays(module: &Module<'_>, target: &Ptx) -> Result<()> {
    if target.reader == Reader::Opaque || target.reader == Reader::BuiltIn && !llvm::NVPTX_PASSES_NARROW_LANES {
        let plain = Substitution::new(plain_leaf);
        carry(module, &|ty| if ty.is_float() { ty } else { plain.apply(ty) }, true);
    }
    Ok(())
}

fn plain_leaf(ty: Type<'_>) -> Type<'_> {
    let (context, bits) = (ty.context(), width(ty));
    match ty.lanes() {
        _ if !matches!(bits, 8 | 16) => ty,
        None => context.int(bits),
        // An array of no length gives the struct the vector's alignment.
        Some(lanes) => context.structure(&[context.int(bits).array(lanes.into()), ty.array(0)], false),
    }
}
