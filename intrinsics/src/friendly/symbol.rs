//! The mangled names of the friendly form: which operands are unsigned or `const`, and when `_R` is written.

use spirv::{ImageOperands, Op, OpenclStd100Op as Std};

use super::{Instruction, Modifiers, Name, Variant};
use crate::{
    mangle::{Type, mangle},
    opaque::Opaque,
    opencl::{Slot, motion},
};

/// An argument of a friendly call.
#[derive(Clone, Debug)]
pub struct Operand {
    /// The type, with signed integers for signless ones and [`Opaque::friendly_type`] for opaque ones.
    ///
    /// [`Opaque::friendly_type`]: crate::opaque::Opaque::friendly_type
    pub ty: Type,
    /// The value, if it is a constant integer or a literal. Only that of an image-operand mask matters.
    pub constant: Option<u64>,
}

impl From<Type> for Operand {
    fn from(ty: Type) -> Self {
        Self { ty, constant: None }
    }
}

/// The symbol to call for an instruction with these operands, which are in SPIR-V's order and exclude any `sret`.
///
/// The sizes of a two- or three-dimensional `OpBuildNDRange` are given as [`Type::Array`] and mangled as pointers.
pub fn symbol(instruction: Instruction, result: &Type, operands: &[Operand], modifiers: Modifiers) -> String {
    spell(rule(instruction), instruction, result, operands, modifiers)
}

/// Like [`symbol`], for a call that stands among OpenCL C's builtins. There the libraries of drivers define the
/// instructions of some extensions with signed operands only.
pub fn symbol_in_opencl(instruction: Instruction, result: &Type, operands: &[Operand], modifiers: Modifiers) -> String {
    use Op::*;
    let rule = match instruction {
        Instruction::Core(
            UDot
            | UDotAccSat
            | SUDot
            | SUDotAccSat
            | ConvertHandleToImageINTEL
            | ConvertHandleToSampledImageINTEL
            | ConvertHandleToSamplerINTEL,
        ) => Rule { unsigned: &[], ..rule(instruction) },
        _ => rule(instruction),
    };
    spell(rule, instruction, result, operands, modifiers)
}

fn spell(
    mut rule: Rule,
    instruction: Instruction,
    result: &Type,
    operands: &[Operand],
    modifiers: Modifiers,
) -> String {
    if let Some(mask) = rule.image_mask.and_then(|index| operands.get(index)?.constant)
        && mask & u64::from(ImageOperands::ZERO_EXTEND.bits()) != 0
    {
        match rule.result {
            Suffix::None => rule.unsigned = &[2],
            _ => rule.result = Suffix::Unsigned,
        }
    }
    // Its last operand is unsigned: the size of a cluster, or without one the distance.
    if instruction == Op::GroupNonUniformRotateKHR.into() {
        rule.unsigned = if operands.len() > 3 { &[3] } else { &[2] };
    }
    if instruction == Std::nan.into() && *result.innermost() == Type::BFloat {
        rule.result = Suffix::Signed;
    }

    let variant = match (instruction, result, operands.first().map(|operand| &operand.ty)) {
        (Instruction::Core(Op::BuildNDRange), _, Some(Type::Array(length, _))) => Some(Variant::Dimensions(*length)),
        (Instruction::Core(Op::BuildNDRange), _, _) => Some(Variant::Dimensions(1)),
        (Instruction::Core(Op::GenericCastToPtrExplicit), Type::Pointer(pointer), _) => {
            Some(Variant::AddressSpace(pointer.address_space))
        }
        (Instruction::Core(Op::CreatePipeFromPipeStorage), pipe, _) => {
            Opaque::of_parameter(pipe).map(|pipe| Variant::Access(pipe.access()))
        }
        _ => None,
    };
    let result = (rule.result != Suffix::None).then(|| {
        let ty = result.clone().with_unsigned(rule.result == Suffix::Unsigned);
        ty.opencl_name().unwrap_or_else(|| ty.to_string())
    });
    let parameters = operands.iter().enumerate().map(|(index, operand)| {
        let ty = match (instruction, index, operand.ty.clone()) {
            // These have their types in OpenCL C, however they are passed.
            (Instruction::Core(Op::EnqueueKernel), 2, _) => Type::Named("ndrange_t".into()),
            (Instruction::Core(Op::EnqueueKernel), 6, _) => Type::Block(Type::Function(vec![Type::Void]).into()),
            (.., Type::Array(_, element)) => Type::pointer(*element, 0),
            (.., ty) => ty,
        };
        let ty = if rule.unsigned.contains(&index) || is_unsigned_in_motion(instruction, index) {
            ty.with_unsigned(true)
        } else {
            ty
        };
        if rule.constant == Some(index) { ty.constant() } else { ty }
    });
    mangle(&Name { instruction, result, variant, modifiers }.to_string(), &parameters.collect::<Vec<_>>())
}

/// The operands of motion estimation have the signs that OpenCL C gives them. Only a payload follows a sampler.
fn is_unsigned_in_motion(instruction: Instruction, index: usize) -> bool {
    let Instruction::Core(op) = instruction else { return false };
    matches!(motion::row_of(op).and_then(|row| row.parameters.get(index)), Some(Slot::Exact(ty)) if ty.is_unsigned())
}

/// Whether the name ends in `_R<type>`, and with which sign.
#[derive(Clone, Copy, PartialEq)]
enum Suffix {
    None,
    Signed,
    Unsigned,
}

