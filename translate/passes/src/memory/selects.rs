//! `OpSelect` takes no struct or array before SPIR-V 1.4, and never an image or another handle.

use llvm::{Builder, Type, TypeKind, Value};

use crate::operations::remove_freezes;

/// The most members that get a select each.
const FEW: u64 = 8;

pub(super) fn needs_splitting(ty: Type<'_>) -> bool {
    ty.is_aggregate() || ty.kind() == TypeKind::TargetExt
}

/// Selects member by member, or else with a branch and a phi. Returns whether that split the block.
pub(super) fn split(select: Value<'_>) -> bool {
    let (ty, [condition, yes, no]) = (select.ty(), [0, 1, 2].map(|index| select.operand(index)));
    let members = 0..ty.member_count();
    let is_simple = |member: Type<'_>| !needs_splitting(member);
    if ty.is_aggregate() && ty.member_count() <= FEW && members.clone().filter_map(|at| ty.member(at)).all(is_simple) {
        let builder = Builder::before(select);
        let choose = |at| builder.select(condition, builder.extract(yes, at as u32), builder.extract(no, at as u32));
        select.replace_and_erase(builder.composite(ty, &members.map(choose).collect::<Vec<_>>()));
        return false;
    }
    let (head, tail) = (select.block(), select.split_block_before());
    let detour = head.function().append_block();
    detour.move_after(head);
    let builder = Builder::before(select);
    let phi = builder.phi(ty);
    phi.add_incoming(yes, detour);
    phi.add_incoming(no, head);
    builder.position_at_end(detour);
    builder.branch(tail);
    head.terminator().into_iter().for_each(Value::erase);
    builder.position_at_end(head);
    // A poison condition spoils only a select's result, but a branch on it is undefined.
    let condition = builder.freeze(condition);
    builder.branch_if(condition, detour, tail);
    select.replace_and_erase(phi);
    remove_freezes(&[condition]);
    true
}
