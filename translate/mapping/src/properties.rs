//! Attributes, metadata and annotations that extensions carry as decorations and execution modes.

use spirv::{Decoration as D, ExecutionMode as M, FPRoundingMode};

use self::{Holder::*, Meaning::*};
use crate::Table;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Decoration(D),
    Mode(M),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Function,
    Parameter,
    Variable,
}

/// Attributes whose names start with this belong to `SPV_INTEL_vector_compute`.
pub const VECTOR_COMPUTE: &str = "VC";

/// String attributes. The value, if there is one, is the operand.
pub const ATTRIBUTES: &[(&str, Holder, Meaning)] = &[
    ("referenced-indirectly", Function, Decoration(D::ReferencedIndirectlyINTEL)),
    ("VCFunction", Function, Decoration(D::VectorComputeFunctionINTEL)),
    ("VCStackCall", Function, Decoration(D::StackCallINTEL)),
    ("VCSIMTCall", Function, Decoration(D::SIMTCallINTEL)),
    ("VCCallable", Function, Decoration(D::VectorComputeCallableFunctionINTEL)),
    ("VCSLMSize", Function, Mode(M::SharedLocalMemorySizeINTEL)),
    ("VCNamedBarrierCount", Function, Mode(M::NamedBarrierCountINTEL)),
    ("VCArgumentIOKind", Parameter, Decoration(D::FuncParamIOKindINTEL)),
    ("VCMediaBlockIO", Parameter, Decoration(D::MediaBlockIOINTEL)),
    ("VCSingleElementVector", Parameter, Decoration(D::SingleElementVectorINTEL)),
    ("VCSingleElementVector", Variable, Decoration(D::SingleElementVectorINTEL)),
    ("VCGlobalVariable", Variable, Decoration(D::VectorComputeVariableINTEL)),
    ("VCByteOffset", Variable, Decoration(D::GlobalVariableOffsetINTEL)),
    ("VCVolatile", Variable, Decoration(D::Volatile)),
];

/// Metadata of functions and variables, which lists the operands. A decoration that has none is `!{i32 1}`.
pub const METADATA: Table<&str, Meaning> = Table(&[
    ("max_work_group_size", Mode(M::MaxWorkgroupSizeINTEL)),
    ("max_global_work_dim", Mode(M::MaxWorkDimINTEL)),
    ("no_global_work_offset", Mode(M::NoGlobalOffsetINTEL)),
    ("num_simd_work_items", Mode(M::NumSIMDWorkitemsINTEL)),
    ("scheduler_target_fmax_mhz", Mode(M::SchedulerTargetFmaxMhzINTEL)),
    ("stall_enable", Decoration(D::StallEnableALTERA)),
    ("stall_free", Decoration(D::StallFreeALTERA)),
    ("loop_fuse", Decoration(D::FuseLoopsInFunctionALTERA)),
    ("initiation_interval", Decoration(D::InitiationIntervalALTERA)),
    ("max_concurrency", Decoration(D::MaxConcurrencyALTERA)),
    ("pipeline_kernel", Decoration(D::PipelineEnableALTERA)),
    ("io_pipe_id", Decoration(D::IOPipeStorageALTERA)),
]);

/// One node of metadata for each operand of `MathOpDSPModeALTERA`. The second may be absent.
pub const DSP_MODE: [&str; 2] = ["prefer_dsp", "propagate_dsp_preference"];

/// The strings of `!ip_interface`. The second is there if the mode's operand is 1.
pub const INTERFACES: Table<[&str; 2], M> = Table(&[
    (["csr", "wait_for_done_write"], M::RegisterMapInterfaceINTEL),
    (["streaming", "stall_free_return"], M::StreamingInterfaceINTEL),
]);

/// Kernel metadata with an entry for each parameter: a number or -1, and a Boolean.
pub const BUFFER_LOCATIONS: &str = "kernel_arg_buffer_location";
pub const RUNTIME_ALIGNED: &str = "kernel_arg_runtime_aligned";

/// The attribute of a call that bounds its error, in units in the last place.
pub const MAX_ERROR: &str = "fpbuiltin-max-error";

