//! LLVM's enumerations and flags.

use crate::llvm_sys;

/// Declares an enum with the variants of one of the C API's, and the conversions both ways.
///
/// A variant that only some LLVMs have follows the condition for them, with the number that it takes in the others.
/// After `also` come enumerators that some have for what is one variant here.
macro_rules! mirror {
    (
        $(#[$doc:meta])* $name:ident: $raw:ident; $($variant:ident = $raw_variant:ident,)*
        $([$has:meta] $rare:ident = $raw_rare:ident or $number:literal,)*
        $(; also [$has_parts:meta] $whole:ident = $($raw_part:ident)|+,)?
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum $name {
            $($variant = llvm_sys::$raw::$raw_variant as u8,)*
            $(
                #[cfg($has)]
                $rare = llvm_sys::$raw::$raw_rare as u8,
                #[cfg(not($has))]
                $rare = $number,
            )*
        }

        impl From<llvm_sys::$raw> for $name {
            #[inline]
            fn from(raw: llvm_sys::$raw) -> Self {
                match raw {
                    $(llvm_sys::$raw::$raw_variant => Self::$variant,)*
                    $(#[cfg($has)] llvm_sys::$raw::$raw_rare => Self::$rare,)*
                    $(#[cfg($has_parts)] $(llvm_sys::$raw::$raw_part)|+ => Self::$whole,)?
                }
            }
        }

        impl From<$name> for llvm_sys::$raw {
            fn from(value: $name) -> Self {
                match value {
                    $($name::$variant => Self::$raw_variant,)*
                    $(
                        #[cfg($has)]
                        $name::$rare => Self::$raw_rare,
                        #[cfg(not($has))]
                        $name::$rare => panic!("this LLVM has no {value:?}"),
                    )*
                }
            }
        }
    };
}

mirror! {
    /// The operation of an instruction or a constant expression.
    Opcode: LLVMOpcode;
    Ret = LLVMRet, Switch = LLVMSwitch, IndirectBr = LLVMIndirectBr, Invoke = LLVMInvoke,
    Unreachable = LLVMUnreachable, CallBr = LLVMCallBr, FNeg = LLVMFNeg, Add = LLVMAdd, FAdd = LLVMFAdd,
    Sub = LLVMSub, FSub = LLVMFSub, Mul = LLVMMul, FMul = LLVMFMul, UDiv = LLVMUDiv, SDiv = LLVMSDiv, FDiv = LLVMFDiv,
    URem = LLVMURem, SRem = LLVMSRem, FRem = LLVMFRem, Shl = LLVMShl, LShr = LLVMLShr, AShr = LLVMAShr, And = LLVMAnd,
    Or = LLVMOr, Xor = LLVMXor, Alloca = LLVMAlloca, Load = LLVMLoad, Store = LLVMStore,
    GetElementPtr = LLVMGetElementPtr, Trunc = LLVMTrunc, ZExt = LLVMZExt, SExt = LLVMSExt, FPToUI = LLVMFPToUI,
    FPToSI = LLVMFPToSI, UIToFP = LLVMUIToFP, SIToFP = LLVMSIToFP, FPTrunc = LLVMFPTrunc, FPExt = LLVMFPExt,
    PtrToInt = LLVMPtrToInt, IntToPtr = LLVMIntToPtr, BitCast = LLVMBitCast,
    AddrSpaceCast = LLVMAddrSpaceCast, ICmp = LLVMICmp, FCmp = LLVMFCmp, Phi = LLVMPHI, Call = LLVMCall,
    Select = LLVMSelect, UserOp1 = LLVMUserOp1, UserOp2 = LLVMUserOp2, VAArg = LLVMVAArg,
    ExtractElement = LLVMExtractElement, InsertElement = LLVMInsertElement, ShuffleVector = LLVMShuffleVector,
    ExtractValue = LLVMExtractValue, InsertValue = LLVMInsertValue, Freeze = LLVMFreeze, Fence = LLVMFence,
    CmpXchg = LLVMAtomicCmpXchg, AtomicRmw = LLVMAtomicRMW, Resume = LLVMResume, LandingPad = LLVMLandingPad,
    CleanupRet = LLVMCleanupRet, CatchRet = LLVMCatchRet, CatchPad = LLVMCatchPad, CleanupPad = LLVMCleanupPad,
    CatchSwitch = LLVMCatchSwitch,
    [not(feature = "llvm21")] PtrToAddr = LLVMPtrToAddr or 69,
    [not(feature = "llvm23")] Br = LLVMBr or 2,
    ; also [feature = "llvm23"] Br = LLVMUncondBr | LLVMCondBr,
}

mirror! {
    /// The class of a type.
    TypeKind: LLVMTypeKind;
    Void = LLVMVoidTypeKind, Half = LLVMHalfTypeKind, Float = LLVMFloatTypeKind, Double = LLVMDoubleTypeKind,
    X86Fp80 = LLVMX86_FP80TypeKind, Fp128 = LLVMFP128TypeKind, PpcFp128 = LLVMPPC_FP128TypeKind,
    Label = LLVMLabelTypeKind, Integer = LLVMIntegerTypeKind, Function = LLVMFunctionTypeKind,
    Struct = LLVMStructTypeKind, Array = LLVMArrayTypeKind, Pointer = LLVMPointerTypeKind,
    Vector = LLVMVectorTypeKind, Metadata = LLVMMetadataTypeKind, Token = LLVMTokenTypeKind,
    ScalableVector = LLVMScalableVectorTypeKind, BFloat = LLVMBFloatTypeKind, X86Amx = LLVMX86_AMXTypeKind,
    TargetExt = LLVMTargetExtTypeKind,
    [feature = "llvm23"] Byte = LLVMByteTypeKind or 200,
}

mirror! {
    /// The class of a value. A `WrappedAddress` is `ptrauth`, `no_cfi` or `dso_local_equivalent`.
    ValueKind: LLVMValueKind;
    Argument = LLVMArgumentValueKind, Block = LLVMBasicBlockValueKind, MemoryUse = LLVMMemoryUseValueKind,
    MemoryDef = LLVMMemoryDefValueKind, MemoryPhi = LLVMMemoryPhiValueKind, Function = LLVMFunctionValueKind,
    Alias = LLVMGlobalAliasValueKind, IFunc = LLVMGlobalIFuncValueKind, Variable = LLVMGlobalVariableValueKind,
    BlockAddress = LLVMBlockAddressValueKind, Expression = LLVMConstantExprValueKind,
    Array = LLVMConstantArrayValueKind, Struct = LLVMConstantStructValueKind, Vector = LLVMConstantVectorValueKind,
    Undef = LLVMUndefValueValueKind, Zero = LLVMConstantAggregateZeroValueKind,
    DataArray = LLVMConstantDataArrayValueKind, DataVector = LLVMConstantDataVectorValueKind,
    Int = LLVMConstantIntValueKind, Float = LLVMConstantFPValueKind, Null = LLVMConstantPointerNullValueKind,
    TokenNone = LLVMConstantTokenNoneValueKind, Metadata = LLVMMetadataAsValueValueKind,
    InlineAsm = LLVMInlineAsmValueKind, Instruction = LLVMInstructionValueKind,
    TargetNone = LLVMConstantTargetNoneValueKind, WrappedAddress = LLVMConstantPtrAuthValueKind,
    Poison = LLVMPoisonValueKind,
    [feature = "llvm23"] Byte = LLVMConstantByteValueKind or 200,
}

mirror! {
    /// The linkage of a global. Those after `Common` are the C API's relics, which no module has.
    Linkage: LLVMLinkage;
    External = LLVMExternalLinkage, AvailableExternally = LLVMAvailableExternallyLinkage,
    LinkOnceAny = LLVMLinkOnceAnyLinkage, LinkOnceOdr = LLVMLinkOnceODRLinkage, WeakAny = LLVMWeakAnyLinkage,
    WeakOdr = LLVMWeakODRLinkage, Appending = LLVMAppendingLinkage, Internal = LLVMInternalLinkage,
    Private = LLVMPrivateLinkage, ExternalWeak = LLVMExternalWeakLinkage, Common = LLVMCommonLinkage,
    AutoHide = LLVMLinkOnceODRAutoHideLinkage, DllImport = LLVMDLLImportLinkage, DllExport = LLVMDLLExportLinkage,
    Ghost = LLVMGhostLinkage, LinkerPrivate = LLVMLinkerPrivateLinkage,
    LinkerPrivateWeak = LLVMLinkerPrivateWeakLinkage,
}

mirror! {
    /// The predicate of `icmp`.
    IntPredicate: LLVMIntPredicate;
    Eq = LLVMIntEQ, Ne = LLVMIntNE, Ugt = LLVMIntUGT, Uge = LLVMIntUGE, Ult = LLVMIntULT, Ule = LLVMIntULE,
    Sgt = LLVMIntSGT, Sge = LLVMIntSGE, Slt = LLVMIntSLT, Sle = LLVMIntSLE,
}

mirror! {
    /// The predicate of `fcmp`.
    FloatPredicate: LLVMRealPredicate;
    False = LLVMRealPredicateFalse, True = LLVMRealPredicateTrue, Oeq = LLVMRealOEQ, Ogt = LLVMRealOGT,
    Oge = LLVMRealOGE, Olt = LLVMRealOLT, Ole = LLVMRealOLE, One = LLVMRealONE, Ord = LLVMRealORD, Uno = LLVMRealUNO,
    Ueq = LLVMRealUEQ, Ugt = LLVMRealUGT, Uge = LLVMRealUGE, Ult = LLVMRealULT, Ule = LLVMRealULE, Une = LLVMRealUNE,
}

mirror! {
    /// The ordering of a memory access.
    Ordering: LLVMAtomicOrdering;
    NotAtomic = LLVMAtomicOrderingNotAtomic, Unordered = LLVMAtomicOrderingUnordered,
    Monotonic = LLVMAtomicOrderingMonotonic, Acquire = LLVMAtomicOrderingAcquire, Release = LLVMAtomicOrderingRelease,
    AcqRel = LLVMAtomicOrderingAcquireRelease, SeqCst = LLVMAtomicOrderingSequentiallyConsistent,
}

mirror! {
    /// The operation of `atomicrmw`.
    RmwOp: LLVMAtomicRMWBinOp;
    Xchg = LLVMAtomicRMWBinOpXchg, Add = LLVMAtomicRMWBinOpAdd, Sub = LLVMAtomicRMWBinOpSub,
    And = LLVMAtomicRMWBinOpAnd, Nand = LLVMAtomicRMWBinOpNand, Or = LLVMAtomicRMWBinOpOr,
    Xor = LLVMAtomicRMWBinOpXor, Max = LLVMAtomicRMWBinOpMax, Min = LLVMAtomicRMWBinOpMin,
    UMax = LLVMAtomicRMWBinOpUMax, UMin = LLVMAtomicRMWBinOpUMin, FAdd = LLVMAtomicRMWBinOpFAdd,
    FSub = LLVMAtomicRMWBinOpFSub, FMax = LLVMAtomicRMWBinOpFMax, FMin = LLVMAtomicRMWBinOpFMin,
    UIncWrap = LLVMAtomicRMWBinOpUIncWrap, UDecWrap = LLVMAtomicRMWBinOpUDecWrap,
    USubCond = LLVMAtomicRMWBinOpUSubCond, USubSat = LLVMAtomicRMWBinOpUSubSat, FMaximum = LLVMAtomicRMWBinOpFMaximum,
    FMinimum = LLVMAtomicRMWBinOpFMinimum,
    [feature = "llvm23"] FMaximumNum = LLVMAtomicRMWBinOpFMaximumNum or 200,
    [feature = "llvm23"] FMinimumNum = LLVMAtomicRMWBinOpFMinimumNum or 201,
}

impl Opcode {
    pub fn is_binary(self) -> bool {
        use Opcode::*;
        matches!(self, Add | Sub | Mul | UDiv | SDiv | URem | SRem | Shl | LShr | AShr | And | Or | Xor)
            || matches!(self, FAdd | FSub | FMul | FDiv | FRem)
    }

    pub fn is_cast(self) -> bool {
        use Opcode::*;
        matches!(self, Trunc | ZExt | SExt | FPToUI | FPToSI | UIToFP | SIToFP | FPTrunc | FPExt)
            || matches!(self, PtrToInt | PtrToAddr | IntToPtr | BitCast | AddrSpaceCast)
    }
}

impl IntPredicate {
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Sgt | Self::Sge | Self::Slt | Self::Sle)
    }
}

impl Linkage {
    pub fn is_local(self) -> bool {
        matches!(self, Self::Internal | Self::Private)
    }
}

/// The calling convention of a function or a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallingConvention(pub u32);

impl CallingConvention {
    pub const C: Self = Self(0);
    pub const PTX_KERNEL: Self = Self(71);
    pub const SPIR_FUNC: Self = Self(75);
    pub const SPIR_KERNEL: Self = Self(76);
}

bitflags::bitflags! {
    /// The promises of `getelementptr`. `INBOUNDS` implies `NUSW`, and LLVM reports both.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct GepFlags: u32 {
        const INBOUNDS = 1;
        const NUSW = 2;
        const NUW = 4;
    }

    /// Fast-math flags.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct FastMath: u32 {
        const REASSOC = 1;
        const NNAN = 2;
        const NINF = 4;
        const NSZ = 8;
        const ARCP = 16;
        const CONTRACT = 32;
        const AFN = 64;
    }
}
