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
//! | [`optimize`] | LLVM IR | LLVM IR, optimised for a GPU |
//! | [`recode_spirv`] | SPIR-V | SPIR-V in another [`Encoding`] |
//! | [`report()`] | SPIR-V | JSON that describes its kernels |
//! | [`regularize`], [`legal_ir`] | LLVM IR | the LLVM IR that the SPIR-V writer is given |
//!
//! An input is the bytes of a file, and its encoding is recognised by its content. [`Options`] has the choices, and an
//! [`Error`] says what was refused, where, and what would help.
//!
//! No LLVM object crosses this interface, and each call has an LLVM context of its own. So calls may run on several
//! threads at once, and the IR may come from any LLVM up to the one that is linked in: 22, unless the
//! feature `llvm21` or `llvm23` is on. [`Containment`] says what a call may do to its process, to survive a crash in LLVM.
//!
//! Options and errors implement serde's traits for the sake of the helper process. That form may change in any release.

#![deny(missing_docs)]

#[doc(hidden)]
pub mod flags;
mod helper;
mod input;
mod optimizer;
#[allow(missing_docs, reason = "it is public only by way of `flags`")]
mod output;
mod program;
#[allow(missing_docs, reason = "it is public only by way of `flags`")]
mod report;
#[allow(missing_docs, reason = "it is public only by way of `flags`")]
mod task;

pub use common::{
    BuiltinFormat, CarryForm, Containment, DebugSet, Device, DeviceFeature, Error, ErrorKind, Extensions, FpContract,
    Keep, Linking, Location, Options, Result, SpecConstant, Target, TargetEnv, Version, Warnings,
};
pub use optimizer::{OptLevel, optimize};
use output::Output;
use serde::{Deserialize, Serialize};
use task::Task;

/// The form of a translation's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    Task::ToSpirv(encoding).run(input, options).map(Output::into_bytes)
}

/// Writes a SPIR-V module, given in any encoding, in another.
///
/// This is an assembler and a disassembler. It does not validate the module. It is all safe Rust, so it runs with
/// no [`Containment`].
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
    let mut options = Options::default();
    options.containment = Containment::None;
    Task::RecodeSpirv(encoding).run(input, &options).map(Output::into_bytes)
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
/// let options = Options::default();
/// let json = report(&to_spirv(ir, Encoding::Binary, &options)?, &options)?;
/// assert!(json.contains(r#""name": "fill""#) && json.contains(r#""bytes": 2"#));
/// # Ok::<(), llvm_spirv_rs::Error>(())
/// ```
pub fn report(spirv: &[u8], options: &Options) -> Result<String> {
    Task::Report.run(spirv, options).map(into_text)
}

fn into_text(output: Output) -> String {
    String::from_utf8(output.into_bytes()).expect("the task gives text")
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
    Task::Regularize(encoding).run(input, options).map(Output::into_bytes)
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
    Task::ToLlvm(encoding).run(input, options).map(Output::into_bytes)
}

/// The options of [`to_ptx`](to_ptx()), and a report on what is installed for it.
pub mod ptx {
    pub use to_ptx::{Architecture, Backend, Diagnosis, Dialect, Emit, Options, doctor};
}

/// Compiles LLVM IR for `nvptx64` or `spir64`, or SPIR-V, for NVIDIA's GPUs.
///
/// By default the code generator runs in a forked child process, so that its crash is an error here.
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
    if let Containment::Helper(program) = &options.containment {
        return helper::call(program.as_deref(), helper::Job::Compile(options.clone()), input);
    }
    let (mut reading, mut compiling) = (Options::default(), options.clone());
    reading.verify = options.verify;
    reading.linking = std::mem::take(&mut compiling.linking);
    // The reader of SPIR-V applies the specialisation constants, and leaves none.
    if input::is_spirv(input) {
        reading.spec_constants = std::mem::take(&mut compiling.spec_constants);
    }
    task::contain(&options.containment, |context| {
        let read = |input: &[u8], keep: &Keep| task::read_either(context, input, keep, &reading);
        to_ptx::compile(|| program::assemble(input, &reading, read), &compiling)
    })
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
    Task::LegalIr { stop_after: stop_after.map(str::to_owned) }.run(input, options).map(into_text)
}
