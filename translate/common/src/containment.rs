//! What becomes of a crash in LLVM or in a code generator.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// How a translation is kept from harming the program that asks for it. `docs/embedding.md` helps to choose.
///
/// LLVM can crash on damaged bitcode, and its code generators on some valid modules. A panic of ours is always an error.
///
/// # Examples
///
/// ```
/// use llvm_spirv_rs::{Containment, Encoding, Options, to_spirv};
///
/// let mut options = Options::default();
/// options.containment = Containment::None;
/// let ir = br#"target triple = "spir64"  define spir_kernel void @idle() { ret void }"#;
/// assert!(to_spirv(ir, Encoding::Binary, &options)?.starts_with(&0x0723_0203_u32.to_le_bytes()));
/// # Ok::<(), llvm_spirv_rs::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Containment {
    /// An ordinary call on the caller's stack, with no signal handler and no fork. A crash is the program's own.
    None,
    /// A large stack of its own, and signal handlers while it runs. Code generators run in a forked child.
    #[default]
    InProcess,
    /// A new process of `llvm-ptx-rs` does the work, and the caller's is left as it is.
    ///
    /// Without a path, that program is looked for beside the running one, and on `PATH`.
    Helper(Option<PathBuf>),
}
