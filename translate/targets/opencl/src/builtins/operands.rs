//! Matches a builtin call's arguments to the operands that the grammar lists.

use common::{Error, Result, Version};
use intrinsics::friendly::Instruction;
use llvm::Value;
use spirv::{Capability, ImageOperands, Op, OpenclStd100Op as Std};
use spirv_builder::{Features, Words};
use spv::grammar::{self, LogicalOperand, OperandKind, OperandQuantifier};

use super::Call;
use crate::instructions::FunctionWriter;

impl<'c> FunctionWriter<'_, '_, 'c> {
    pub(super) fn builtin_operands(&mut self, call: &Call<'c>, slots: &[LogicalOperand]) -> Result<Words> {
        let mut pending: smallvec::SmallVec<[_; 8]> = slots.iter().rev().cloned().collect();
        let (mut words, mut index) = (Words::new(), 0);
        let wrong_count = |which: &str| {
            Error::invalid(format!("the call has too {which} arguments for the instruction that it names"))
                .with_help("a __spirv_* function takes the instruction's operands, in SPIR-V's order")
        };
        while let Some(slot) = pending.pop() {
            let Some(&argument) = call.arguments.get(index) else {
                // The length of the vector is the result's, and the usual headers leave it out.
                match (slot.quantifier, call.instruction, call.result.lanes()) {
                    (_, Instruction::Std(Std::vloadn | Std::vload_halfn | Std::vloada_halfn), lanes) if index == 2 => {
                        words.push(lanes.unwrap_or(1));
                    }
                    (OperandQuantifier::One, ..) => return Err(wrong_count("few")),
                    _ => {}
                }
                break;
            };
            if slot.quantifier == OperandQuantifier::ZeroOrMore {
                pending.push(slot.clone());
            }
            if grammar::is_id(slot.kind) {
                words.push(self.builtin_argument(call, index)?);
            } else {
                let value = literal_operand(&mut self.writer.spirv.features, call, slot.kind, argument, index)?;
                let parts: Vec<_> =
                    if grammar::is_mask(slot.kind) { grammar::bits(value).collect() } else { vec![value] };
                let parts = parts.into_iter().filter_map(|part| grammar::enumerant(slot.kind, part));
                let start = pending.len();
                pending.extend(parts.flat_map(|part| part.additional_operands()));
                pending[start..].reverse();
                words.push(value);
            }
            index += 1;
        }
        if index < call.arguments.len() { Err(wrong_count("many")) } else { Ok(words) }
    }
}

fn literal_operand(
    features: &mut Features,
    call: &Call,
    kind: OperandKind,
    argument: Value,
    index: usize,
) -> Result<u32> {
    let value = argument.as_u32().filter(|_| kind != OperandKind::LiteralString).ok_or_else(|| {
        Error::unsupported(format!("argument {} must be a constant, since SPIR-V has a {kind:?} there", index + 1))
    })?;
    match kind {
        OperandKind::LiteralInteger => Ok(value),
        OperandKind::ImageOperands => image_operands(features, call, value, index),
        _ => features.need_enumerant(kind, value).map(|()| value),
    }
}

fn image_operands(features: &mut Features, call: &Call, mask: u32, index: usize) -> Result<u32> {
    let mut mask = ImageOperands::from_bits_retain(mask);
    // Before version 1.4 the image's own format gives the sign.
    let signs = ImageOperands::SIGN_EXTEND | ImageOperands::ZERO_EXTEND;
    if mask.intersects(signs) && !features.try_version(Version::V1_4) {
        mask -= signs;
    }
    if mask.contains(ImageOperands::NONTEMPORAL) && !features.try_version(Version::V1_6) {
        mask -= ImageOperands::NONTEMPORAL;
    }
    let is_base_level = call.instruction == Op::ImageSampleExplicitLod.into()
        && call.arguments.get(index + 1).is_some_and(|level| level.is_zero());
    if mask.contains(ImageOperands::GRAD) || mask.contains(ImageOperands::LOD) && !is_base_level {
        features.need(Capability::ImageMipmap, "a level of detail")?;
    }
    features.need_enumerant(OperandKind::ImageOperands, mask.bits())?;
    Ok(mask.bits())
}
