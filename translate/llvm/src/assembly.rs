//! Inline assembly.

use crate::{
    Type, TypeKind, Value, ValueKind, llvm_sys::LLVMInlineAsmDialect::LLVMInlineAsmDialectATT, shim::borrowed,
};

/// What an `asm` callee says.
#[derive(Clone, Copy)]
pub struct InlineAssembly<'a> {
    pub text: &'a [u8],
    pub constraints: &'a [u8],
    pub has_side_effects: bool,
}

impl InlineAssembly<'_> {
    /// The callee, for [`crate::Builder::call_indirect`]. The constraints must suit the signature.
    #[track_caller]
    pub fn callee(self, signature: Type<'_>) -> Value<'_> {
        assert_eq!(signature.kind(), TypeKind::Function);
        Value::new(ffi!(LLVMGetInlineAsm(
            signature.raw(),
            self.text.as_ptr().cast(),
            self.text.len(),
            self.constraints.as_ptr().cast(),
            self.constraints.len(),
            self.has_side_effects.into(),
            0,
            LLVMInlineAsmDialectATT,
            0
        )))
    }
}

impl<'c> Value<'c> {
    pub fn as_assembly(self) -> Option<InlineAssembly<'c>> {
        (self.kind() == ValueKind::InlineAsm).then(|| InlineAssembly {
            text: borrowed(|length| ffi!(LLVMGetInlineAsmAsmString(self.raw(), length))),
            constraints: borrowed(|length| ffi!(LLVMGetInlineAsmConstraintString(self.raw(), length))),
            has_side_effects: ffi!(LLVMGetInlineAsmHasSideEffects(self.raw())) != 0,
        })
    }
}
