//! What a translation says although it succeeds.

use std::sync::{Arc, Mutex, PoisonError};

use crate::Error;

/// Collects what a translation has to say although it succeeds. A clone is a handle to the same list.
///
/// # Examples
///
/// ```
/// use llvm_spirv_rs::{Encoding, Options, Warnings, to_spirv};
///
/// let ir = br#"target triple = "spir64"  declare void @absent()
///     define spir_kernel void @start() { call void @absent()  ret void }"#;
/// let (mut options, warnings) = (Options::default(), Warnings::default());
/// options.warnings = Some(warnings.clone());
/// to_spirv(ir, Encoding::Binary, &options)?;
/// assert!(warnings.take()[0].cause().starts_with("absent has no definition"));
/// # Ok::<(), llvm_spirv_rs::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Warnings(Arc<Mutex<Vec<Error>>>);

impl Warnings {
    /// Those so far, in order. Each has a cause, a place and help, as an error has. The list is then empty.
    pub fn take(&self) -> Vec<Error> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    #[doc(hidden)]
    pub fn add(&self, warning: Error) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(warning);
    }
}
