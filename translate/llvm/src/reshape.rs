//! Changes in place, for passes that alter control flow or the types of existing values.

use crate::{
    Function, Global, Layout, Module, Opcode, Type, TypeKind, Value, ValueKind, llvm_sys::target::LLVMByteOrdering,
};

impl<'c> Function<'c> {
    /// Keeps in registers the local variables that are only loaded and stored.
    pub fn promote_allocas(self) {
        if !self.is_declaration() {
            ffi!(ShimPromoteAllocas(self.raw()));
        }
    }

    /// Whether every block is reachable and comes after its dominators.
    pub fn blocks_follow_dominators(self) -> bool {
        self.is_declaration() || ffi!(ShimBlocksFollowDominators(self.raw()))
    }

    /// The same intrinsic with another signature, if it has such an overload.
    pub fn intrinsic_at(self, signature: Type<'c>) -> Option<Self> {
        (self.intrinsic_name().is_some() && signature.kind() == TypeKind::Function).then_some(())?;
        Value::nullable(ffi!(ShimIntrinsicAt(self.raw(), signature.raw()))).map(Function)
    }

    pub fn move_before_function(self, next: Self) {
        ffi!(ShimMoveFunctionBefore(self.raw(), next.raw()));
    }

    pub fn strip_debug_info(self) {
        ffi!(ShimStripDebugInfo(self.raw()));
    }

    pub fn remove_personality(self) {
        ffi!(LLVMSetPersonalityFn(self.raw(), std::ptr::null_mut()));
    }
}

impl<'c> Global<'c> {
    /// Changes what the variable holds. Its initialiser, if it has one, becomes poison.
    pub fn set_value_type(self, ty: Type<'c>) {
        ffi!(ShimSetValueType(self.raw(), ty.raw()));
    }
}

impl<'c> Value<'c> {
    /// Replaces an `invoke` with a call and a branch, if it cannot unwind.
    #[track_caller]
    pub fn invoke_to_call(self) -> bool {
        assert!(self.is(Opcode::Invoke));
        ffi!(ShimInvokeToCall(self.raw()))
    }

    /// Changes the type of an instruction, an argument or a function's address. The caller makes operands and users
    /// agree.
    #[track_caller]
    pub fn set_type(self, ty: Type<'c>) {
        assert!(matches!(self.kind(), ValueKind::Instruction | ValueKind::Argument | ValueKind::Function));
        ffi!(ShimSetType(self.raw(), ty.raw()));
    }

    /// Changes what an `alloca` allocates, a `getelementptr`'s source type, or a call's signature and so its type.
    #[track_caller]
    pub fn set_operand_type(self, ty: Type<'c>) {
        let is_call = self.is(Opcode::Call) && ty.kind() == TypeKind::Function;
        assert!(self.is_instruction() && (is_call || self.is(Opcode::Alloca) || self.is(Opcode::GetElementPtr)));
        ffi!(ShimSetOperandType(self.raw(), ty.raw()));
    }

    /// Makes metadata that names this constant name another, whose type may differ.
    #[track_caller]
    pub fn replace_in_metadata(self, new: Self) {
        assert!(self.is_constant() && new.is_constant() && self != new);
        ffi!(ShimReplaceInMetadata(self.raw(), new.raw()));
    }
}

impl<'c> Module<'c> {
    pub fn first_ifunc(&self) -> Option<Value<'c>> {
        Value::nullable(ffi!(LLVMGetFirstGlobalIFunc(self.raw())))
    }

    pub fn is_little_endian(&self) -> bool {
        ffi!(LLVMByteOrder(self.layout().raw())) == LLVMByteOrdering::LLVMLittleEndian
    }

    /// Sets the layout, and lends the former one to `convert`, which must not keep it.
    pub fn change_layout<T>(&self, layout: &'static str, convert: impl FnOnce(Layout<'c>) -> T) -> T {
        if self.layout_text() == layout {
            return convert(self.layout());
        }
        let former = ffi!(ShimCopyLayout(self.layout().raw()));
        self.set_layout(layout);
        let result = convert(Layout::new(former));
        ffi!(LLVMDisposeTargetData(former));
        result
    }
}
