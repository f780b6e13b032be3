//! What a load, a store or an atomic operation does to the value in memory, for passes that do it in steps.

use llvm::{IntPredicate, Opcode, Value};

use super::{Emitter, atomic_result, pair};

/// The operands of an access, but for its address.
pub fn accessed_values(access: Value<'_>) -> Vec<Value<'_>> {
    let operands = access.operands().enumerate();
    operands.filter(|(index, _)| access.address_index() != Some(*index)).map(|(_, value)| value).collect()
}

/// What the site leaves in memory that held `old`. `values` stand for its [`accessed_values`].
pub fn updated<'c>(e: &Emitter<'_, 'c>, old: Value<'c>, values: &[Value<'c>]) -> Value<'c> {
    match e.opcode() {
        Opcode::Load => old,
        Opcode::CmpXchg => e.select(e.icmp(IntPredicate::Eq, old, values[0]), values[1], old),
        Opcode::AtomicRmw => atomic_result(e, e.site().rmw_op(), old, values[0]),
        _ => values[0],
    }
}

/// What the site gives, if memory held `old`.
pub fn outcome<'c>(e: &Emitter<'_, 'c>, old: Value<'c>) -> Option<Value<'c>> {
    match e.opcode() {
        Opcode::Store => None,
        Opcode::CmpXchg => Some(pair(e, [old, e.icmp(IntPredicate::Eq, old, e.site().operand(1))])),
        _ => Some(old),
    }
}

/// Tells apart the helpers that [`updated`] gives different bodies.
pub fn update_name(access: Value<'_>) -> String {
    match access.opcode() {
        Some(Opcode::AtomicRmw) => format!("{:?}", access.rmw_op()),
        Some(Opcode::CmpXchg) => "CmpXchg".into(),
        Some(Opcode::Load) => "Load".into(),
        _ => "Store".into(),
    }
}
