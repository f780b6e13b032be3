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
const DEEPEST: u32 = 7;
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
    if !instruction.is(ICmp) {
        return matches!(instruction.opcode(), Some(LShr | And)) && lane_bits(instruction, DEEPEST) == Some(0);
    }
    let (Some(bits), Some(number)) = (lane_bits(instruction.operand(0), DEEPEST), instruction.operand(1).as_u64())
    else {
        return false;
    };
    // The comparison is decided by the bits above the highest that varies.
    let low = u64::MAX.checked_shr(bits.leading_zeros()).unwrap_or(0);
    match instruction.int_predicate() {
        Ult | Uge => number & low == 0,
        Ugt | Ule => number & low == low,
        _ => false,
    }
}

/// The bits in which a value may differ between a warp's lanes, if it is plain arithmetic on positions and arguments.
fn lane_bits(value: Value<'_>, depth: u32) -> Option<u64> {
    let all = u64::MAX >> 64u32.checked_sub(value.ty().int_width()?)?;
    match register(value) {
        Some("tid.x") => return Some(LANES - 1),
        Some(name) => return name.contains("id.").then_some(0),
        None if value.kind() == ValueKind::Argument => {
            return value.parent_function().filter(|at| is_ptx_kernel(*at)).map(|_| 0);
        }
        None if value.is_constant() => return value.as_u64().map(|_| 0),
        None => {}
    }
    let (opcode, depth) = (value.opcode()?, depth.checked_sub(1)?);
    let (bits, number) = (|side| lane_bits(value.operand(side), depth), || value.operand(1).as_u64());
    let sum = |first, rest| {
        bits(rest).filter(|rest| *rest < LANES && bits(first) == Some(0) && is_multiple(value.operand(first), depth))
    };
    let varying = match opcode {
        ZExt | Trunc | Freeze => bits(0)?,
        Shl => bits(0)?.checked_shl(number()?.try_into().ok()?)?,
        LShr => bits(0)?.checked_shr(number()?.try_into().ok()?)?,
        And => (bits(0)? | bits(1)?) & number().unwrap_or(all),
        Or | Xor => bits(0)? | bits(1)?,
        Add | Mul if bits(0)? | bits(1)? == 0 => 0,
        // No carry comes out of the low bits.
        Add => sum(0, 1).or_else(|| sum(1, 0))?,
        _ => return None,
    };
    Some(varying & all)
}

/// Whether its low five bits are zero.
fn is_multiple(value: Value<'_>, depth: u32) -> bool {
    let operand = |side| is_multiple(value.operand(side), depth - 1);
    match value.opcode().filter(|_| depth > 0) {
        Some(ZExt | Trunc) => operand(0),
        Some(Shl) => value.operand(1).as_u32().is_some_and(|bits| bits >= LANES.ilog2()),
        Some(Mul) => operand(0) || operand(1),
        Some(Add | Or) => operand(0) && operand(1),
        _ => register(value) == Some("ntid.x") || value.as_u64().is_some_and(|number| number.is_multiple_of(LANES)),
    }
}
