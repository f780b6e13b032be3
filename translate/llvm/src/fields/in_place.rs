//! The fields, read where they lie. `shim/fields.cpp` stops the build if the layout is another.

use crate::{
    Type, VERSION, Value,
    shim::{LLVMTypeRef, LLVMUseRef, LLVMValueRef},
};

#[derive(Clone, Copy)]
#[repr(C)]
struct ValueFields {
    class: u8,
    _flags: [u8; 3],
    bits: u32,
    ty: LLVMTypeRef,
    first_use: LLVMUseRef,
}

/// LLVM 23 gave this bit to the count of operands.
const HAS_METADATA: Option<u32> = if VERSION < 23 { Some(1 << 29) } else { None };
const COUNT_BITS: u32 = if VERSION < 23 { 27 } else { 28 };
const OPERAND_COUNT: u32 = (1 << COUNT_BITS) - 1;
const HAS_NAME: u32 = 2 << COUNT_BITS;
/// The operands are not just before the value, where there is a pointer to them instead.
const HAS_HUNG_OFF_OPERANDS: u32 = 1 << 30;

#[repr(C)]
struct UseFields {
    value: LLVMValueRef,
    _links: [usize; 3],
}

#[derive(Clone, Copy)]
#[repr(C)]
struct TypeFields {
    _context: usize,
    /// The class, then 24 bits that it gives a meaning.
    bits: u32,
}

#[inline]
fn fields(value: Value<'_>) -> ValueFields {
    // SAFETY: the handle is live, and every value starts with these fields.
    unsafe { *value.raw().cast() }
}

#[inline]
pub fn class(value: Value<'_>) -> u8 {
    fields(value).class
}

#[inline]
pub fn type_of(value: Value<'_>) -> LLVMTypeRef {
    fields(value).ty
}

#[inline]
pub fn has_name(value: Value<'_>) -> bool {
    fields(value).bits & HAS_NAME != 0
}

#[inline]
pub fn has_metadata(value: Value<'_>) -> bool {
    match HAS_METADATA {
        Some(bit) => fields(value).bits & bit != 0,
        None => ffi!(ShimHasMetadata(value.raw())),
    }
}

#[inline]
pub fn first_use(value: Value<'_>) -> LLVMUseRef {
    fields(value).first_use
}

#[inline]
pub fn operand_count(value: Value<'_>) -> usize {
    (fields(value).bits & OPERAND_COUNT) as usize
}

#[inline]
#[track_caller]
pub fn operand(value: Value<'_>, index: usize) -> LLVMValueRef {
    assert!(index < operand_count(value));
    // SAFETY: only a `User` counts operands, and this is how `User::getOperandList` finds them.
    unsafe {
        let first = match fields(value).bits & HAS_HUNG_OFF_OPERANDS {
            0 => value.raw().cast::<UseFields>().sub(operand_count(value)),
            _ => *value.raw().cast::<*mut UseFields>().sub(1),
        };
        (*first.add(index)).value
    }
}

#[inline]
fn type_bits(ty: Type<'_>) -> u32 {
    // SAFETY: the handle is live, and every type starts with these fields.
    unsafe { (*ty.raw().cast::<TypeFields>()).bits }
}

#[inline]
pub fn type_class(ty: Type<'_>) -> u8 {
    type_bits(ty) as u8
}

/// An integer's width, or a pointer's address space.
#[inline]
pub fn type_number(ty: Type<'_>) -> u32 {
    type_bits(ty) >> 8
}
