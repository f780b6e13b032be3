//! Translates LLVM IR to SPIR-V and back.
//!
//! ```
//! use llvm_spirv_rs::{Encoding, Options, to_llvm, to_spirv};
//!
//! let ir = r#"
//!     target triple = "spir64-unknown-unknown"
//!     define spir_kernel void @answer(ptr addrspace(1) %out) {
//!       store i32 42, ptr addrspace(1) %out
//!       ret void
//!     }"#;
//! let spirv = to_spirv(ir.as_bytes(), Encoding::Binary, &Options::default())?;
//! let back = to_llvm(&spirv, Encoding::Text, &Options::default())?;
//! assert!(String::from_utf8_lossy(&back).contains("store i32 42"));
//! # Ok::<(), llvm_spirv_rs::Error>(())
//! ```
//!
//! | Function | From | To |
//! |---|---|---|
//! | [`to_spirv()`] | LLVM IR | SPIR-V |
//! | [`to_llvm`] | SPIR-V | LLVM IR |
//! | [`to_ptx`](to_ptx()) | either | PTX, a cubin or NVVM IR |
//! | [`recode_spirv`] | SPIR-V | SPIR-V in another [`Encoding`] |
//! | [`report()`] | SPIR-V | JSON that describes its kernels |
//! | [`regularize`], [`legal_ir`] | LLVM IR | the LLVM IR that the SPIR-V writer is given |
//!
//! An input is the bytes of a file, and its encoding is recognised by its content. [`Options`] has the choices, and an
//! [`Error`] says what was refused, where, and what would help.
//!
//! No LLVM object crosses this interface, and each call has an LLVM context of its own. So calls may run on several
//! threads at once, and the IR may come from any LLVM up to the one that is linked in: 22, unless the
//! feature `llvm21` or `llvm23` is on.

#![deny(missing_docs)]

mod input;
mod program;
mod report;

pub use common::{
    BuiltinFormat, CarryForm, DebugSet, Device, DeviceFeature, Error, ErrorKind, Extensions, FpContract, Keep, Linking,
    Location, Options, Result, SpecConstant, Target, TargetEnv, Version, Warnings,
};
use isolate::guarded;

/// The form of a translation's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// A little-endian SPIR-V module, or LLVM bitcode.
    Binary,
    /// SPIR-V assembly, or LLVM's text.
    Text,
    /// The Khronos translator's own text format for SPIR-V, `.spt`. LLVM IR is written as for [`Self::Text`].
    Spt,
}

/// Translates LLVM bitcode or text, or PTX, to SPIR-V.
///
/// The module's target is `spir`, `spirv` or `nvptx`, with 32 or 64 bits. The result has the lowest version that
/// serves, and no extension that [`Options::extensions`] does not allow.
///
/// [`Options::target`] chooses the kind of driver. For any but the default, the input may also be OpenCL's SPIR-V. A
/// module for Vulkan is SPIR-V 1.6, and [`Options::device`] decides its extensions.
///
/// # Errors
///
/// [`ErrorKind::InvalidInput`] if LLVM cannot read or verify the input, [`ErrorKind::NeedsExtension`] or
/// [`ErrorKind::NeedsVersion`] if other options would serve, and [`ErrorKind::Unsupported`] if none would.
///
/// # Examples
///
/// ```
/// use llvm_spirv_rs::{Encoding, Options, to_spirv};
///
/// let ir = br#"target triple = "spir64"  define spir_kernel void @idle() { ret void }"#;
/// let binary = to_spirv(ir, Encoding::Binary, &Options::default())?;
/// assert_eq!(binary[..4], 0x0723_0203_u32.to_le_bytes());
///
/// let assembly = to_spirv(ir, Encoding::Text, &Options::default())?;
/// assert!(String::from_utf8_lossy(&assembly).contains("OpEntryPoint Kernel"));
/// # Ok::<(), llvm_spirv_rs::Error>(())
/// ```
pub fn to_spirv(input: &[u8], encoding: Encoding, options: &Options) -> Result<Vec<u8>> {
    guarded(|context| {
        let module = read_source(context, input, options)?;
        let spirv = match options.target {
            Target::Vulkan => to_vulkan::translate(&to_vulkan::legalize(module, options)?, options)?,
            _ => to_opencl::translate(&to_opencl::legalize(module, options)?, options)?,
        };
        encode_spirv(&spirv, encoding)
    })
}

/// Only a target that is not OpenCL's own has anything to make of SPIR-V.
fn read_source<'c>(context: &'c llvm::Context, input: &[u8], options: &Options) -> Result<llvm::Module<'c>> {
    options.device.check(options.target)?;
    program::assemble(input, &options.linking, |input, keep| match options.target {
        Target::OpenCl => input::read_llvm(context, input, keep),
        _ => read_either(context, input, keep, options),
    })
}

