//! The C interface: LLVM's C API, the functions of `shim/`, and conversions at the boundary.

use std::{
    ffi::{CStr, CString, c_char, c_int, c_uint, c_void},
    slice,
};

pub use crate::llvm_sys::{
    bit_writer::LLVMWriteBitcodeToMemoryBuffer,
    core::*,
    debuginfo::{LLVMInstructionGetDebugLoc, LLVMInstructionSetDebugLoc, LLVMStripModuleDebugInfo},
    error::{LLVMDisposeErrorMessage, LLVMGetErrorMessage},
    execution_engine::*,
    linker::LLVMLinkModules2,
    prelude::*,
    target::*,
    target_machine::*,
    transforms::pass_builder::*,
};

type Sink = extern "C" fn(*mut c_void, *const c_char, usize);

unsafe extern "C" {
    pub fn ShimCompileMain(
        module: LLVMModuleRef,
        processor: *const c_char,
        features: *const c_char,
        level: c_uint,
        problem: *mut *mut c_char,
    ) -> Option<extern "C" fn() -> c_int>;
    pub fn ShimClearFastMath(instruction: LLVMValueRef);
    pub fn ShimConstantWords(value: LLVMValueRef, words: *mut u64);
    pub fn ShimSplatValue(constant: LLVMValueRef) -> LLVMValueRef;
    pub fn ShimData(constant: LLVMValueRef, length: *mut usize) -> *const c_char;
    pub fn ShimNextInstruction(instruction: LLVMValueRef) -> LLVMValueRef;
    pub fn ShimOperandNumber(operand: LLVMUseRef) -> c_uint;
    pub fn ShimMayHaveSideEffects(instruction: LLVMValueRef) -> bool;
    pub fn ShimSyncScopeName(instruction: LLVMValueRef, length: *mut usize) -> *const c_char;
    pub fn ShimIntrinsicBaseName(id: c_uint, length: *mut usize) -> *const c_char;
    pub fn ShimAttributeName(attribute: LLVMAttributeRef, length: *mut usize) -> *const c_char;
    pub fn ShimMemoryAccess(function: LLVMValueRef) -> c_uint;
    pub fn ShimMemoryAttribute(context: LLVMContextRef, access: c_uint) -> LLVMAttributeRef;
    pub fn ShimHasAttributes(function_or_call: LLVMValueRef, index: c_uint) -> bool;
    pub fn ShimCapturesNothing(argument: LLVMValueRef) -> bool;
    pub fn ShimGetMetadata(value: LLVMValueRef, kind: c_uint) -> LLVMMetadataRef;
    pub fn ShimSetMetadata(value: LLVMValueRef, kind: c_uint, node: LLVMMetadataRef);
    pub fn ShimIsNode(metadata: LLVMMetadataRef) -> bool;
    pub fn ShimNodeSize(node: LLVMMetadataRef) -> c_uint;
    pub fn ShimNodeOperand(node: LLVMMetadataRef, index: c_uint) -> LLVMMetadataRef;
    pub fn ShimMetadataString(metadata: LLVMMetadataRef, length: *mut usize) -> *const c_char;
    pub fn ShimMetadataValue(metadata: LLVMMetadataRef) -> LLVMValueRef;
    pub fn ShimDistinctSelfNode(context: LLVMContextRef, all: *mut LLVMMetadataRef, count: usize) -> LLVMMetadataRef;
    pub fn ShimSetIncomingBlock(phi: LLVMValueRef, index: c_uint, block: LLVMBasicBlockRef);
    pub fn ShimRemoveIncoming(phi: LLVMValueRef, index: c_uint);
    pub fn ShimGepResultType(gep: LLVMValueRef) -> LLVMTypeRef;
    pub fn ShimIndexWidth(layout: LLVMTargetDataRef, space: c_uint) -> c_uint;
    pub fn ShimConstantOffset(layout: LLVMTargetDataRef, gep: LLVMValueRef, bytes: *mut i64) -> bool;

    pub fn ShimVariableAttribute(variable: LLVMValueRef, index: c_uint) -> LLVMAttributeRef;
    pub fn ShimAddVariableAttribute(variable: LLVMValueRef, attribute: LLVMAttributeRef);
    pub fn ShimIsFunctionFlag(kind: c_uint) -> bool;
    pub fn ShimAttachment(
        of: LLVMValueRef,
        index: c_uint,
        name: *mut *const c_char,
        length: *mut usize,
    ) -> LLVMMetadataRef;
    pub fn ShimConstraintsFit(signature: LLVMTypeRef, constraints: *const c_char, length: usize) -> bool;

    #[cfg(any(test, not(reads_in_place)))]
    pub fn ShimValueClass(value: LLVMValueRef) -> u8;
    #[cfg(any(test, not(reads_in_place)))]
    pub fn ShimTypeClass(ty: LLVMTypeRef) -> u8;
    pub fn ShimFloatFromBits(ty: LLVMTypeRef, words: *const u64) -> LLVMValueRef;
    pub fn ShimScalarBits(ty: LLVMTypeRef) -> c_uint;
    pub fn ShimCaseValue(switch: LLVMValueRef, successor: c_uint) -> LLVMValueRef;
    pub fn ShimHasMetadata(value: LLVMValueRef) -> bool;
    pub fn ShimUpgrade(module: LLVMModuleRef);
    pub fn ShimIsElementwise(value: LLVMValueRef) -> bool;
    pub fn ShimFlushesSubnormals(function: LLVMValueRef) -> bool;
    pub fn ShimFlushSubnormals(function: LLVMValueRef);

    pub fn ShimBlocksFollowDominators(function: LLVMValueRef) -> bool;
    pub fn ShimNewDominators(function: LLVMValueRef) -> *mut c_void;
    pub fn ShimDominates(tree: *mut c_void, dominator: LLVMBasicBlockRef, block: LLVMBasicBlockRef) -> bool;
    pub fn ShimDisposeDominators(tree: *mut c_void);
    pub fn ShimPromoteAllocas(function: LLVMValueRef);
    pub fn ShimInvokeToCall(invoke: LLVMValueRef) -> bool;
    pub fn ShimSetType(value: LLVMValueRef, ty: LLVMTypeRef);
    pub fn ShimSetOperandType(instruction: LLVMValueRef, ty: LLVMTypeRef);
    pub fn ShimIntrinsicAt(function: LLVMValueRef, signature: LLVMTypeRef) -> LLVMValueRef;
    pub fn ShimMoveFunctionBefore(function: LLVMValueRef, next: LLVMValueRef);
    pub fn ShimReplaceInMetadata(old: LLVMValueRef, new: LLVMValueRef);
    pub fn ShimStripDebugInfo(function: LLVMValueRef);
    pub fn ShimSetValueType(variable: LLVMValueRef, ty: LLVMTypeRef);
    pub fn ShimCopyLayout(layout: LLVMTargetDataRef) -> LLVMTargetDataRef;

    pub fn ShimDebugFields(node: LLVMMetadataRef, fields: *mut c_void);
    pub fn ShimDebugNode(context: LLVMContextRef, fields: *const c_void) -> LLVMMetadataRef;
    pub fn ShimCopyOperands(to: LLVMMetadataRef, from: LLVMMetadataRef);
    pub fn ShimExpressionWords(expression: LLVMMetadataRef, count: *mut usize) -> *const u64;
    pub fn ShimExpression(context: LLVMContextRef, words: *const u64, count: usize) -> LLVMMetadataRef;
    pub fn ShimDebugRecords(instruction: LLVMValueRef, records: *mut c_void, room: usize) -> usize;
    pub fn ShimAppendDebugRecord(block: LLVMBasicBlockRef, record: *const c_void);
    pub fn ShimDebugAttachment(global: LLVMValueRef, index: usize) -> LLVMMetadataRef;
    pub fn ShimAddDebugAttachment(global: LLVMValueRef, node: LLVMMetadataRef);

    pub fn ShimRecover(
        work: extern "C" fn(*mut c_void),
        data: *mut c_void,
        stack_end: usize,
        survives_abort: bool,
        cause: *mut c_char,
    ) -> c_int;
    pub fn ShimLocalNames(
        function: LLVMValueRef,
        each: extern "C" fn(*mut c_void, LLVMValueRef, *const c_char, usize),
        out: *mut c_void,
    );
    pub fn ShimIsRecovering() -> bool;
    pub fn ShimOutOfMemory();
    pub fn ShimOptimizeForGpu(module: LLVMModuleRef, level: c_uint, generic: c_int);
    pub fn ShimParse(
        context: LLVMContextRef,
        bytes: *const c_char,
        length: usize,
        line: *mut c_int,
        write: Sink,
        out: *mut c_void,
    ) -> LLVMModuleRef;
    pub fn ShimProducer(bytes: *const c_char, length: usize, write: Sink, out: *mut c_void);
    pub fn ShimVerify(module: LLVMModuleRef, write: Sink, out: *mut c_void) -> bool;
    pub fn ShimInsertExpression(builder: LLVMBuilderRef, expression: LLVMValueRef) -> LLVMValueRef;
    pub fn ShimFoldLoad(layout: LLVMTargetDataRef, from: LLVMValueRef, ty: LLVMTypeRef, offset: u64) -> LLVMValueRef;
    pub fn ShimFold(layout: LLVMTargetDataRef, constant: LLVMValueRef) -> LLVMValueRef;
    pub fn ShimRemoveDeadConstantUsers(constant: LLVMValueRef);
    pub fn ShimTakeName(to: LLVMValueRef, from: LLVMValueRef);
    pub fn ShimMutateType(value: LLVMValueRef, ty: LLVMTypeRef);
    pub fn ShimRetarget(call: LLVMValueRef, function: LLVMValueRef);
    pub fn ShimCopyFlags(to: LLVMValueRef, from: LLVMValueRef);
    pub fn ShimDropPoisonFlags(instruction: LLVMValueRef);
    pub fn ShimCopyMetadata(to: LLVMValueRef, from: LLVMValueRef);
    pub fn ShimMoveBefore(instruction: LLVMValueRef, next: LLVMValueRef);
    pub fn ShimSplitBefore(instruction: LLVMValueRef) -> LLVMBasicBlockRef;
    pub fn ShimDropReferences(block: LLVMBasicBlockRef);
    pub fn ShimDeleteBody(function: LLVMValueRef);
    pub fn ShimEraseAlias(alias: LLVMValueRef);
    pub fn ShimMoveBody(to: LLVMValueRef, from: LLVMValueRef);
    pub fn ShimCopyProperties(to: LLVMValueRef, from: LLVMValueRef);
}

