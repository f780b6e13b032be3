//! What makes up the program that is translated.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

/// The modules to link with the input, and what to keep of them all.
///
/// # Examples
///
/// ```
/// use llvm_spirv_rs::{Encoding, Keep, Options, to_spirv};
///
/// let kernel = br#"target triple = "spir64"  declare void @used()
///     define spir_kernel void @start() { call void @used()  ret void }"#;
/// let library = br#"target triple = "spir64"  define void @used() { ret void }  define void @spare() { ret void }"#;
/// let mut options = Options::default();
/// options.linking.add("library.ll", library.to_vec());
/// options.linking.keep = Keep::Kernels;
/// let assembly = String::from_utf8(to_spirv(kernel, Encoding::Text, &options)?).unwrap();
/// assert!(!assembly.contains("spare") && !assembly.contains("LinkageAttributes"));
/// # Ok::<(), llvm_spirv_rs::Error>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Linking {
    /// The entry points and exports that stay. What they do not reach is dropped, and need have no translation.
    pub keep: Keep,
    modules: Vec<Linked>,
}

/// A further input.
#[doc(hidden)]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Linked {
    pub name: String,
    pub bytes: Arc<ByteBuf>,
}

impl Linking {
    /// Adds a module, in any form that the input may have. Errors call it by `name`.
    pub fn add(&mut self, name: impl Into<String>, bytes: Vec<u8>) {
        self.modules.push(Linked { name: name.into(), bytes: Arc::new(bytes.into()) });
    }

    #[doc(hidden)]
    pub fn modules(&self) -> &[Linked] {
        &self.modules
    }
}

/// Which of a program's kernels and exports are wanted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Keep {
    /// Every one.
    #[default]
    All,
    /// The kernels, and the variables that a host may read or write.
    Kernels,
    /// The kernels, functions and variables with these symbols, and the host's variables that those use.
    Named(Vec<String>),
}