/// Writes a SPIR-V module, given in any encoding, in another.
///
/// This is an assembler and a disassembler. It does not validate the module.
///
/// # Errors
///
/// [`ErrorKind::InvalidInput`] if the input does not follow SPIR-V's grammar.
///
/// # Examples
///
/// ```
/// use llvm_spirv_rs::{Encoding, recode_spirv};
///
/// let binary = recode_spirv(b"OpCapability Kernel  OpMemoryModel Physical64 OpenCL", Encoding::Binary)?;
/// let assembly = recode_spirv(&binary, Encoding::Text)?;
/// assert!(String::from_utf8_lossy(&assembly).contains("OpMemoryModel Physical64 OpenCL"));
/// # Ok::<(), llvm_spirv_rs::Error>(())
/// ```
pub fn recode_spirv(input: &[u8], encoding: Encoding) -> Result<Vec<u8>> {
    guarded(|_| encode_spirv(&input::read_spirv(input)?, encoding))
}

/// Describes a SPIR-V module's kernels, their arguments and what it needs of a device, as JSON.
///
/// # Errors
///
/// Those of [`to_llvm`], unless it is a Vulkan module from [`to_spirv()`].
///
/// # Examples
///
/// ```
/// use llvm_spirv_rs::{Encoding, Options, report, to_spirv};
///
/// let ir = br#"target triple = "spir64"  define spir_kernel void @fill(i16 %value) { ret void }"#;
/// let json = report(&to_spirv(ir, Encoding::Binary, &Options::default())?)?;
/// assert!(json.contains(r#""name": "fill""#) && json.contains(r#""bytes": 2"#));
/// # Ok::<(), llvm_spirv_rs::Error>(())
/// ```
pub fn report(spirv: &[u8]) -> Result<String> {
    guarded(|context| {
        let module = input::read_spirv(spirv)?;
        let kernels = match report::kernels_of_vulkan(&module) {
            Some(kernels) => kernels,
            None => report::kernels_of_opencl(&read_either(context, spirv, &Keep::All, &Options::default())?),
        };
        let json = serde_json::to_string_pretty(&report::Report::new(&module, kernels)?);
        Ok(json.expect("a report has only numbers and strings") + "\n")
    })
}

fn encode_spirv(module: &spv::Module, encoding: Encoding) -> Result<Vec<u8>> {
    Ok(match encoding {
        Encoding::Binary => module.to_bytes(),
        Encoding::Text => module.disassemble()?.into_bytes(),
        Encoding::Spt => module.to_spt()?.into_bytes(),
    })
}

fn encode_llvm(module: &llvm::Module<'_>, encoding: Encoding) -> Vec<u8> {
    if encoding == Encoding::Binary { module.to_bitcode() } else { module.to_string().into_bytes() }
}

/// Rewrites LLVM IR until SPIR-V can express all of it, which is the first half of [`to_spirv()`].
///
/// # Errors
///
/// Those of [`to_spirv()`], except for what only the writing of SPIR-V finds.
///
/// # Examples
///
/// SPIR-V has no 24-bit integers.
///
/// ```
/// use llvm_spirv_rs::{Encoding, Options, regularize};
///
/// let ir = br#"
///     target triple = "spir64"
///     define spir_func i32 @square(i32 %x) {
///       %narrow = trunc i32 %x to i24
///       %product = mul i24 %narrow, %narrow
///       %wide = zext i24 %product to i32
///       ret i32 %wide
///     }"#;
/// let legal = regularize(ir, Encoding::Text, &Options::default())?;
/// assert!(String::from_utf8_lossy(&legal).contains("mul i32"));
/// # Ok::<(), llvm_spirv_rs::Error>(())
/// ```
pub fn regularize(input: &[u8], encoding: Encoding, options: &Options) -> Result<Vec<u8>> {
    guarded(|context| {
        let module = read_source(context, input, options)?;
        Ok(match options.target {
            Target::Vulkan => encode_llvm(to_vulkan::legalize(module, options)?.module(), encoding),
            _ => encode_llvm(to_opencl::legalize(module, options)?.module(), encoding),
        })
    })
}

/// Translates a SPIR-V binary or assembly to LLVM IR, which has passed LLVM's verifier.
///
/// A binary may have either byte order. The result is for the LLVM that is linked in, and [`Options::target_env`]
/// spells its builtins.
///
/// # Errors
///
/// [`ErrorKind::InvalidInput`] if the module is malformed, [`ErrorKind::Unsupported`] if it has no translation, as a
/// graphics shader has none, and [`ErrorKind::Limit`] if it is too large or too deeply nested.
///
/// # Examples
///
/// ```
/// use llvm_spirv_rs::{Encoding, Options, to_llvm};
///
/// let assembly = br#"
///     OpCapability Addresses
///     OpCapability Kernel
///     OpMemoryModel Physical64 OpenCL
///     OpEntryPoint Kernel %idle "idle"
///     %void = OpTypeVoid
///     %signature = OpTypeFunction %void
///     %idle = OpFunction %void None %signature
///     %entry = OpLabel
///     OpReturn
///     OpFunctionEnd"#;
/// let ir = to_llvm(assembly, Encoding::Text, &Options::default())?;
/// assert!(String::from_utf8_lossy(&ir).contains("spir_kernel void @idle()"));
/// # Ok::<(), llvm_spirv_rs::Error>(())
/// ```
pub fn to_llvm(input: &[u8], encoding: Encoding, options: &Options) -> Result<Vec<u8>> {
    guarded(|context| Ok(encode_llvm(&from_spirv(context, input, options)?, encoding)))
}

