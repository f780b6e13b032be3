//! Functions and global variables. Both dereference to [`Value`].

use std::{
    ffi::{c_char, c_void},
    ops::Deref,
    ptr,
};

use crate::{
    AddressSpace, Block, CallingConvention, Linkage, Type, Value, ValueKind,
    llvm_sys::LLVMUnnamedAddr,
    shim::{LLVMValueRef, UNNAMED, borrowed, bytes_at, copied, terminated, walk},
};

/// A function, with or without a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Function<'c>(pub(crate) Value<'c>);

/// A global variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Global<'c>(pub(crate) Value<'c>);

impl<'c> Deref for Function<'c> {
    type Target = Value<'c>;

    fn deref(&self) -> &Value<'c> {
        &self.0
    }
}

impl<'c> Deref for Global<'c> {
    type Target = Value<'c>;

    fn deref(&self) -> &Value<'c> {
        &self.0
    }
}

/// What functions, variables and aliases share.
impl<'c> Value<'c> {
    pub fn as_function(self) -> Option<Function<'c>> {
        (self.kind() == ValueKind::Function).then_some(Function(self))
    }

    pub fn as_global(self) -> Option<Global<'c>> {
        (self.kind() == ValueKind::Variable).then_some(Global(self))
    }

    #[track_caller]
    fn symbol(self) -> crate::shim::LLVMValueRef {
        assert!(self.is_global_object() || self.kind() == ValueKind::Alias);
        self.raw()
    }

    #[track_caller]
    pub fn linkage(self) -> Linkage {
        ffi!(LLVMGetLinkage(self.symbol())).into()
    }

    #[track_caller]
    pub fn set_linkage(self, linkage: Linkage) {
        ffi!(LLVMSetLinkage(self.symbol(), linkage.into()));
    }

    #[track_caller]
    pub fn is_declaration(self) -> bool {
        ffi!(LLVMIsDeclaration(self.symbol())) != 0
    }

    /// The type of what the symbol names, not of its address.
    #[track_caller]
    pub fn value_type(self) -> Type<'c> {
        Type::new(ffi!(LLVMGlobalGetValueType(self.symbol())))
    }

    #[track_caller]
    pub fn section(self) -> String {
        copied(ffi!(LLVMGetSection(self.symbol())))
    }

    #[track_caller]
    pub fn set_section(self, section: &str) {
        assert!(self.is_global_object());
        ffi!(LLVMSetSection(self.raw(), terminated(section).as_ptr()));
    }

    /// Promises that the symbol's address does not matter.
    #[track_caller]
    pub fn set_unnamed_address(self) {
        ffi!(LLVMSetUnnamedAddress(self.symbol(), LLVMUnnamedAddr::LLVMGlobalUnnamedAddr));
    }

    /// Copies linkage, convention, alignment, section, function attributes and metadata from another function or
    /// variable. Attributes of parameters and of the result are not copied.
    #[track_caller]
    /// A function also gets the address space.
    pub fn copy_properties_from(self, from: Self) {
        assert!(self.is_global_object() && self.kind() == from.kind());
        ffi!(ShimCopyProperties(self.raw(), from.raw()));
    }
}

