//! What a caller can choose about a translation.

use serde::{Deserialize, Serialize};

use crate::{Containment, Device, Extensions, Linking, Target, Version, Warnings};

pub(crate) const DEFAULT_STACK_SIZE: u32 = 32 << 10;

/// The options of both directions. Start from `Options::default()` and set fields.
///
/// The defaults are those of the `llvm-spirv-rs` command. A direction ignores the options of the other.
///
/// # Examples
///
/// ```
/// use llvm_spirv_rs::{Encoding, FpContract, Options, Version, to_spirv};
///
/// let mut options = Options::default();
/// options.exact_version = Some(Version::V1_2);
/// options.fp_contract = FpContract::Off;
///
/// let ir = br#"target triple = "spir64"  define spir_kernel void @idle() { ret void }"#;
/// let assembly = to_spirv(ir, Encoding::Text, &options)?;
/// let assembly = String::from_utf8_lossy(&assembly);
/// assert!(assembly.contains("Version: 1.2") && assembly.contains("ContractionOff"));
/// # Ok::<(), llvm_spirv_rs::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The kind of driver that will run the SPIR-V.
    pub target: Target,
    /// What that driver's device has or lacks.
    pub device: Device,
    /// The latest SPIR-V version to write or to accept.
    pub max_version: Option<Version>,
    /// Write exactly this version instead of the lowest that serves.
    pub exact_version: Option<Version>,
    /// The extensions that the output may use.
    pub extensions: Extensions,
    /// Whether floating-point operations may be fused.
    pub fp_contract: FpContract,
    /// Whether LLVM intrinsics may become OpenCL.std instructions.
    pub use_opencl_std: bool,
    /// Write `llvm.fmuladd` as OpenCL.std's `mad` instead of a multiplication and an addition.
    pub fmuladd_as_mad: bool,
    /// Name prefixes of intrinsics that become imports if they have no translation.
    pub unknown_intrinsic_prefixes: Vec<String>,
    /// Carry `kernel_arg_type` and `kernel_arg_type_qual` through `OpString`.
    pub kernel_arg_type_strings: bool,
    /// The bytes of private memory for each cycle of recursive functions, and for a function's run-time `alloca`s.
    pub stack_size: u32,
    /// The instruction set in which debug info is written.
    pub debug_set: DebugSet,
    /// Write DWARF operations that only [`DebugSet::Shader200`] has in the other sets too.
    pub extra_debug_operations: bool,
    /// How builtins are spelt in LLVM IR that is read from SPIR-V.
    pub target_env: TargetEnv,
    /// How builtin variables are spelt with [`TargetEnv::SpirvIr`].
    pub builtin_format: BuiltinFormat,
    /// How `OpIAddCarry` and `OpISubBorrow` are read, and whether they are written.
    pub carry_form: CarryForm,
    /// Values for specialisation constants. The last for an id wins.
    pub spec_constants: Vec<SpecConstant>,
    /// Give kernels `kernel_arg_name` metadata.
    pub kernel_arg_names: bool,
    /// Keep local variables in registers where that is possible, as LLVM's `mem2reg` does.
    pub promote_allocas: bool,
    /// Carry the attributes and metadata of functions and variables through `NonSemantic.AuxData`.
    pub auxiliary_data: bool,
    /// Read functions, and pointers to them, into address space 9 instead of 0.
    pub code_address_space: bool,
    /// Print the IR to standard error after the passes of these names, which may change in any release.
    pub print_after: Vec<String>,
    /// Further inputs, and which kernels to keep, on the way to SPIR-V.
    pub linking: Linking,
    /// Where warnings go, if they are wanted.
    #[serde(skip)]
    pub warnings: Option<Warnings>,
    /// Whether LLVM's verifier checks the IR that is read or written. Turn it off only for IR that is known to be valid:
    /// other IR can then crash the translator, or give a wrong result.
    pub verify: bool,
    /// How a crash is kept from the caller.
    pub containment: Containment,
}