fn from_spirv<'c>(context: &'c llvm::Context, input: &[u8], options: &Options) -> Result<llvm::Module<'c>> {
    let module = from_spirv::translate(&input::read_spirv(input)?, context, options)?;
    opencl::to_opencl_form(&module, options.target_env)?;
    module.verify().map_err(|problem| {
        Error::invalid(format!("the module does not give valid LLVM IR: {problem}"))
            .with_help("check it with spirv-val; if that accepts it, please report this as a bug")
    })?;
    Ok(module)
}

/// The options of [`to_ptx`](to_ptx()), and a report on what is installed for it.
pub mod ptx {
    pub use to_ptx::{Architecture, Backend, Diagnosis, Dialect, Emit, Options, doctor};
}

/// Compiles LLVM IR for `nvptx64` or `spir64`, or SPIR-V, for NVIDIA's GPUs.
///
/// The code generator runs in a forked child process, so that its crash is an error here.
///
/// # Errors
///
/// [`ErrorKind::InvalidInput`] or [`ErrorKind::Unsupported`] for a fault in the module, and [`ErrorKind::Toolkit`] if
/// a part of the CUDA toolkit is missing or a code generator fails. [`ptx::doctor`] says what is installed.
///
/// # Examples
///
/// ```
/// use llvm_spirv_rs::{ptx, to_ptx};
///
/// let ir = r#"
///     target triple = "nvptx64-nvidia-cuda"
///     define ptx_kernel void @answer(ptr %out) {
///       store i32 42, ptr %out
///       ret void
///     }"#;
/// let mut options = ptx::Options::new("sm_80".parse()?);
/// options.backend = Some(ptx::Backend::Llvm);
/// assert!(String::from_utf8_lossy(&to_ptx(ir.as_bytes(), &options)?).contains(".entry answer"));
/// # Ok::<(), llvm_spirv_rs::Error>(())
/// ```
// Inlining keeps LLVM's optimiser and code generator out of the programs that never call this.
#[inline]
pub fn to_ptx(input: &[u8], options: &ptx::Options) -> Result<Vec<u8>> {
    // The reader of SPIR-V applies the specialisation constants, and leaves none.
    let (mut reading, mut compiling) = (Options::default(), options.clone());
    if input::is_spirv(input) {
        reading.spec_constants = std::mem::take(&mut compiling.spec_constants);
    }
    guarded(|context| {
        let read =
            || program::assemble(input, &options.linking, |input, keep| read_either(context, input, keep, &reading));
        to_ptx::compile(read, &compiling)
    })
}

fn read_either<'c>(context: &'c llvm::Context, input: &[u8], keep: &Keep, given: &Options) -> Result<llvm::Module<'c>> {
    if !input::is_spirv(input) {
        return input::read_llvm(context, input, keep);
    }
    let mut options = Options::default();
    options.target_env = TargetEnv::SpirvIr;
    options.spec_constants.clone_from(&given.spec_constants);
    from_spirv(context, input, &options)
}

/// LLVM's text for `input` as the SPIR-V writer would see it, or as it stands after the pass named `stop_after`.
///
/// This is for finding faults. The passes, and what they write, may change in any release.
///
/// # Errors
///
/// Those of [`regularize`]. `llvm-spirv-rs --help` lists the names of the passes, under `--print-after`.
///
/// # Examples
///
/// ```
/// use llvm_spirv_rs::{Options, legal_ir};
///
/// let ir = br#"
///     target triple = "spir64"
///     @other_name = alias void (), ptr @idle
///     define spir_func void @idle() { ret void }"#;
/// assert!(legal_ir(ir, Some("target"), &Options::default())?.contains("= alias"));
/// assert!(!legal_ir(ir, None, &Options::default())?.contains("= alias"));
/// # Ok::<(), llvm_spirv_rs::Error>(())
/// ```
pub fn legal_ir(input: &[u8], stop_after: Option<&str>, options: &Options) -> Result<String> {
    guarded(|context| {
        let module = read_source(context, input, options)?;
        match options.target {
            Target::Vulkan => to_vulkan::run_verified(&module, options, stop_after)?,
            _ => to_opencl::run_verified(&module, options, stop_after)?,
        }
        Ok(module.to_string())
    })
}
