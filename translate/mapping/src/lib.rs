//! What corresponds one to one between LLVM IR and SPIR-V. The writer and the reader use the same rows.

pub mod loops;
pub mod properties;
pub mod small_numbers;

use llvm::{AddressSpace, FastMath, FloatPredicate, IntPredicate, Opcode, Ordering, RmwOp, Spir};
use spirv::{FPFastMathMode, FunctionControl, FunctionParameterAttribute, MemorySemantics, Op, StorageClass};

/// Pairs of an LLVM and a SPIR-V concept. Where a side has several rows, the first counts.
pub struct Table<L: 'static, S: 'static>(pub &'static [(L, S)]);

impl<L: Copy + PartialEq, S: Copy + PartialEq> Table<L, S> {
    pub fn spirv(&self, llvm: L) -> Option<S> {
        self.0.iter().find(|row| row.0 == llvm).map(|row| row.1)
    }

    pub fn llvm(&self, spirv: S) -> Option<L> {
        self.0.iter().find(|row| row.1 == spirv).map(|row| row.0)
    }
}

pub const BINARY: Table<Opcode, Op> = Table(&[
    (Opcode::Add, Op::IAdd),
    (Opcode::Sub, Op::ISub),
    (Opcode::Mul, Op::IMul),
    (Opcode::And, Op::BitwiseAnd),
    (Opcode::Or, Op::BitwiseOr),
    (Opcode::Xor, Op::BitwiseXor),
    (Opcode::Shl, Op::ShiftLeftLogical),
    (Opcode::LShr, Op::ShiftRightLogical),
    (Opcode::AShr, Op::ShiftRightArithmetic),
    (Opcode::FAdd, Op::FAdd),
    (Opcode::FSub, Op::FSub),
    (Opcode::FMul, Op::FMul),
    (Opcode::FDiv, Op::FDiv),
    (Opcode::FRem, Op::FRem),
    (Opcode::UDiv, Op::UDiv),
    (Opcode::SDiv, Op::SDiv),
    (Opcode::URem, Op::UMod),
    (Opcode::SRem, Op::SRem),
]);

/// Operators on `i1`.
pub const LOGICAL: Table<Opcode, Op> =
    Table(&[(Opcode::And, Op::LogicalAnd), (Opcode::Or, Op::LogicalOr), (Opcode::Xor, Op::LogicalNotEqual)]);

pub const INT_COMPARISONS: Table<IntPredicate, Op> = Table(&[
    (IntPredicate::Eq, Op::IEqual),
    (IntPredicate::Ne, Op::INotEqual),
    (IntPredicate::Ugt, Op::UGreaterThan),
    (IntPredicate::Uge, Op::UGreaterThanEqual),
    (IntPredicate::Ult, Op::ULessThan),
    (IntPredicate::Ule, Op::ULessThanEqual),
    (IntPredicate::Sgt, Op::SGreaterThan),
    (IntPredicate::Sge, Op::SGreaterThanEqual),
    (IntPredicate::Slt, Op::SLessThan),
    (IntPredicate::Sle, Op::SLessThanEqual),
]);

/// Comparisons of `i1`.
pub const LOGICAL_COMPARISONS: Table<IntPredicate, Op> =
    Table(&[(IntPredicate::Eq, Op::LogicalEqual), (IntPredicate::Ne, Op::LogicalNotEqual)]);

pub const FLOAT_COMPARISONS: Table<FloatPredicate, Op> = Table(&[
    (FloatPredicate::Oeq, Op::FOrdEqual),
    (FloatPredicate::Ogt, Op::FOrdGreaterThan),
    (FloatPredicate::Oge, Op::FOrdGreaterThanEqual),
    (FloatPredicate::Olt, Op::FOrdLessThan),
    (FloatPredicate::Ole, Op::FOrdLessThanEqual),
    (FloatPredicate::One, Op::FOrdNotEqual),
    (FloatPredicate::Ord, Op::Ordered),
    (FloatPredicate::Uno, Op::Unordered),
    (FloatPredicate::Ueq, Op::FUnordEqual),
    (FloatPredicate::Ugt, Op::FUnordGreaterThan),
    (FloatPredicate::Uge, Op::FUnordGreaterThanEqual),
    (FloatPredicate::Ult, Op::FUnordLessThan),
    (FloatPredicate::Ule, Op::FUnordLessThanEqual),
    (FloatPredicate::Une, Op::FUnordNotEqual),
]);

/// `OpUConvert`, `OpSConvert` and `OpFConvert` narrow as well as widen; their first rows are those that widen.
pub const CASTS: Table<Opcode, Op> = Table(&[
    (Opcode::ZExt, Op::UConvert),
    (Opcode::SExt, Op::SConvert),
    (Opcode::Trunc, Op::UConvert),
    (Opcode::FPExt, Op::FConvert),
    (Opcode::FPTrunc, Op::FConvert),
    (Opcode::FPToUI, Op::ConvertFToU),
    (Opcode::FPToSI, Op::ConvertFToS),
    (Opcode::UIToFP, Op::ConvertUToF),
    (Opcode::SIToFP, Op::ConvertSToF),
    (Opcode::PtrToInt, Op::ConvertPtrToU),
    (Opcode::PtrToAddr, Op::ConvertPtrToU),
    (Opcode::IntToPtr, Op::ConvertUToPtr),
    (Opcode::BitCast, Op::Bitcast),
    (Opcode::AddrSpaceCast, Op::PtrCastToGeneric),
    (Opcode::AddrSpaceCast, Op::GenericCastToPtr),
    (Opcode::AddrSpaceCast, Op::PtrCastToCrossWorkgroupALTERA),
    (Opcode::AddrSpaceCast, Op::CrossWorkgroupCastToPtrALTERA),
]);

pub const ADDRESS_SPACES: Table<AddressSpace, StorageClass> = Table(&[
    (Spir::PRIVATE, StorageClass::Function),
    (Spir::GLOBAL, StorageClass::CrossWorkgroup),
    (Spir::CONSTANT, StorageClass::UniformConstant),
    (Spir::LOCAL, StorageClass::Workgroup),
    (Spir::GENERIC, StorageClass::Generic),
    (Spir::GLOBAL_DEVICE, StorageClass::DeviceOnlyALTERA),
    (Spir::GLOBAL_HOST, StorageClass::HostOnlyALTERA),
    (Spir::INPUT, StorageClass::Input),
    (Spir::CODE, StorageClass::CodeSectionINTEL),
]);

pub const ATOMICS: Table<RmwOp, Op> = Table(&[
    (RmwOp::Xchg, Op::AtomicExchange),
    (RmwOp::Add, Op::AtomicIAdd),
    (RmwOp::Sub, Op::AtomicISub),
    (RmwOp::And, Op::AtomicAnd),
    (RmwOp::Or, Op::AtomicOr),
    (RmwOp::Xor, Op::AtomicXor),
    (RmwOp::Max, Op::AtomicSMax),
    (RmwOp::Min, Op::AtomicSMin),
    (RmwOp::UMax, Op::AtomicUMax),
    (RmwOp::UMin, Op::AtomicUMin),
    (RmwOp::FAdd, Op::AtomicFAddEXT),
    (RmwOp::FMax, Op::AtomicFMaxEXT),
    (RmwOp::FMin, Op::AtomicFMinEXT),
]);

/// The orderings that are not relaxed.
pub const ORDERINGS: Table<Ordering, MemorySemantics> = Table(&[
    (Ordering::Acquire, MemorySemantics::ACQUIRE),
    (Ordering::Release, MemorySemantics::RELEASE),
    (Ordering::AcqRel, MemorySemantics::ACQUIRE_RELEASE),
    (Ordering::SeqCst, MemorySemantics::SEQUENTIALLY_CONSISTENT),
]);

/// `Fast` grants everything, so only all of LLVM's flags together give it.
pub const FAST_MATH: Table<FastMath, FPFastMathMode> = Table(&[
    (FastMath::NNAN, FPFastMathMode::NOT_NAN),
    (FastMath::NINF, FPFastMathMode::NOT_INF),
    (FastMath::NSZ, FPFastMathMode::NSZ),
    (FastMath::ARCP, FPFastMathMode::ALLOW_RECIP),
    (FastMath::all(), FPFastMathMode::FAST),
]);

/// The flags that need an extension.
pub const FAST_MATH_EXTENDED: Table<FastMath, FPFastMathMode> =
    Table(&[(FastMath::CONTRACT, FPFastMathMode::ALLOW_CONTRACT), (FastMath::REASSOC, FPFastMathMode::ALLOW_REASSOC)]);

pub const FUNCTION_ATTRIBUTES: Table<&str, FunctionControl> =
    Table(&[("alwaysinline", FunctionControl::INLINE), ("noinline", FunctionControl::DONT_INLINE)]);

/// `captures` corresponds only as `captures(none)`.
pub const PARAMETER_ATTRIBUTES: Table<&str, FunctionParameterAttribute> = Table(&[
    ("zeroext", FunctionParameterAttribute::Zext),
    ("signext", FunctionParameterAttribute::Sext),
    ("byval", FunctionParameterAttribute::ByVal),
    ("sret", FunctionParameterAttribute::Sret),
    ("noalias", FunctionParameterAttribute::NoAlias),
    ("captures", FunctionParameterAttribute::NoCapture),
    ("readonly", FunctionParameterAttribute::NoWrite),
    ("readnone", FunctionParameterAttribute::NoReadWrite),
]);

/// The decoration that has a literal where this one has the id of a constant.
pub fn literal_form(decoration: spirv::Decoration) -> Option<spirv::Decoration> {
    match decoration {
        spirv::Decoration::AlignmentId => Some(spirv::Decoration::Alignment),
        spirv::Decoration::MaxByteOffsetId => Some(spirv::Decoration::MaxByteOffset),
        _ => None,
    }
}
