//! Constant-time look-ups in rspirv's grammar tables. Each index is built on first use.

use std::sync::LazyLock;

use rspirv::dr::Operand;
pub use rspirv::grammar::{ExtendedInstruction, Instruction, LogicalOperand, OperandKind, OperandQuantifier};
use rspirv::grammar::{INSTRUCTION_TABLE, OPENCL_STD_100_INSTRUCTION_TABLE};
use rustc_hash::FxHashMap;
use spirv::Op;

/// rspirv gives these a result, where the extension has a pipe, a pointer, a size and an alignment.
static BLOCKING_PIPES: [Instruction<'static>; 2] = {
    const ID: LogicalOperand = LogicalOperand { kind: OperandKind::IdRef, quantifier: OperandQuantifier::One };
    const fn entry(opname: &'static str, opcode: Op) -> Instruction<'static> {
        let capabilities = &[spirv::Capability::BlockingPipesALTERA];
        Instruction { opname, opcode, capabilities, extensions: &[], operands: &[ID; 4] }
    }
    [
        entry("ReadPipeBlockingALTERA", Op::ReadPipeBlockingALTERA),
        entry("WritePipeBlockingALTERA", Op::WritePipeBlockingALTERA),
    ]
};

/// The grammar of a core instruction.
pub fn instruction(op: Op) -> &'static Instruction<'static> {
    match op {
        Op::ReadPipeBlockingALTERA => return &BLOCKING_PIPES[0],
        Op::WritePipeBlockingALTERA => return &BLOCKING_PIPES[1],
        _ => {}
    }
    static BY_OPCODE: LazyLock<FxHashMap<Op, &Instruction>> =
        LazyLock::new(|| INSTRUCTION_TABLE.iter().map(|entry| (entry.opcode, entry)).collect());
    // `Op` and the table are generated from one list.
    BY_OPCODE[&op]
}

/// The opcode with this name, given without its `Op`.
pub fn op_named(name: &str) -> Option<Op> {
    static BY_NAME: LazyLock<FxHashMap<&str, Op>> =
        LazyLock::new(|| INSTRUCTION_TABLE.iter().map(|entry| (entry.opname, entry.opcode)).collect());
    BY_NAME.get(name).copied()
}

/// The OpenCL.std instruction with this number.
pub fn opencl_std(number: u32) -> Option<&'static ExtendedInstruction<'static>> {
    static BY_NUMBER: LazyLock<FxHashMap<u32, &ExtendedInstruction>> =
        LazyLock::new(|| OPENCL_STD_100_INSTRUCTION_TABLE.iter().map(|entry| (entry.opcode.into(), entry)).collect());
    BY_NUMBER.get(&number).copied()
}

/// Whether an operand of this kind is an id.
pub fn is_id(kind: OperandKind) -> bool {
    use OperandKind::*;
    matches!(kind, IdResultType | IdResult | IdRef | IdScope | IdMemorySemantics)
}

/// Whether an instruction has a result type, and whether it has a result.
pub fn results(op: Op) -> (bool, bool) {
    match instruction(op).operands.first().map(|operand| operand.kind) {
        Some(OperandKind::IdResultType) => (true, true),
        first => (false, first == Some(OperandKind::IdResult)),
    }
}

/// Whether the name of a `bitflags` constant is the grammar's name of that bit.
fn names_bit(constant: &str, name: &str) -> bool {
    // Some of Intel's names passed to Altera; older tools print the first.
    let name = match (constant.ends_with("_ALTERA"), name.strip_suffix("INTEL")) {
        (true, Some(stem)) => &format!("{stem}ALTERA"),
        _ => name,
    };
    constant.bytes().filter(|&byte| byte != b'_').eq(name.bytes().map(|byte| byte.to_ascii_uppercase()))
}

macro_rules! enumerations {
    (masks: $($mask:ident)*; values: $($value:ident)*) => {
        /// Whether operands of this kind are sets of bits.
        pub fn is_mask(kind: OperandKind) -> bool {
            matches!(kind, $(OperandKind::$mask)|*)
        }

        /// The enumerant or mask with this value, which knows its capabilities and parameters.
        pub fn enumerant(kind: OperandKind, value: u32) -> Option<Operand> {
            match kind {
                $(OperandKind::$mask => spirv::$mask::from_bits(value).map(Operand::$mask),)*
                $(OperandKind::$value => spirv::$value::from_u32(value).map(Operand::$value),)*
                _ => None,
            }
        }

        /// The value of the enumerant, or of the single bit of a mask, with this name.
        pub fn enumerant_named(kind: OperandKind, name: &str) -> Option<u32> {
            match kind {
                $(OperandKind::$mask)|* if matches!(name, "None" | "NoneKHR" | "Relaxed") => Some(0),
                $(OperandKind::$mask => spirv::$mask::all()
                    .iter_names()
                    .find_map(|(constant, bit)| names_bit(constant, name).then_some(bit.bits())),)*
                // SPIRV-Tools knows it, and rspirv not yet.
                OperandKind::Capability if name == "RoundedDivideSqrtINTEL" => Some(6265),
                OperandKind::Dim if !name.starts_with("Dim") => enumerant_named(kind, &format!("Dim{name}")),
                $(OperandKind::$value => name.parse::<spirv::$value>().ok().map(|value| value as u32),)*
                _ => None,
            }
        }
    };
}

enumerations! {
    masks: ImageOperands FPFastMathMode SelectionControl LoopControl FunctionControl MemorySemantics MemoryAccess
        KernelProfilingInfo RayFlags FragmentShadingRate RawAccessChainOperands CooperativeMatrixOperands
        CooperativeMatrixReduce TensorAddressingOperands MatrixMultiplyAccumulateOperands TensorOperands;
    values: SourceLanguage ExecutionModel AddressingModel MemoryModel ExecutionMode StorageClass Dim
        SamplerAddressingMode SamplerFilterMode ImageFormat ImageChannelOrder ImageChannelDataType FPRoundingMode
        FPDenormMode QuantizationModes FPOperationMode OverflowModes LinkageType AccessQualifier HostAccessQualifier
        FunctionParameterAttribute Decoration BuiltIn Scope GroupOperation KernelEnqueueFlags Capability
        RayQueryIntersection RayQueryCommittedIntersectionType RayQueryCandidateIntersectionType PackedVectorFormat
        CooperativeMatrixLayout CooperativeMatrixUse TensorClampMode InitializationModeQualifier LoadCacheControl
        StoreCacheControl NamedMaximumNumberOfRegisters FPEncoding CooperativeVectorMatrixLayout ComponentType
}

/// The operands that follow an enumerant.
pub fn parameters(enumerant: &Operand) -> Vec<LogicalOperand> {
    let literal = LogicalOperand { kind: OperandKind::LiteralInteger, quantifier: OperandQuantifier::ZeroOrOne };
    match enumerant {
        // Their extensions give them more than the grammar does.
        Operand::Decoration(spirv::Decoration::FuseLoopsInFunctionALTERA) => vec![literal; 2],
        Operand::LoopControl(spirv::LoopControl::LOOP_COUNT_ALTERA) => vec![literal; 6],
        _ => enumerant.additional_operands(),
    }
}

/// An enumerant's name, or its number if the grammar lacks it.
pub fn enumerant_name(kind: OperandKind, value: u32) -> String {
    enumerant(kind, value).map_or_else(|| value.to_string(), |known| crate::text::first_name(&known.to_string()))
}

/// The single bits of a mask, lowest first: the order of their parameters.
pub fn bits(mut mask: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = mask & mask.wrapping_neg();
        mask ^= bit;
        (bit != 0).then_some(bit)
    })
}
