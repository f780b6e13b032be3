//! What LLVM's optimiser can leave that its NVPTX target then gets wrong.

use common::Result;
use llvm::{Builder, Function, Module, Opcode, Ordering, Value};

/// To be run between the two. The optimiser splits variables by the types that it finds loaded from them.
pub fn mend_optimised(module: &Module<'_>) -> Result<()> {
    // The target multiplies by a signed `1 << n` instead of shifting, and that is negative for the last bit.
    for shift in module.definitions().flat_map(Function::instructions).filter(|at| at.is(Opcode::Shl)) {
        let last_bit = shift.ty().scalar().int_width().map(|width| width - 1);
        let is_by_less = shift.operand(1).splat_value().and_then(Value::as_u32).is_some_and(|by| Some(by) < last_bit);
        if shift.has_nsw() && !is_by_less {
            shift.set_no_wrap(false, shift.has_nuw());
        }
    }
    let accesses = module.definitions().flat_map(Function::instructions);
    let accesses: Vec<_> = accesses.filter(|at| at.is(Opcode::Load) || at.is(Opcode::Store)).collect();
    accesses.into_iter().for_each(|access| align_lanes(module, access));
    super::data::flatten(module)
}

/// The target merges overlapping accesses whose lanes have one size, as if they lay a whole number of lanes apart.
/// That is so if each lane is aligned, so a misaligned access is given smaller lanes. PTX needs those anyway.
fn align_lanes<'c>(module: &Module<'c>, access: Value<'c>) {
    let is_load = access.is(Opcode::Load);
    let ty = if is_load { access.ty() } else { access.operand(0).ty() };
    let pointer_width = ty.address_space().map(|space| module.layout().pointer_width(space));
    let Some(lane) = pointer_width.or(ty.scalar().width()) else { return };
    let (alignment, piece) = (access.alignment(), access.alignment().saturating_mul(8));
    let is_plain = !access.is_volatile() && access.ordering() == Ordering::NotAtomic;
    if !is_plain || piece >= lane || !lane.is_multiple_of(piece) {
        return;
    }
    let (builder, context) = (Builder::before(access), module.context());
    let pieces = context.int(piece).vector(lane / piece * ty.lanes().unwrap_or(1));
    let number = pointer_width.map_or(ty, |width| context.int(width));
    if is_load {
        let bits = builder.bitcast(builder.load(pieces, access.operand(0), alignment), number);
        access.replace_and_erase(builder.cast(Opcode::IntToPtr, bits, ty));
    } else {
        let bits = builder.cast(Opcode::PtrToInt, access.operand(0), number);
        builder.store(builder.bitcast(bits, pieces), access.operand(1), alignment);
        access.erase();
    }
}