impl Options {
    /// Whether the intrinsic of this name may become an import.
    #[doc(hidden)]
    pub fn may_import(&self, intrinsic: &[u8]) -> bool {
        self.unknown_intrinsic_prefixes.iter().any(|prefix| intrinsic.starts_with(prefix.as_bytes()))
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            target: Target::default(),
            device: Device::default(),
            max_version: None,
            exact_version: None,
            extensions: Extensions::default(),
            fp_contract: FpContract::default(),
            use_opencl_std: true,
            fmuladd_as_mad: true,
            unknown_intrinsic_prefixes: Vec::new(),
            kernel_arg_type_strings: false,
            stack_size: DEFAULT_STACK_SIZE,
            debug_set: DebugSet::default(),
            extra_debug_operations: false,
            target_env: TargetEnv::default(),
            builtin_format: BuiltinFormat::default(),
            carry_form: CarryForm::default(),
            spec_constants: Vec::new(),
            kernel_arg_names: false,
            promote_allocas: false,
            auxiliary_data: false,
            code_address_space: false,
            print_after: Vec::new(),
            linking: Linking::default(),
            warnings: None,
            verify: true,
            containment: Containment::default(),
        }
    }
}

/// Whether a consumer may fuse floating-point operations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FpContract {
    /// Only in kernels whose IR allows it.
    #[default]
    On,
    /// In no kernel.
    Off,
    /// In every kernel.
    Fast,
}

/// An extended instruction set for debug info.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DebugSet {
    /// `SPIRV.debug`, which old releases of llvm-spirv read and SPIRV-Tools does not.
    Legacy,
    /// `OpenCL.DebugInfo.100`.
    #[default]
    OpenCl100,
    /// `NonSemantic.Shader.DebugInfo.100`.
    Shader100,
    /// `NonSemantic.Shader.DebugInfo.200`, which adds what Fortran needs.
    Shader200,
}

/// A spelling of builtins in LLVM IR.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TargetEnv {
    /// OpenCL C 1.2 names.
    #[default]
    OpenCl12,
    /// OpenCL C 2.0 names.
    OpenCl20,
    /// `__spirv_*` names.
    SpirvIr,
}

/// A spelling of SPIR-V's builtin variables in LLVM IR.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BuiltinFormat {
    /// Calls of `__spirv_BuiltIn*` functions.
    #[default]
    Function,
    /// Loads from `__spirv_BuiltIn*` globals.
    Global,
}

/// A spelling of carries and borrows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum CarryForm {
    /// `llvm.uadd.with.overflow` and `llvm.usub.with.overflow`.
    #[default]
    Intrinsic,
    /// Calls of `__spirv_IAddCarry` and `__spirv_ISubBorrow`.
    Call,
    /// Like `Intrinsic`, but SPIR-V is written with plain arithmetic and a comparison. PoCL needs this.
    Compare,
}

/// A value for the specialisation constant with a given `SpecId`.
///
/// # Examples
///
/// ```
/// use llvm_spirv_rs::{Encoding, Options, SpecConstant, to_llvm, to_spirv};
///
/// let ir = br#"
///     target triple = "spir64"
///     declare spir_func float @_Z20__spirv_SpecConstantif(i32, float)
///     define spir_func float @scale() {
///       %scale = call spir_func float @_Z20__spirv_SpecConstantif(i32 7, float 1.0)
///       ret float %scale
///     }"#;
/// let mut options = Options::default();
/// let spirv = to_spirv(ir, Encoding::Binary, &options)?;
///
/// options.spec_constants.push(SpecConstant::new(7, 32, 2.5_f32.to_bits().into()));
/// let specialised = to_llvm(&spirv, Encoding::Text, &options)?;
/// assert!(String::from_utf8_lossy(&specialised).contains("ret float 2.5"));
/// # Ok::<(), llvm_spirv_rs::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SpecConstant {
    /// The constant's `SpecId`.
    pub id: u32,
    /// The width of the value in bits; 1 for a Boolean.
    pub width: u32,
    /// The value's bit pattern, zero-extended.
    pub bits: u64,
}

impl SpecConstant {
    /// A value of `width` bits for the constant with this `id`.
    pub fn new(id: u32, width: u32, bits: u64) -> Self {
        Self { id, width, bits }
    }
}