/// The kinds of metadata that list alias scopes, in the order of their memory operands.
pub const ALIASING: [(&str, spirv::MemoryAccess, D); 2] = [
    ("alias.scope", spirv::MemoryAccess::ALIAS_SCOPE_INTEL_MASK, D::AliasScopeINTEL),
    ("noalias", spirv::MemoryAccess::NO_ALIAS_INTEL_MASK, D::NoAliasINTEL),
];

/// The attributes of FPGA memories, as their annotations spell them before any operands.
pub const MEMORY_ATTRIBUTES: [(D, &str); 15] = [
    (D::RegisterALTERA, "register:1"),
    (D::MemoryALTERA, "memory"),
    (D::NumbanksALTERA, "numbanks"),
    (D::BankwidthALTERA, "bankwidth"),
    (D::MaxPrivateCopiesALTERA, "private_copies"),
    (D::SinglepumpALTERA, "pump:1"),
    (D::DoublepumpALTERA, "pump:2"),
    (D::MaxReplicatesALTERA, "max_replicates"),
    (D::SimpleDualPortALTERA, "simple_dual_port:1"),
    (D::MergeALTERA, "merge"),
    (D::BankBitsALTERA, "bank_bits"),
    (D::ForcePow2DepthALTERA, "force_pow2_depth"),
    (D::StridesizeALTERA, "stride_size"),
    (D::WordsizeALTERA, "word_size"),
    (D::TrueDualPortALTERA, "true_dual_port"),
];

/// The attribute whose bits give a vector-compute function its floating-point modes.
pub const FLOAT_CONTROL: &str = "VCFloatControl";

/// One setting of [`FLOAT_CONTROL`]: a kernel has it as a mode, and another function as a decoration.
pub struct FloatSetting {
    pub mask: u32,
    pub bits: u32,
    pub widths: &'static [u32],
    pub mode: M,
    pub decoration: (D, u32),
}

const fn setting(mask: u32, bits: u32, widths: &'static [u32], mode: M, decoration: (D, u32)) -> FloatSetting {
    FloatSetting { mask, bits, widths, mode, decoration }
}

const fn rounding(bits: u32, mode: M, rounding: FPRoundingMode) -> FloatSetting {
    setting(0x30, bits, &[64, 32, 16], mode, (D::FunctionRoundingModeINTEL, rounding as u32))
}

pub const FLOAT_SETTINGS: &[FloatSetting] = &[
    setting(1, 0, &[64, 32, 16], M::FloatingPointModeIEEEINTEL, (D::FunctionFloatingPointModeINTEL, 0)),
    setting(1, 1, &[64, 32, 16], M::FloatingPointModeALTINTEL, (D::FunctionFloatingPointModeINTEL, 1)),
    rounding(0x00, M::RoundingModeRTE, FPRoundingMode::RTE),
    rounding(0x10, M::RoundingModeRTPINTEL, FPRoundingMode::RTP),
    rounding(0x20, M::RoundingModeRTNINTEL, FPRoundingMode::RTN),
    rounding(0x30, M::RoundingModeRTZ, FPRoundingMode::RTZ),
    setting(0x40, 0x40, &[64], M::DenormPreserve, (D::FunctionDenormModeINTEL, 0)),
    setting(0x40, 0, &[64], M::DenormFlushToZero, (D::FunctionDenormModeINTEL, 1)),
    setting(0x80, 0x80, &[32], M::DenormPreserve, (D::FunctionDenormModeINTEL, 0)),
    setting(0x80, 0, &[32], M::DenormFlushToZero, (D::FunctionDenormModeINTEL, 1)),
    setting(0x400, 0x400, &[16], M::DenormPreserve, (D::FunctionDenormModeINTEL, 0)),
    setting(0x400, 0, &[16], M::DenormFlushToZero, (D::FunctionDenormModeINTEL, 1)),
];

/// The bits of [`FLOAT_CONTROL`] that ask for other than IEEE arithmetic, rounded to nearest.
pub const UNUSUAL_ARITHMETIC: u32 = 0x31;

/// The extended instruction set of `--spirv-preserve-auxdata`.
pub const AUXILIARY_DATA: &str = "NonSemantic.AuxData";

/// Its instructions for metadata and for attributes.
pub const FUNCTION_DATA: [u32; 2] = [0, 1];
pub const VARIABLE_DATA: [u32; 2] = [2, 3];