/// The empty name.
pub const UNNAMED: *const c_char = c"".as_ptr();

/// A [`Sink`] whose first argument is a `Vec<u8>`.
pub extern "C" fn append(out: *mut c_void, bytes: *const c_char, length: usize) {
    // SAFETY: the shim passes back the vector that it was given, and a string that is live during the call.
    unsafe { (*out.cast::<Vec<u8>>()).extend_from_slice(slice::from_raw_parts(bytes.cast(), length)) }
}

/// The string that `get` returns, with its length. LLVM owns it.
pub fn borrowed<'c>(get: impl FnOnce(*mut usize) -> *const c_char) -> &'c [u8] {
    let mut length = 0;
    bytes_at(get(&mut length), length)
}

/// [`borrowed`], for the functions whose lengths are `unsigned`.
pub fn borrowed_short<'c>(get: impl FnOnce(*mut c_uint) -> *const c_char) -> &'c [u8] {
    let mut length = 0;
    bytes_at(get(&mut length), length as usize)
}

pub fn bytes_at<'c>(start: *const c_char, length: usize) -> &'c [u8] {
    // SAFETY: LLVM gave this pointer with this length, and keeps the bytes as long as their owner is unchanged.
    if length == 0 { &[] } else { unsafe { slice::from_raw_parts(start.cast(), length) } }
}

