//! The flags of `llvm-spirv-rs`.

use anyhow::{Result, ensure};
use clap::{
    ArgAction, Parser, ValueEnum,
    builder::{BoolishValueParser, PossibleValuesParser},
};

use super::{
    shared::{FP_CONTRACT, SharedFlags, one_of},
    spec_constants,
};
use crate::{
    BuiltinFormat, CarryForm, DebugSet, Encoding, FpContract, Keep, OptLevel, Options, Target, TargetEnv, Version,
    flags::Plan, task::Task,
};

const FORWARD: &str = "LLVM IR to SPIR-V";
const REVERSE: &str = "SPIR-V to LLVM IR (-r)";
const INSPECTING: &str = "Looking at SPIR-V";
const DEBUGGING: &str = "Finding faults";

/// The name keeps clap from giving a nested `Option` its own meaning.
type Level = Option<OptLevel>;

#[derive(Parser)]
#[command(args_override_self = true)]
pub struct SpirvFlags {
    /// Translate SPIR-V to LLVM IR
    #[arg(short, conflicts_with_all = ["only", "only_kernels"])]
    reverse: bool,

    /// Write text: SPIR-V assembly, or with -r LLVM's
    #[arg(short = 'S', conflicts_with_all = ["spirv_text", "to_text", "to_binary"])]
    text: bool,

    /// The same as -S, except that it does nothing with -r
    #[arg(long, conflicts_with_all = ["spirv_text", "to_text", "to_binary"])]
    spirv_tools_dis: bool,

    /// Write SPIR-V in llvm-spirv's own text format, .spt
    #[arg(long)]
    spirv_text: bool,

    /// Write the LLVM IR that the SPIR-V writer would be given [default name: NAME.regularized.bc]
    #[arg(short = 's', conflicts_with_all = ["reverse", "emit"])]
    regularize: bool,

