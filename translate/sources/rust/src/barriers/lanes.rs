//! How values differ between the threads of a block, and between the lanes of a warp.
//!
//! A block's x size is a multiple of 32 wherever warps are used. So the low five bits of a position in x are the lane,
//! and what depends only on the other bits is the same throughout a warp.

use analysis::{Variation, origins};
use kernels_device::warp;
use llvm::{IntPredicate::*, MemoryAccess, Opcode::*, Ordering, Place, Value, ValueKind};

use super::{PRESENT_LANES, VOTING_BARRIER};
use crate::is_ptx_kernel;

/// The depth to which an expression is followed.
const DEEPEST: u32 = 8;
const LANES: u64 = warp::SIZE as u64;

/// The special register that a call reads, such as `tid.x`. A position in the grid varies as that in the block does.
fn register(value: Value<'_>) -> Option<&'static str> {
    let callee = value.is_instruction().then(|| value.called_function())??;
    match &*callee.name() {
        "__kernels_thread_in_grid" => ["tid.x", "tid.y", "tid.z"].get(value.operand(0).as_u32()? as usize).copied(),
        _ => callee.intrinsic_name()?.strip_prefix("llvm.nvvm.read.ptx.sreg."),
    }
}

pub fn is_position(value: Value<'_>) -> bool {
    register(value).is_some_and(|name| name.starts_with("tid."))
}

/// A rule for `Uniformity`. Safe code may race, so only memory that nothing writes gives all threads the same.
pub fn within_block(instruction: Value<'_>) -> Option<Variation> {
    let varies_if = |condition| Some(if condition { Variation::Always } else { Variation::WithArguments });
    if instruction.is(Load) {
        let is_plain = !instruction.is_volatile() && instruction.ordering() == Ordering::NotAtomic;
        return varies_if(!is_plain || !origins(instruction.operand(0)).any(is_never_written));
    }
    let callee = instruction.called_function()?;
    if callee.intrinsic_name() == Some(VOTING_BARRIER) || callee.name() == PRESENT_LANES {
        return Some(Variation::Never);
    }
    let is_pure = callee.memory_access() == MemoryAccess::None;
    let is_ours = callee.name().starts_with("__kernels_");
    if callee.is_declaration() || is_ours { varies_if(is_position(instruction) || !is_pure) } else { None }
}

fn is_never_written(object: Value<'_>) -> bool {
    let kernel = object.parent_function().filter(|owner| object.kind() == ValueKind::Argument && is_ptx_kernel(*owner));
    let is_input = kernel.is_some_and(|kernel| {
        let index = kernel.parameters().position(|parameter| parameter == object);
        index.is_some_and(|index| kernel.has_attribute(Place::Parameter(index), "readonly"))
    });
    is_input || object.as_global().is_some_and(|variable| variable.is_read_only())
}

/// A rule for `Uniformity`, as far as the lanes of one warp go.
pub fn within_warp(instruction: Value<'_>) -> Option<Variation> {
    if is_same_in_warp(instruction) { Some(Variation::Never) } else { within_block(instruction) }
}

pub fn is_same_in_warp(instruction: Value<'_>) -> bool {
    let is_ballot = || passes::edit::called_intrinsic(instruction) == Some("llvm.nvvm.vote.ballot.sync");
    matches!(register(instruction), Some("tid.y" | "tid.z"))
        || is_ballot() && instruction.operand(0).as_u32() == Some(u32::MAX)
        || drops_lane(instruction)
}

fn drops_lane(instruction: Value<'_>) -> bool {
    let Some(opcode @ (LShr | AShr | UDiv | And | ICmp)) = instruction.opcode() else { return false };
    let Some(number) = instruction.operand(1).as_u64() else { return false };
    let ignores_low_bits = match opcode {
        LShr | AShr => number >= LANES.ilog2().into(),
        ICmp => match instruction.int_predicate() {
            Ult | Uge | Slt | Sge => number.is_multiple_of(LANES),
            Ugt | Ule | Sgt | Sle => number % LANES == LANES - 1,
            _ => false,
        },
        _ => number.is_multiple_of(LANES),
    };
    ignores_low_bits && counts_lanes(instruction.operand(0), DEEPEST)
}

/// The operands of integer arithmetic that keeps the low five bits apart, unless the depth is spent.
fn operands(value: Value<'_>, depth: u32) -> Option<Vec<Value<'_>>> {
    let is_wide = value.is_instruction() && value.ty().int_width().is_some_and(|width| width >= 8);
    (depth > 0 && is_wide).then(|| value.operands().collect())
}

/// Whether it is the lane plus a multiple of 32 that the whole warp has.
fn counts_lanes(value: Value<'_>, depth: u32) -> bool {
    let is_sum = |first, lane| is_multiple(first, depth - 1) && is_common(first, depth - 1) && counts_lanes(lane, depth - 1);
    match (value.opcode(), operands(value, depth).as_deref()) {
        (Some(ZExt | SExt | Trunc | Freeze), Some(&[inner])) => counts_lanes(inner, depth - 1),
        (Some(Add | Or), Some(&[left, right])) => is_sum(left, right) || is_sum(right, left),
        _ => register(value) == Some("tid.x"),
    }
}

fn is_multiple(value: Value<'_>, depth: u32) -> bool {
    match (value.opcode(), operands(value, depth).as_deref()) {
        (Some(ZExt | SExt | Trunc), Some(&[inner])) => is_multiple(inner, depth - 1),
        (Some(Shl), Some(&[_, bits])) => bits.as_u32().is_some_and(|bits| bits >= LANES.ilog2()),
        (Some(Mul), Some(factors)) => factors.iter().any(|factor| is_multiple(*factor, depth - 1)),
        (Some(Add | Or), Some(terms)) => terms.iter().all(|term| is_multiple(*term, depth - 1)),
        _ => register(value) == Some("ntid.x") || value.as_u64().is_some_and(|number| number.is_multiple_of(LANES)),
    }
}

/// Whether it is plain arithmetic on what the whole warp has.
fn is_common(value: Value<'_>, depth: u32) -> bool {
    match (value.opcode(), operands(value, depth)) {
        (Some(ZExt | SExt | Trunc | Shl | Mul | Add | Or), Some(all)) => all.into_iter().all(|at| is_common(at, depth - 1)),
        _ if value.kind() == ValueKind::Argument => value.parent_function().is_some_and(is_ptx_kernel),
        _ => value.as_u64().is_some() || register(value).is_some_and(|name| name.contains("id.") && name != "tid.x"),
    }
}
