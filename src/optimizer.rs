//! LLVM's optimiser, as a step before translation. docs/command-line.md says what its pipeline leaves out.

use common::{Containment, Options, Result};
use llvm::{Module, Spir};
use passes::{Source, input::with_optimizer};
use serde::{Deserialize, Serialize};

use crate::{
    Encoding,
    helper::{self, Job},
    task::{contain, encode_llvm, read_source},
};

/// How hard [`optimize`] works. The levels are LLVM's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum OptLevel {
    /// The passes that are quick.
    O1 = 1,
    /// The usual choice.
    O2,
    /// Also those that make the code larger.
    O3,
}

/// Reads and links what [`to_spirv`](crate::to_spirv()) would, and gives it as LLVM IR that is optimised for a GPU.
///
/// [`Options::linking`] has then done its work, so translate the result without it.
///
/// # Errors
///
/// Those of [`to_spirv`](crate::to_spirv()) for an input that cannot be read or linked.
///
/// # Examples
///
/// ```
/// use llvm_spirv_rs::{Encoding, OptLevel, Options, optimize, to_spirv};
///
/// let ir = br#"
///     target triple = "spir64"
///     define internal i32 @twice(i32 %x) { %sum = add i32 %x, %x  ret i32 %sum }
///     define spir_kernel void @answer(ptr addrspace(1) %out) {
///       %answer = call i32 @twice(i32 21)
///       store i32 %answer, ptr addrspace(1) %out
///       ret void
///     }"#;
/// let optimized = optimize(ir, OptLevel::O2, Encoding::Binary, &Options::default())?;
/// let assembly = String::from_utf8(to_spirv(&optimized, Encoding::Text, &Options::default())?).unwrap();
/// assert!(assembly.contains(" 42") && !assembly.contains("OpFunctionCall"));
/// # Ok::<(), llvm_spirv_rs::Error>(())
/// ```
// Inlining keeps LLVM's passes out of the programs that never call this.
#[inline]
pub fn optimize(input: &[u8], level: OptLevel, encoding: Encoding, options: &Options) -> Result<Vec<u8>> {
    if let Containment::Helper(program) = &options.containment {
        return helper::call(program.as_deref(), Job::Optimize(level, encoding, options.clone()), input);
    }
    contain(&options.containment, |context| {
        let module = read_source(context, input, options)?;
        run_passes(&module, level)?;
        Ok(encode_llvm(&module, encoding).into_bytes())
    })
}

#[inline]
fn run_passes(module: &Module<'_>, level: OptLevel) -> Result<()> {
    let source = Source::of(module)?;
    from_nvptx::clamp_shifts_from(module, source);
    // NVPTX's pointers are given their spaces later, by rules that LLVM does not know.
    let generic = (!source.is_nvptx).then_some(Spir::GENERIC);
    with_optimizer(module, source, || module.optimize_for_gpu(level as u32, generic));
    Ok(())
}