/// A copy of a NUL-terminated string that LLVM owns.
pub fn copied(text: *const c_char) -> String {
    // SAFETY: LLVM's strings end in NUL.
    if text.is_null() { String::new() } else { unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned() }
}

/// A message that LLVM allocated for the caller.
pub fn message(text: *mut c_char) -> String {
    let copy = copied(text);
    ffi!(LLVMDisposeMessage(text));
    copy
}

/// The bytes of a buffer that LLVM allocated for the caller.
pub fn contents(buffer: LLVMMemoryBufferRef) -> Vec<u8> {
    let bytes = bytes_at(ffi!(LLVMGetBufferStart(buffer)), ffi!(LLVMGetBufferSize(buffer))).to_vec();
    ffi!(LLVMDisposeMemoryBuffer(buffer));
    bytes
}

/// `text` up to its first NUL, for the functions that take no length.
pub fn terminated(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default()
}

/// Handles are transparent wrappers of LLVM's pointers, and LLVM only reads the arrays that it is given.
pub fn array<Handle, Raw>(handles: &[Handle]) -> *mut *mut Raw {
    const { assert!(size_of::<Handle>() == size_of::<*mut Raw>()) };
    handles.as_ptr().cast_mut().cast()
}

/// Declares a copyable, non-null handle.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident: $($raw:ident)::+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name<'c>(
            std::ptr::NonNull<crate::llvm_sys::$($raw)::+>,
            std::marker::PhantomData<&'c crate::Context>,
        );

        impl $name<'_> {
            pub(crate) fn nullable(raw: *mut crate::llvm_sys::$($raw)::+) -> Option<Self> {
                Some(Self(std::ptr::NonNull::new(raw)?, std::marker::PhantomData))
            }

            #[track_caller]
            pub(crate) fn new(raw: *mut crate::llvm_sys::$($raw)::+) -> Self {
                Self::nullable(raw).expect("LLVM returned no handle")
            }

            pub(crate) fn raw(self) -> *mut crate::llvm_sys::$($raw)::+ {
                self.0.as_ptr()
            }
        }
    };
}
pub(crate) use handle;

/// Walks one of LLVM's lists. Each successor is found before its predecessor is yielded, so the item in hand may be
/// erased, and what is inserted next to it is not visited.
pub fn walk<T: Copy>(first: Option<T>, next: impl Fn(T) -> Option<T>) -> impl Iterator<Item = T> {
    let mut ahead = first;
    std::iter::from_fn(move || ahead.inspect(|item| ahead = next(*item)))
}
