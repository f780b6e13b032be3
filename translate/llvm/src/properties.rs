//! The attributes and attachments of any symbol, and inline assembly.

use std::ptr;

use crate::{
    Attribute, Context, Metadata, Place, Type, TypeKind, Value, ValueKind,
    llvm_sys::LLVMInlineAsmDialect,
    shim::{borrowed, bytes_at},
};

impl Context {
    /// The attribute of this name, if it is one of LLVM's that a function can have and that takes no value.
    pub fn function_flag(&self, name: &str) -> Option<Attribute<'_>> {
        let kind = ffi!(LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()));
        (kind != 0 && ffi!(ShimIsFunctionFlag(kind))).then(|| self.attribute(name, 0))
    }
}

/// For functions and variables.
impl<'c> Value<'c> {
    #[track_caller]
    pub fn symbol_attributes(self) -> Vec<Attribute<'c>> {
        match self.kind() {
            ValueKind::Variable => {
                (0..).map_while(|index| Attribute::nullable(ffi!(ShimVariableAttribute(self.raw(), index)))).collect()
            }
            _ => self.attributes(Place::Function),
        }
    }

    #[track_caller]
    pub fn add_symbol_attribute(self, attribute: Attribute<'c>) {
        match self.kind() {
            ValueKind::Variable => ffi!(ShimAddVariableAttribute(self.raw(), attribute.raw())),
            _ => self.add_attribute(Place::Function, attribute),
        }
    }

    /// Each attached node, with the name of its kind.
    #[track_caller]
    pub fn attachments(self) -> Vec<(&'c [u8], Metadata<'c>)> {
        assert!(self.is_global_object());
        let attachment = |index| {
            let (mut name, mut length) = (ptr::null(), 0);
            let node = Metadata::nullable(ffi!(ShimAttachment(self.raw(), index, &mut name, &mut length)))?;
            Some((bytes_at(name, length), node))
        };
        (0..).map_while(attachment).collect()
    }
}

/// What a call of inline assembly names as its callee.
pub struct Assembly<'a> {
    pub text: &'a [u8],
    pub constraints: &'a [u8],
    pub has_side_effects: bool,
}

impl<'c> Assembly<'c> {
    pub fn of(callee: Value<'c>) -> Option<Self> {
        let raw = (callee.kind() == ValueKind::InlineAsm).then_some(callee.raw())?;
        Some(Self {
            text: borrowed(|length| ffi!(LLVMGetInlineAsmAsmString(raw, length))),
            constraints: borrowed(|length| ffi!(LLVMGetInlineAsmConstraintString(raw, length))),
            has_side_effects: ffi!(LLVMGetInlineAsmHasSideEffects(raw)) != 0,
        })
    }
}

impl Assembly<'_> {
    /// `None` unless the constraints fit a function of this type.
    pub fn callee<'c>(&self, signature: Type<'c>) -> Option<Value<'c>> {
        let (text, constraints, length) = (self.text, self.constraints.as_ptr().cast(), self.constraints.len());
        let fits =
            signature.kind() == TypeKind::Function && ffi!(ShimConstraintsFit(signature.raw(), constraints, length));
        fits.then(|| {
            Value::new(ffi!(LLVMGetInlineAsm(
                signature.raw(),
                text.as_ptr().cast(),
                text.len(),
                constraints,
                length,
                self.has_side_effects.into(),
                0,
                LLVMInlineAsmDialect::LLVMInlineAsmDialectATT,
                0,
            )))
        })
    }
}