    /// First optimise for a GPU, as in -O3; the helper does that for the command
    #[arg(short = 'O', long, value_name = "LEVEL", default_missing_value = "2", num_args = 0..=1, require_equals = true,
        conflicts_with_all = ["reverse", "to_text", "to_binary"], value_parser = one_of(
        &[("0", None), ("1", Some(OptLevel::O1)), ("2", Some(OptLevel::O2)), ("3", Some(OptLevel::O3))]))]
    optimize: Option<Level>,

    /// The latest SPIR-V version to write or to accept, from 1.0 to 1.6
    #[arg(long, value_name = "VERSION")]
    spirv_max_version: Option<Version>,

    /// Carry kernel_arg_type and kernel_arg_type_qual metadata through OpString
    #[arg(long)]
    preserve_ocl_kernel_arg_type_metadata_through_string: bool,

    /// Carry the attributes and metadata of functions and variables through NonSemantic.AuxData
    #[arg(long)]
    spirv_preserve_auxdata: bool,

    /// The kind of driver: OpenCL, OpenCL 3.0 without its optional parts, or Vulkan 1.3; the last two also take SPIR-V
    #[arg(long, value_name = "DRIVER", default_value = "opencl", conflicts_with_all = ["reverse", "to_text", "to_binary"], help_heading = FORWARD, value_parser = one_of(
        &[("opencl", Target::OpenCl), ("opencl-core", Target::OpenClCore), ("vulkan", Target::Vulkan)]))]
    target: Target,

    /// What the device has or lacks, such as +warps,-float64 [default: what every driver of the target takes]
    ///
    /// float64         double (default)
    /// int64-atomics   atomic operations on 64 bits, in place of locks
    /// float-atomics   atomic addition of float, in place of a loop
    /// fma             a truly fused multiply-add, in place of software
    /// subnormals16, subnormals32, subnormals64
    ///                 a mode that keeps subnormal numbers of that width
    /// warps           sub-groups of 32 lanes or a multiple, in place of shared memory
    /// reconvergence   maximal reconvergence
    /// masked-loads    any driver but lavapipe, whose loads need a detour
    /// cooperative-matrix
    ///                 products of 16 by 16 matrices, for CUDA's wmma; it needs warps
    /// clock           a clock for each sub-group, for CUDA's clock64
    /// sub-groups      OpenCL's sub-groups, where a whole work-group reaches them (default)
    ///
    /// OpenCL has only warps and sub-groups, and Vulkan all but sub-groups.
    #[arg(long, value_name = "LIST", allow_hyphen_values = true, verbatim_doc_comment, conflicts_with = "reverse", help_heading = FORWARD)]
    device: Vec<String>,

    /// Write exactly this version [default: the lowest that serves]
    #[arg(long, value_name = "VERSION", help_heading = FORWARD)]
    spirv_version: Option<Version>,

    /// The extensions that the output may use, such as +all,-SPV_KHR_untyped_pointers [default: none]
    #[arg(long, value_name = "LIST", allow_hyphen_values = true, help_heading = FORWARD)]
    spirv_ext: Vec<String>,

    /// Whether floating-point operations may be fused: as the IR says, never, or always
    #[arg(long, value_name = "MODE", default_value = "on", help_heading = FORWARD,
        value_parser = one_of(FP_CONTRACT))]
    spirv_fp_contract: FpContract,

    /// The extended instruction set that LLVM's maths intrinsics may use
    #[arg(long, value_name = "SET", default_value = "OpenCL.std", action = ArgAction::Set, help_heading = FORWARD,
        value_parser = one_of(&[("OpenCL.std", true), ("none", false)]))]
    spirv_ext_inst: bool,

    /// Write llvm.fmuladd as OpenCL.std's mad, instead of a multiplication and an addition
    #[arg(long, value_name = "BOOL", default_value = "true", default_missing_value = "true", num_args = 0..=1,
        require_equals = true, action = ArgAction::Set, value_parser = BoolishValueParser::new(), help_heading = FORWARD)]
    spirv_replace_fmuladd_with_ocl_mad: bool,

    /// Import the intrinsics that have no translation: all, or those that start with one of these prefixes
    #[arg(long, value_name = "PREFIXES", default_missing_value = "", num_args = 0..=1, require_equals = true,
        value_delimiter = ',', help_heading = FORWARD)]
    spirv_allow_unknown_intrinsics: Vec<String>,

    /// First keep local variables in registers where that is possible
    #[arg(long, help_heading = FORWARD)]
    spirv_mem2reg: bool,

    /// The private memory for recursion and for allocas of run-time size; a work-item that needs more stops
    #[arg(long, value_name = "BYTES", default_value_t = Options::default().stack_size, help_heading = FORWARD,
        value_parser = clap::value_parser!(u32).range(1..=1 << 30))]
    spirv_stack_size: u32,

    /// The instruction set for debug info
    #[arg(long, value_name = "SET", default_value = "ocl-100", help_heading = FORWARD, value_parser = one_of(&[
        ("legacy", DebugSet::Legacy), ("ocl-100", DebugSet::OpenCl100),
        ("nonsemantic-shader-100", DebugSet::Shader100), ("nonsemantic-shader-200", DebugSet::Shader200)]))]
    spirv_debug_info_version: DebugSet,

    /// Write DWARF operations that the chosen set lacks; other tools may refuse them
    #[arg(long, help_heading = FORWARD)]
    spirv_allow_extra_diexpressions: bool,

    /// How builtins are spelt: as in OpenCL C 1.2 or 2.0, or as __spirv_* calls
    #[arg(long, value_name = "ENV", default_value = "CL1.2", help_heading = REVERSE, value_parser = one_of(
        &[("CL1.2", TargetEnv::OpenCl12), ("CL2.0", TargetEnv::OpenCl20), ("SPV-IR", TargetEnv::SpirvIr)]))]
    spirv_target_env: TargetEnv,

    /// How builtin variables are spelt under SPV-IR
    #[arg(long, value_name = "FORM", default_value = "function", help_heading = REVERSE,
        value_parser = one_of(&[("function", BuiltinFormat::Function), ("global", BuiltinFormat::Global)]))]
    spirv_builtin_format: BuiltinFormat,

    /// Carry and borrow: with -r, llvm.uadd.with.overflow or calls of __spirv_IAddCarry; compare writes that intrinsic as a comparison
    #[arg(long, value_name = "FORM", default_value = "intrinsic", value_parser = one_of(
        &[("intrinsic", CarryForm::Intrinsic), ("call", CarryForm::Call), ("compare", CarryForm::Compare)]))]
    spirv_carry_form: CarryForm,

    /// Values for specialisation constants, such as "3:i32:42 4:f32:2.5"; 0x gives a bit pattern
    #[arg(long, value_name = "ID:TYPE:VALUE ...", help_heading = REVERSE)]
    spec_const: Vec<String>,

    /// Give kernels kernel_arg_name metadata
    #[arg(long, help_heading = REVERSE)]
    spirv_gen_kernel_arg_name_md: bool,

    /// Put functions, and pointers to them, in address space 9
    #[arg(long, help_heading = REVERSE)]
    spirv_emit_function_ptr_addr_space: bool,

    /// Convert SPIR-V to llvm-spirv's own text format
    #[arg(long, conflicts_with_all = ["reverse", "regularize", "to_binary"], help_heading = INSPECTING)]
    to_text: bool,

    /// Convert SPIR-V in either text format to a binary
    #[arg(long, conflicts_with_all = ["reverse", "regularize"], help_heading = INSPECTING)]
    to_binary: bool,

    /// Run LLVM's verifier after each pass of the legaliser
    #[arg(long, help_heading = DEBUGGING)]
    spirv_verify_regularize_passes: bool,

    // Switches in llvm-spirv for what is always done here.
    #[arg(long, hide = true)]
    spirv_lower_const_expr: bool,
    #[arg(long, hide = true)]
    spirv_expand_step: bool,
    #[arg(long, hide = true)]
    spirv_erase_cl_md: bool,

    /// Write something other than the translation
    #[arg(long, value_name = "WHAT", conflicts_with = "reverse", help_heading = DEBUGGING)]
    emit: Option<Emit>,

    /// Print the IR to standard error after each of these passes of the legaliser
    #[arg(long, value_name = "PASS", value_delimiter = ',', conflicts_with_all = ["reverse", "to_text", "to_binary"], help_heading = DEBUGGING,
        value_parser = PossibleValuesParser::new(pass_names()))]
    print_after: Vec<String>,

    #[command(flatten)]
    shared: SharedFlags,
}