impl<'c> Function<'c> {
    pub fn signature(self) -> Type<'c> {
        self.value_type()
    }

    pub fn is_kernel(self) -> bool {
        self.calling_convention() == CallingConvention::SPIR_KERNEL
    }

    /// Also in PTX's convention, which kernels have before the passes for NVPTX sources and after those for PTX.
    pub fn is_spir_or_ptx_kernel(self) -> bool {
        matches!(self.calling_convention(), CallingConvention::SPIR_KERNEL | CallingConvention::PTX_KERNEL)
    }

    /// The name without its overloaded types, such as `llvm.ctpop`, if this is an intrinsic that LLVM knows.
    pub fn intrinsic_name(self) -> Option<&'static str> {
        let id = Some(ffi!(LLVMGetIntrinsicID(self.raw()))).filter(|id| *id != 0)?;
        str::from_utf8(borrowed(|length| ffi!(ShimIntrinsicBaseName(id, length)))).ok()
    }

    pub fn parameters(self) -> impl ExactSizeIterator<Item = Value<'c>> + DoubleEndedIterator + Clone {
        (0..ffi!(LLVMCountParams(self.raw()))).map(move |index| Value::new(ffi!(LLVMGetParam(self.raw(), index))))
    }

    pub fn parameter(self, index: usize) -> Option<Value<'c>> {
        (index < self.parameters().len()).then(|| Value::new(ffi!(LLVMGetParam(self.raw(), index as u32))))
    }

    pub fn entry(self) -> Option<Block<'c>> {
        Block::nullable(ffi!(LLVMGetFirstBasicBlock(self.raw())))
    }

    /// The blocks. One that is inserted just after the block in hand is not visited.
    pub fn blocks(self) -> impl Iterator<Item = Block<'c>> {
        walk(self.entry(), Block::next)
    }

    /// All instructions. The one in hand may be erased; collect them first if blocks will be split.
    pub fn instructions(self) -> impl Iterator<Item = Value<'c>> {
        self.blocks().flat_map(Block::instructions)
    }

    /// The direct calls of this function at its own type, earliest made first.
    pub fn calls(self) -> Vec<Value<'c>> {
        let calls = self.uses().filter(|at| at.index + 1 == at.user.operand_count());
        let mut calls: Vec<_> = calls.map(|at| at.user).filter(|user| user.called_function() == Some(self)).collect();
        calls.reverse();
        calls
    }

    /// Its parameters, blocks and instructions that have names, in no fixed order. Asking each value for its name would
    /// search one table of the whole context, which is slow once that has outgrown the processor's caches.
    pub fn local_names(self) -> Vec<(Value<'c>, &'c [u8])> {
        extern "C" fn add(names: *mut c_void, value: LLVMValueRef, start: *const c_char, length: usize) {
            // SAFETY: this is the vector below, which outlives the call.
            unsafe { (*names.cast::<Vec<(Value<'_>, &[u8])>>()).push((Value::new(value), bytes_at(start, length))) }
        }
        let mut names = Vec::new();
        ffi!(ShimLocalNames(self.raw(), add, ptr::from_mut(&mut names).cast()));
        names
    }

    pub fn append_block(self) -> Block<'c> {
        Block::new(ffi!(LLVMAppendBasicBlockInContext(self.context().raw(), self.raw(), UNNAMED)))
    }

    /// Takes all blocks of `from`. Uses of its parameters are left to the caller.
    pub fn take_body(self, from: Self) {
        ffi!(ShimMoveBody(self.raw(), from.raw()));
    }

    /// Makes this an external declaration.
    pub fn delete_body(self) {
        ffi!(ShimDeleteBody(self.raw()));
    }
}

impl<'c> Global<'c> {
    pub fn initializer(self) -> Option<Value<'c>> {
        Value::nullable(ffi!(LLVMGetInitializer(self.raw())))
    }

    #[track_caller]
    pub fn set_initializer(self, initializer: Value<'c>) {
        assert!(initializer.is_constant() && initializer.ty() == self.value_type());
        ffi!(LLVMSetInitializer(self.raw(), initializer.raw()));
    }

    pub fn address_space(self) -> AddressSpace {
        AddressSpace::numbered(ffi!(LLVMGetPointerAddressSpace(self.ty().raw())))
    }

    /// Whether the variable is declared `constant`.
    pub fn is_read_only(self) -> bool {
        ffi!(LLVMIsGlobalConstant(self.raw())) != 0
    }

    pub fn set_read_only(self, read_only: bool) {
        ffi!(LLVMSetGlobalConstant(self.raw(), read_only.into()));
    }

    /// Whether the host may write the variable before the program starts.
    pub fn is_externally_initialized(self) -> bool {
        ffi!(LLVMIsExternallyInitialized(self.raw())) != 0
    }

    pub fn set_externally_initialized(self, by_host: bool) {
        ffi!(LLVMSetExternallyInitialized(self.raw(), by_host.into()));
    }

    pub fn is_thread_local(self) -> bool {
        ffi!(LLVMIsThreadLocal(self.raw())) != 0
    }
}
