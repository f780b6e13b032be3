//! The pointees that pointers have in mangled names, where their SPIR-V types do not give them.

use intrinsics::{
    friendly::{Instruction, Operand},
    mangle::Type,
    opaque::Opaque,
};
use spirv::{Op, OpenclStd100Op as Std};

/// Spells an array that is pointed to as a pointer, so that a name does not depend on a string's length.
pub(super) fn decay(ty: &mut Type) {
    if let Type::Pointer(pointer) = ty
        && let Type::Array(_, element) = &pointer.pointee
    {
        pointer.pointee = Type::pointer((**element).clone(), 0);
    }
}

/// What the instruction reads or writes through its operand at `index`, if its other types tell.
/// `element` is what that pointer last stepped over.
pub(super) fn of_untyped(
    instruction: Instruction,
    index: usize,
    element: Option<Type>,
    result: &Type,
    operands: &[Operand],
    size_bits: u32,
) -> Option<Type> {
    let operand = |index: usize| operands.get(index).map(|operand| &operand.ty);
    let handle = |op| Opaque::simple(op).friendly_type();
    Some(match instruction {
        Instruction::Std(op) => match op {
            Std::fract | Std::modf | Std::sincos => result.clone(),
            Std::frexp | Std::lgamma_r | Std::remquo => Type::vector(Type::int(32), result.lanes()),
            Std::vloadn => result.innermost().clone(),
            Std::vstoren => operand(0)?.innermost().clone(),
            Std::vload_half | Std::vload_halfn | Std::vloada_halfn => Type::Half,
            Std::vstore_half | Std::vstore_half_r | Std::vstore_halfn | Std::vstore_halfn_r => Type::Half,
            Std::vstorea_halfn | Std::vstorea_halfn_r => Type::Half,
            _ => return None,
        },
        Instruction::Core(op) => match (op, index) {
            (Op::AtomicFlagClear | Op::AtomicFlagTestAndSet, _) => Type::int(32),
            (Op::AtomicStore, 0) => operand(3)?.clone(),
            (_, 0) if spv::grammar::instruction(op).opname.starts_with("Atomic") => result.clone(),
            (Op::SubgroupBlockReadINTEL, _) => result.innermost().clone(),
            (Op::SubgroupBlockWriteINTEL, _) => operand(1)?.innermost().clone(),
            (Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixStoreKHR, 0) => element?,
            (Op::GroupWaitEvents, _) => handle(Op::TypeEvent),
            (Op::EnqueueMarker, _) | (Op::EnqueueKernel, 4 | 5) => handle(Op::TypeDeviceEvent),
            (Op::EnqueueKernel, 10..) => Type::int(size_bits),
            _ => return None,
        },
        Instruction::Variable(_) => return None,
    })
}
