//! What an instruction needs, where that depends on its operands or is not in the grammar.

use common::{Error, Result, Version};
use intrinsics::friendly::Instruction;
use llvm::Spir;
use spirv::{Capability, GroupOperation, Op, OpenclStd100Op as Std};
use spirv_builder::Features;
use spv::grammar::{self, OperandKind};

use super::Call;
use crate::instructions::need_atomic;

fn is_between(op: Op, first: Op, last: Op) -> bool {
    (first as u32..=last as u32).contains(&(op as u32))
}

pub fn is_atomic(op: Op) -> bool {
    is_between(op, Op::AtomicLoad, Op::AtomicXor)
        || matches!(op, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT)
        || matches!(op, Op::AtomicFlagTestAndSet | Op::AtomicFlagClear)
}

pub fn gives_bool(op: Op) -> bool {
    is_between(op, Op::Any, Op::LogicalNot) || is_between(op, Op::IEqual, Op::FUnordGreaterThanEqual)
}

/// The instruction that every version has in place of `op`. `None` for those that give a module its structure.
pub fn current_form(op: Op) -> Option<Op> {
    let declares = grammar::results(op) == (false, true);
    let is_structure = is_between(op, Op::SourceContinued, Op::Variable)
        || is_between(op, Op::Decorate, Op::GroupMemberDecorate)
        || is_between(op, Op::Phi, Op::Unreachable)
        || is_between(op, Op::ModuleProcessed, Op::DecorateId);
    match op {
        // As a call, it may have operands that are no constants.
        Op::ConstantComposite => Some(Op::CompositeConstruct),
        Op::LessOrGreater => Some(Op::FOrdNotEqual),
        Op::AtomicCompareExchangeWeak => Some(Op::AtomicCompareExchange),
        _ => (!declares && !is_structure).then_some(op),
    }
}

/// The call has as many arguments as `op` needs.
pub fn need_instruction(features: &mut Features, op: Op, call: &Call) -> Result<()> {
    let what = format_args!("Op{op:?}");
    let entry = grammar::instruction(op);
    match op {
        Op::AtomicFlagTestAndSet | Op::AtomicFlagClear => return Ok(()),
        Op::AtomicStore => return need_atomic(features, op, call.arguments[3].ty()),
        _ if is_atomic(op) => return need_atomic(features, op, call.result),
        Op::GroupNonUniformBroadcast if !call.arguments[2].is_constant() => {
            features.need_version(Version::V1_5, "a broadcast from a lane that is not constant")?;
        }
        Op::Dot if call.result.kind() == llvm::TypeKind::BFloat => {
            features.need(Capability::BFloat16DotProductKHR, what)?;
        }
        // It adds to the answers that the query may give.
        Op::ImageQueryFormat => _ = features.try_extension("SPV_EXT_image_raw10_raw12"),
        Op::ImageQueryLevels => features.need(Capability::ImageMipmap, what)?,
        _ if is_between(op, Op::SDot, Op::SUDotAccSat) => {
            let ty = call.arguments[0].ty();
            let input = match (ty.lanes(), ty.scalar().width()) {
                (None, _) => Capability::DotProductInput4x8BitPacked,
                (Some(4), Some(8)) => Capability::DotProductInput4x8Bit,
                _ => Capability::DotProductInputAll,
            };
            features.need(input, what)?;
        }
        // The grammar lists three capabilities, of which the group operation picks one.
        _ if entry.capabilities.contains(&Capability::GroupNonUniformArithmetic)
            && entry.operands.get(3).is_some_and(|slot| slot.kind == OperandKind::GroupOperation) =>
        {
            let is_plain = call.arguments[1].as_u32() < Some(GroupOperation::ClusteredReduce as u32);
            return if is_plain { features.need(Capability::GroupNonUniformArithmetic, what) } else { Ok(()) };
        }
        _ => {}
    }
    features.need_op(op)
}

pub fn need_constant_format(features: &mut Features, call: &Call) -> Result<()> {
    const RELAXED: &str = "SPV_EXT_relaxed_printf_string_address_space";
    let is_printf = call.instruction == Instruction::Std(Std::printf);
    if is_printf && call.arguments[0].ty().address_space() != Some(Spir::CONSTANT) && !features.try_extension(RELAXED) {
        return Err(Error::needs_extension("a printf format outside the constant address space", RELAXED));
    }
    Ok(())
}
