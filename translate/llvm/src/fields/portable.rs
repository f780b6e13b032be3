//! The fields, through calls that need no knowledge of LLVM's layouts.

use crate::{
    Type, Value,
    shim::{LLVMTypeRef, LLVMUseRef, LLVMValueRef},
};

pub fn class(value: Value<'_>) -> u8 {
    ffi!(ShimValueClass(value.raw()))
}

pub fn type_of(value: Value<'_>) -> LLVMTypeRef {
    ffi!(LLVMTypeOf(value.raw()))
}

pub fn has_name(value: Value<'_>) -> bool {
    !crate::shim::borrowed(|length| ffi!(LLVMGetValueName2(value.raw(), length))).is_empty()
}

pub fn has_metadata(value: Value<'_>) -> bool {
    ffi!(ShimHasMetadata(value.raw()))
}

pub fn first_use(value: Value<'_>) -> LLVMUseRef {
    ffi!(LLVMGetFirstUse(value.raw()))
}

pub fn operand_count(value: Value<'_>) -> usize {
    let is_user = !ffi!(LLVMIsAUser(value.raw())).is_null();
    if is_user { ffi!(LLVMGetNumOperands(value.raw())) as usize } else { 0 }
}

#[track_caller]
pub fn operand(value: Value<'_>, index: usize) -> LLVMValueRef {
    assert!(index < operand_count(value));
    ffi!(LLVMGetOperand(value.raw(), index as u32))
}

pub fn type_class(ty: Type<'_>) -> u8 {
    ffi!(ShimTypeClass(ty.raw()))
}

/// An integer's width, or a pointer's address space.
pub fn type_number(ty: Type<'_>) -> u32 {
    if ty.is_int() { ffi!(LLVMGetIntTypeWidth(ty.raw())) } else { ffi!(LLVMGetPointerAddressSpace(ty.raw())) }
}
