//! The types that our own LLVM gets wrong. Others are better left to it than to the pass on types.

use llvm::{Function, Module, Opcode, Type, Value};
use passes::{edit::Search, operations::width};

/// Whether the module needs the pass on types.
pub(super) fn has_any<'c>(module: &Module<'c>) -> bool {
    let (irregular, masks) = (Search::new(is_irregular), Search::new(is_mask));
    // It would give a kernel's parameter a type that PTX lacks, or another size than the host's.
    let is_no_parameter = |ty: Type<'c>| !matches!(ty.int_width(), None | Some(8 | 16 | 32 | 64)) || masks.finds_in(ty);
    let is_at_risk = |instruction: Value<'c>| {
        use Opcode::{FPToSI, FPToUI, SIToFP, UIToFP};
        let mut types = instruction.operands().chain([instruction]).map(Value::ty);
        // It would call a library for these.
        let converts = matches!(instruction.opcode(), Some(FPToSI | FPToUI | SIToFP | UIToFP));
        types.any(|ty| irregular.finds_in(ty) || converts && width(ty) > 64)
            || instruction.accessed_type().is_some_and(|ty| masks.finds_in(ty))
    };
    let kernels = module.definitions().filter(|at| at.is_kernel());
    kernels.flat_map(Function::parameters).any(|at| is_no_parameter(at.ty()))
        || module.functions().flat_map(Function::parameters).any(|at| irregular.finds_in(at.ty()))
        || module.definitions().flat_map(Function::instructions).any(is_at_risk)
}

/// It packs odd lanes in some places and not in others, and crashes on a store of `i129`.
fn is_irregular(ty: Type<'_>) -> bool {
    match ty.scalar().int_width() {
        Some(width) if ty.is_vector() => !matches!(width, 1 | 8 | 16 | 32 | 64),
        Some(width) => width > 128 && !width.is_multiple_of(64),
        None => false,
    }
}

pub(super) fn is_mask(ty: Type<'_>) -> bool {
    ty.is_vector() && ty.scalar().is_bool()
}