#[derive(Clone, Copy)]
struct Rule {
    unsigned: &'static [usize],
    /// The pointer operand whose pointee is `const`.
    constant: Option<usize>,
    result: Suffix,
    /// The operand whose `ZeroExtend` bit makes the texel unsigned.
    image_mask: Option<usize>,
}

const PLAIN: Rule = unsigned(&[]);

const fn unsigned(unsigned: &'static [usize]) -> Rule {
    Rule { unsigned, constant: None, result: Suffix::None, image_mask: None }
}

impl Rule {
    const fn reading(self, index: usize) -> Self {
        Self { constant: Some(index), ..self }
    }

    const fn giving(self, result: Suffix) -> Self {
        Self { result, ..self }
    }
}

fn rule(instruction: Instruction) -> Rule {
    match instruction {
        Instruction::Core(op) => core_rule(op),
        Instruction::Std(op) => std_rule(op),
        Instruction::Variable(_) => PLAIN,
    }
}

#[rustfmt::skip]
fn core_rule(op: Op) -> Rule {
    use Op::*;
    match op {
        ConvertFToS | ConvertSToF | SConvert | FConvert | ImageQuerySize | ImageQuerySizeLod | SDot | SDotAccSat
        | SubgroupImageBlockReadINTEL | SubgroupImageMediaBlockReadINTEL | CooperativeMatrixLoadKHR
        | TaskSequenceCreateALTERA => PLAIN.giving(Suffix::Signed),
        ConvertFToU | SatConvertSToU | ReadClockKHR => PLAIN.giving(Suffix::Unsigned),
        ConvertUToF | SatConvertUToS | ConvertHandleToImageINTEL | ConvertHandleToSampledImageINTEL => {
            unsigned(&[0]).giving(Suffix::Signed)
        }
        ConvertHandleToSamplerINTEL => unsigned(&[0]),
        UConvert => unsigned(&[0]).giving(Suffix::Unsigned),
        UDot => unsigned(&[0, 1, 2]).giving(Suffix::Unsigned),
        UDotAccSat => unsigned(&[0, 1, 2, 3]).giving(Suffix::Unsigned),
        SUDot | SUDotAccSat => unsigned(&[1]).giving(Suffix::Signed),

        ImageRead | ImageSampleExplicitLod => Rule { image_mask: Some(2), ..PLAIN.giving(Suffix::Signed) },
        ImageWrite => Rule { image_mask: Some(3), ..PLAIN },

        AtomicUMin | AtomicUMax => unsigned(&[0, 3]),
        GenericPtrMemSemantics => PLAIN.reading(0),
        GroupAsyncCopy => unsigned(&[3, 4]).reading(2),
        SubgroupBlockReadINTEL => unsigned(&[0]).reading(0).giving(Suffix::Signed),
        SubgroupBlockPrefetchINTEL => unsigned(&[0, 1]).reading(0),
        SubgroupBlockWriteINTEL => unsigned(&[0, 1]),

        EnqueueMarker | SubgroupShuffleINTEL | SubgroupShuffleXorINTEL | GroupNonUniformInverseBallot
        | GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => unsigned(&[1]),
        GroupNonUniformBallotBitExtract | BitFieldSExtract => unsigned(&[1, 2]),
        BitFieldUExtract => unsigned(&[0, 1, 2]),
        GroupBroadcast | GroupUMin | GroupUMax | GroupNonUniformBroadcast | GroupNonUniformBallotBitCount
        | GroupNonUniformShuffle | GroupNonUniformShuffleXor | GroupNonUniformShuffleUp | GroupNonUniformShuffleDown
        | SubgroupShuffleUpINTEL | SubgroupShuffleDownINTEL | SubgroupImageBlockWriteINTEL => unsigned(&[2]),
        GroupNonUniformUMin | GroupNonUniformUMax | BitFieldInsert => unsigned(&[2, 3]),
        GroupNonUniformIAdd | GroupNonUniformFAdd | GroupNonUniformIMul | GroupNonUniformFMul | GroupNonUniformSMin
        | GroupNonUniformFMin | GroupNonUniformSMax | GroupNonUniformFMax | GroupNonUniformBitwiseAnd
        | GroupNonUniformBitwiseOr | GroupNonUniformBitwiseXor | GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr
        | GroupNonUniformLogicalXor => unsigned(&[3]),
        _ => PLAIN,
    }
}

#[rustfmt::skip]
fn std_rule(op: Std) -> Rule {
    use Std::*;
    match op {
        u_abs | u_abs_diff | u_add_sat | u_hadd | u_rhadd | u_clamp | u_mad_hi | u_mad_sat | u_max | u_min | u_mul_hi
        | u_sub_sat | u_upsample | u_mad24 | u_mul24 | nan => unsigned(&[0, 1, 2]),
        s_upsample | shuffle | vstoren | vstore_half | vstore_half_r | vstore_halfn | vstore_halfn_r | vstorea_halfn
        | vstorea_halfn_r => unsigned(&[1]),
        shuffle2 => unsigned(&[2]),
        vloadn | vload_half | vload_halfn | vloada_halfn => unsigned(&[0]).reading(1).giving(Suffix::Signed),
        prefetch => unsigned(&[1]).reading(0),
        _ => PLAIN,
    }
}
