//! Sizes and offsets. Every type given must be sized.

use crate::{AddressSpace, Opcode, Type, Value, shim::handle};

handle! {
    /// A module's data layout. It lives as long as the module, and follows changes to it.
    Layout: target::LLVMOpaqueTargetData
}

#[track_caller]
fn sized(ty: Type<'_>) -> crate::shim::LLVMTypeRef {
    assert!(ty.is_sized(), "{ty} has no size");
    ty.raw()
}

impl<'c> Layout<'c> {
    pub fn pointer_width(self, address_space: AddressSpace) -> u32 {
        ffi!(LLVMPointerSizeForAS(self.raw(), address_space.number())) * 8
    }

    /// The width in which `getelementptr` computes offsets.
    pub fn index_width(self, address_space: AddressSpace) -> u32 {
        ffi!(ShimIndexWidth(self.raw(), address_space.number()))
    }

    #[track_caller]
    pub fn bit_size(self, ty: Type<'c>) -> u64 {
        ffi!(LLVMSizeOfTypeInBits(self.raw(), sized(ty)))
    }

    /// The bytes that a store writes.
    #[track_caller]
    pub fn store_size(self, ty: Type<'c>) -> u64 {
        ffi!(LLVMStoreSizeOfType(self.raw(), sized(ty)))
    }

    /// The bytes from one element of an array to the next.
    #[track_caller]
    pub fn alloc_size(self, ty: Type<'c>) -> u64 {
        ffi!(LLVMABISizeOfType(self.raw(), sized(ty)))
    }

    #[track_caller]
    pub fn alignment(self, ty: Type<'c>) -> u32 {
        ffi!(LLVMABIAlignmentOfType(self.raw(), sized(ty)))
    }

    /// The offset of a struct's field or of an array's element.
    #[track_caller]
    pub fn offset(self, aggregate: Type<'c>, index: u64) -> u64 {
        let member = aggregate.member(index).expect("a member");
        match aggregate.is_struct() {
            true => ffi!(LLVMOffsetOfElement(self.raw(), sized(aggregate), index as u32)),
            false => self.alloc_size(member).wrapping_mul(index),
        }
    }

    /// The bytes that a `getelementptr` adds, if all its indices are constant.
    pub fn constant_offset(self, gep: Value<'c>) -> Option<i64> {
        let mut bytes = 0;
        (gep.is(Opcode::GetElementPtr) && ffi!(ShimConstantOffset(self.raw(), gep.raw(), &mut bytes))).then_some(bytes)
    }

    /// What a load of type `ty` finds at `offset` in a constant, if LLVM can tell.
    pub fn fold_load(self, constant: Value<'c>, ty: Type<'c>, offset: u64) -> Option<Value<'c>> {
        constant.is_constant().then_some(())?;
        Value::nullable(ffi!(ShimFoldLoad(self.raw(), constant.raw(), ty.raw(), offset)))
    }

    /// A constant, simplified with the help of the layout. This may add flags to a `getelementptr`.
    #[track_caller]
    pub fn fold(self, constant: Value<'c>) -> Value<'c> {
        assert!(constant.is_constant());
        Value::new(ffi!(ShimFold(self.raw(), constant.raw())))
    }
}
