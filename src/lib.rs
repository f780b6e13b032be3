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

mod guard;
mod input;

pub use common::{
    BuiltinFormat, CarryForm, DebugSet, Error, ErrorKind, Extensions, FpContract, Location, Options, Result,
    SpecConstant, TargetEnv, Version,
};
use guard::guarded;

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

/// Translates LLVM bitcode or text to SPIR-V.
pub fn to_spirv(input: &[u8], encoding: Encoding, options: &Options) -> Result<Vec<u8>> {
    guarded(|context| {
        let legal = legalize::legalize(input::read_llvm(context, input)?, options)?;
        encode_spirv(&to_spirv::translate(&legal, options)?, encoding)
    })
}

/// Writes a SPIR-V module, given in any encoding, in another.
pub fn recode_spirv(input: &[u8], encoding: Encoding) -> Result<Vec<u8>> {
    guarded(|_| encode_spirv(&input::read_spirv(input)?, encoding))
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

/// Rewrites LLVM IR until SPIR-V can express all of it, which is the first half of [`to_spirv`].
pub fn regularize(input: &[u8], encoding: Encoding, options: &Options) -> Result<Vec<u8>> {
    guarded(|context| {
        Ok(encode_llvm(legalize::legalize(input::read_llvm(context, input)?, options)?.module(), encoding))
    })
}

/// Translates a SPIR-V binary or assembly to LLVM IR, which has passed LLVM's verifier.
pub fn to_llvm(input: &[u8], encoding: Encoding, options: &Options) -> Result<Vec<u8>> {
    guarded(|context| Ok(encode_llvm(&from_spirv(context, input, options)?, encoding)))
}

fn from_spirv<'c>(context: &'c llvm::Context, input: &[u8], options: &Options) -> Result<llvm::Module<'c>> {
    let module = from_spirv::translate(&input::read_spirv(input)?, context, options)?;
    if options.target_env != TargetEnv::SpirvIr {
        opencl::to_opencl_form(&module, options)?;
    }
    module.verify().map_err(|problem| {
        Error::invalid(format!("the module does not give valid LLVM IR: {problem}"))
            .with_help("check it with spirv-val; if that accepts it, please report this as a bug")
    })?;
    Ok(module)
}

/// The options of [`to_ptx`], and a report on what is installed for it.
pub mod ptx {
    pub use nvvm::{Architecture, Backend, Diagnosis, Dialect, Emit, Options, doctor};
}

/// Compiles LLVM IR for `nvptx64` or `spir64`, or SPIR-V, for NVIDIA's GPUs.
///
/// The code generator runs in a forked child process, so that its crash is an error here.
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
    guarded(|context| nvvm::compile(read_either(context, input)?, options))
}

fn read_either<'c>(context: &'c llvm::Context, input: &[u8]) -> Result<llvm::Module<'c>> {
    if !input::is_spirv(input) {
        return input::read_llvm(context, input);
    }
    let mut options = Options::default();
    options.target_env = TargetEnv::SpirvIr;
    from_spirv(context, input, &options)
}

/// LLVM's text for `input` as the SPIR-V writer would see it, or as it stands after the pass named `stop_after`.
///
/// This is for finding faults. The passes, and what they write, may change in any release.
pub fn legal_ir(input: &[u8], stop_after: Option<&str>, options: &Options) -> Result<String> {
    guarded(|context| {
        let module = input::read_llvm(context, input)?;
        legalize::run_verified(&module, options, stop_after)?;
        Ok(module.to_string())
    })
}