/// Those of both targets, each once.
fn pass_names() -> Vec<&'static str> {
    let only_in_vulkan = to_vulkan::pass_names().filter(|name| to_opencl::pass_names().all(|other| other != *name));
    to_opencl::pass_names().chain(only_in_vulkan).chain(["all"]).collect()
}

#[derive(Clone, Copy, ValueEnum)]
enum Emit {
    /// The LLVM IR that the SPIR-V writer would be given
    LegalIr,
}

impl SpirvFlags {
    pub fn plan(&self) -> Result<Plan> {
        let (task, options) = (self.task(), self.options()?);
        ensure!(
            options.linking.keep == Keep::All || !matches!(task, Task::RecodeSpirv(_)),
            "--to-text and --to-binary take one module, whole"
        );
        Ok(Plan {
            task,
            options,
            level: self.optimize.flatten(),
            helper: self.shared.helper.clone(),
            verifies_passes: self.spirv_verify_regularize_passes,
        })
    }

    fn task(&self) -> Task {
        let of_llvm = if self.text { Encoding::Text } else { Encoding::Binary };
        let of_spirv = match self {
            Self { to_binary: true, .. } => Encoding::Binary,
            Self { text: true, .. } | Self { spirv_tools_dis: true, .. } => Encoding::Text,
            Self { to_text: true, .. } | Self { spirv_text: true, .. } => Encoding::Spt,
            _ => Encoding::Binary,
        };
        match self {
            Self { emit: Some(Emit::LegalIr), .. } => Task::LegalIr { stop_after: None },
            Self { to_text: true, .. } | Self { to_binary: true, .. } => Task::RecodeSpirv(of_spirv),
            Self { reverse: true, .. } => Task::ToLlvm(of_llvm),
            Self { regularize: true, .. } => Task::Regularize(of_llvm),
            _ => Task::ToSpirv(of_spirv),
        }
    }

    fn options(&self) -> Result<Options> {
        let mut options = Options::default();
        options.target = self.target;
        self.device.iter().try_for_each(|list| options.device.apply(list))?;
        options.max_version = self.spirv_max_version;
        options.exact_version = self.spirv_version;
        self.spirv_ext.iter().try_for_each(|list| options.extensions.apply(list))?;
        options.fp_contract = self.spirv_fp_contract;
        options.use_opencl_std = self.spirv_ext_inst;
        options.fmuladd_as_mad = self.spirv_replace_fmuladd_with_ocl_mad;
        options.unknown_intrinsic_prefixes.clone_from(&self.spirv_allow_unknown_intrinsics);
        options.kernel_arg_type_strings = self.preserve_ocl_kernel_arg_type_metadata_through_string;
        options.stack_size = self.spirv_stack_size;
        options.debug_set = self.spirv_debug_info_version;
        options.extra_debug_operations = self.spirv_allow_extra_diexpressions;
        options.target_env = self.spirv_target_env;
        options.builtin_format = self.spirv_builtin_format;
        options.carry_form = self.spirv_carry_form;
        options.spec_constants = spec_constants::parse(&self.spec_const.join(" "))?;
        options.kernel_arg_names = self.spirv_gen_kernel_arg_name_md;
        options.promote_allocas = self.spirv_mem2reg;
        options.auxiliary_data = self.spirv_preserve_auxdata;
        options.code_address_space = self.spirv_emit_function_ptr_addr_space;
        options.print_after.clone_from(&self.print_after);
        options.linking.keep = self.shared.keep();
        options.verify = !self.shared.no_verify;
        options.containment = self.shared.containment();
        Ok(options)
    }
}
