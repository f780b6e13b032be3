//! Attributes of functions and calls.

use std::{borrow::Cow, ptr};

use crate::{
    Context, Function, Opcode, Type, Value, ValueKind,
    shim::{borrowed, borrowed_short, handle},
};

handle! {
    /// An attribute.
    Attribute: LLVMOpaqueAttributeRef
}

/// What an attribute describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Function,
    Result,
    Parameter(usize),
}

impl Place {
    fn index(self) -> u32 {
        match self {
            Self::Function => u32::MAX,
            Self::Result => 0,
            Self::Parameter(index) => index as u32 + 1,
        }
    }
}

/// What a function may do to any memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryAccess {
    None,
    Read,
    Write,
    ReadWrite,
}

/// 0 if LLVM has no attribute of this name, which then can only be a string attribute.
fn kind_of(name: &str) -> u32 {
    ffi!(LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()))
}

#[track_caller]
fn known_kind(name: &str) -> u32 {
    let kind = kind_of(name);
    assert!(kind != 0, "{name} is no attribute");
    kind
}

impl Context {
    /// An attribute such as `nounwind` (with value 0), `align` or `captures` (0 for `none`).
    #[track_caller]
    pub fn attribute(&self, name: &str, value: u64) -> Attribute<'_> {
        Attribute::new(ffi!(LLVMCreateEnumAttribute(self.raw(), known_kind(name), value)))
    }

    /// An attribute such as `byval` or `sret`.
    #[track_caller]
    pub fn type_attribute<'c>(&'c self, name: &str, ty: Type<'c>) -> Attribute<'c> {
        Attribute::new(ffi!(LLVMCreateTypeAttribute(self.raw(), known_kind(name), ty.raw())))
    }

    pub fn string_attribute(&self, key: &str, value: &str) -> Attribute<'_> {
        let (k, v) = (key.as_ptr().cast(), value.as_ptr().cast());
        Attribute::new(ffi!(LLVMCreateStringAttribute(self.raw(), k, key.len() as u32, v, value.len() as u32)))
    }

    pub fn memory_attribute(&self, access: MemoryAccess) -> Attribute<'_> {
        Attribute::new(ffi!(ShimMemoryAttribute(self.raw(), access as u32)))
    }
}

impl<'c> Attribute<'c> {
    pub fn name(self) -> Cow<'c, str> {
        String::from_utf8_lossy(borrowed(|length| ffi!(ShimAttributeName(self.raw(), length))))
    }

    /// The number in an attribute such as `align`; 0 for a plain one.
    pub fn int(self) -> Option<u64> {
        (ffi!(LLVMIsEnumAttribute(self.raw())) != 0).then(|| ffi!(LLVMGetEnumAttributeValue(self.raw())))
    }

    pub fn ty(self) -> Option<Type<'c>> {
        (ffi!(LLVMIsTypeAttribute(self.raw())) != 0).then(|| Type::new(ffi!(LLVMGetTypeAttributeValue(self.raw()))))
    }

    /// The value of a string attribute.
    pub fn text(self) -> Option<Cow<'c, str>> {
        (ffi!(LLVMIsStringAttribute(self.raw())) != 0).then(|| {
            String::from_utf8_lossy(borrowed_short(|length| ffi!(LLVMGetStringAttributeValue(self.raw(), length))))
        })
    }
}

/// For functions and calls. A call's attributes do not include its callee's.
impl<'c> Value<'c> {
    #[track_caller]
    fn is_call_site(self) -> bool {
        assert!(self.kind() == ValueKind::Function || self.is(Opcode::Call));
        self.is_instruction()
    }

    #[track_caller]
    pub fn attributes(self, place: Place) -> Vec<Attribute<'c>> {
        let (raw, index, call) = (self.raw(), place.index(), self.is_call_site());
        let count = match call {
            true => ffi!(LLVMGetCallSiteAttributeCount(raw, index)),
            false => ffi!(LLVMGetAttributeCountAtIndex(raw, index)),
        };
        let mut all = vec![ptr::null_mut(); count as usize];
        match call {
            true => ffi!(LLVMGetCallSiteAttributes(raw, index, all.as_mut_ptr())),
            false => ffi!(LLVMGetAttributesAtIndex(raw, index, all.as_mut_ptr())),
        }
        all.into_iter().map(Attribute::new).collect()
    }

    #[track_caller]
    pub fn attribute(self, place: Place, name: &str) -> Option<Attribute<'c>> {
        let (raw, index, key, length) = (self.raw(), place.index(), name.as_ptr().cast(), name.len() as u32);
        let is_call = self.is_call_site();
        // Looking up a name costs far more.
        ffi!(ShimHasAttributes(raw, index)).then_some(())?;
        Attribute::nullable(match (kind_of(name), is_call) {
            (0, true) => ffi!(LLVMGetCallSiteStringAttribute(raw, index, key, length)),
            (0, false) => ffi!(LLVMGetStringAttributeAtIndex(raw, index, key, length)),
            (kind, true) => ffi!(LLVMGetCallSiteEnumAttribute(raw, index, kind)),
            (kind, false) => ffi!(LLVMGetEnumAttributeAtIndex(raw, index, kind)),
        })
    }

    #[track_caller]
    pub fn has_attribute(self, place: Place, name: &str) -> bool {
        self.attribute(place, name).is_some()
    }

    #[track_caller]
    pub fn add_attribute(self, place: Place, attribute: Attribute<'c>) {
        match self.is_call_site() {
            true => ffi!(LLVMAddCallSiteAttribute(self.raw(), place.index(), attribute.raw())),
            false => ffi!(LLVMAddAttributeAtIndex(self.raw(), place.index(), attribute.raw())),
        }
    }

    #[track_caller]
    pub fn remove_attribute(self, place: Place, name: &str) {
        let (raw, index, key, length) = (self.raw(), place.index(), name.as_ptr().cast(), name.len() as u32);
        match (kind_of(name), self.is_call_site()) {
            (0, true) => ffi!(LLVMRemoveCallSiteStringAttribute(raw, index, key, length)),
            (0, false) => ffi!(LLVMRemoveStringAttributeAtIndex(raw, index, key, length)),
            (kind, true) => ffi!(LLVMRemoveCallSiteEnumAttribute(raw, index, kind)),
            (kind, false) => ffi!(LLVMRemoveEnumAttributeAtIndex(raw, index, kind)),
        }
    }

    /// Whether this is an argument with `captures(none)`.
    pub fn captures_nothing(self) -> bool {
        self.kind() == ValueKind::Argument && ffi!(ShimCapturesNothing(self.raw()))
    }
}

impl Function<'_> {
    /// Whether subnormal `float`s may be flushed to zero, as operands and as results.
    pub fn flushes_subnormals(self) -> bool {
        ffi!(ShimFlushesSubnormals(self.raw()))
    }

    pub fn flush_subnormals(self) {
        ffi!(ShimFlushSubnormals(self.raw()));
    }

    /// What the `memory` attribute allows, over all locations.
    pub fn memory_access(self) -> MemoryAccess {
        use MemoryAccess::{None, Read, ReadWrite, Write};
        [None, Read, Write, ReadWrite][ffi!(ShimMemoryAccess(self.raw())) as usize & 3]
    }
}
