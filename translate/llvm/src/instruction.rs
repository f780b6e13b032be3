//! The parts of instructions. Those that constant expressions share accept them too.

use std::borrow::Cow;

use crate::{
    Block, CallingConvention, FastMath, FloatPredicate, Function, GepFlags, IntPredicate, Opcode, Ordering, RmwOp,
    Type, Value, ValueKind,
    shim::{array, borrowed},
};

const WRAPPING: &[Opcode] = &[Opcode::Add, Opcode::Sub, Opcode::Mul, Opcode::Shl, Opcode::Trunc];
const EXACT: &[Opcode] = &[Opcode::UDiv, Opcode::SDiv, Opcode::LShr, Opcode::AShr];
const ACCESSES: &[Opcode] = &[Opcode::Load, Opcode::Store, Opcode::AtomicRmw, Opcode::CmpXchg];

impl<'c> Value<'c> {
    fn is_one_of(self, opcodes: &[Opcode]) -> bool {
        self.is_instruction() && self.opcode().is_some_and(|opcode| opcodes.contains(&opcode))
    }

    /// The raw handle of an instruction that must have one of these opcodes.
    #[track_caller]
    fn of(self, opcodes: &[Opcode]) -> crate::shim::LLVMValueRef {
        assert!(self.is_one_of(opcodes), "expected one of {opcodes:?}");
        self.raw()
    }

    #[track_caller]
    fn instruction(self) -> crate::shim::LLVMValueRef {
        assert!(self.is_instruction());
        self.raw()
    }

    // Position.

    #[track_caller]
    pub fn block(self) -> Block<'c> {
        Block::new(ffi!(LLVMGetInstructionParent(self.instruction())))
    }

    /// The function of an instruction or an argument.
    pub fn parent_function(self) -> Option<Function<'c>> {
        match self.kind() {
            ValueKind::Instruction => Some(self.block().function()),
            ValueKind::Argument => Some(Function(Self::new(ffi!(LLVMGetParamParent(self.raw()))))),
            _ => None,
        }
    }

    #[track_caller]
    pub fn next(self) -> Option<Self> {
        Self::nullable(ffi!(LLVMGetNextInstruction(self.instruction())))
    }

    #[track_caller]
    pub fn previous(self) -> Option<Self> {
        Self::nullable(ffi!(LLVMGetPreviousInstruction(self.instruction())))
    }

    #[track_caller]
    pub fn move_before(self, next: Self) {
        ffi!(ShimMoveBefore(self.instruction(), next.instruction()));
    }

    /// Moves this instruction and those after it to a new block, to which the old one branches. Phis follow.
    #[track_caller]
    pub fn split_block_before(self) -> Block<'c> {
        Block::new(ffi!(ShimSplitBefore(self.instruction())))
    }

    /// Erases an instruction, a function, a variable or an alias. Any remaining uses become poison.
    #[track_caller]
    pub fn erase(self) {
        if self.has_uses() {
            self.replace_uses_with(self.ty().poison());
        }
        match self.kind() {
            ValueKind::Function => ffi!(LLVMDeleteFunction(self.raw())),
            ValueKind::Variable => ffi!(LLVMDeleteGlobal(self.raw())),
            ValueKind::Alias => ffi!(ShimEraseAlias(self.raw())),
            _ => ffi!(LLVMInstructionEraseFromParent(self.instruction())),
        }
    }

    /// Gives this value's uses to `new`, and its name too if `new` is a nameless instruction; then erases it.
    #[track_caller]
    pub fn replace_and_erase(self, new: Self) {
        if new.is_instruction() && new.name_bytes().is_empty() {
            new.take_name(self);
        }
        self.replace_uses_with(new);
        self.erase();
    }

    pub fn may_have_side_effects(self) -> bool {
        self.is_instruction() && ffi!(ShimMayHaveSideEffects(self.raw()))
    }

    // Flags. A value that cannot have a flag reads as not having it, and setting it does nothing.

    pub fn has_nsw(self) -> bool {
        self.is_one_of(WRAPPING) && ffi!(LLVMGetNSW(self.raw())) != 0
    }

    pub fn has_nuw(self) -> bool {
        self.is_one_of(WRAPPING) && ffi!(LLVMGetNUW(self.raw())) != 0
    }

    pub fn set_no_wrap(self, nsw: bool, nuw: bool) {
        if self.is_one_of(WRAPPING) {
            ffi!(LLVMSetNSW(self.raw(), nsw.into()));
            ffi!(LLVMSetNUW(self.raw(), nuw.into()));
        }
    }

    pub fn is_exact(self) -> bool {
        self.is_one_of(EXACT) && ffi!(LLVMGetExact(self.raw())) != 0
    }

    fn takes_fast_math(self) -> bool {
        self.is_instruction() && ffi!(LLVMCanValueUseFastMathFlags(self.raw())) != 0
    }

    pub fn fast_math(self) -> FastMath {
        FastMath::from_bits_truncate(if self.takes_fast_math() { ffi!(LLVMGetFastMathFlags(self.raw())) } else { 0 })
    }

    /// Adds to the flags that the instruction has.
    pub fn add_fast_math(self, flags: FastMath) {
        if self.takes_fast_math() {
            ffi!(LLVMSetFastMathFlags(self.raw(), flags.bits()));
        }
    }

    pub fn remove_fast_math(self, flags: FastMath) {
        if self.fast_math().intersects(flags) {
            let rest = self.fast_math() - flags;
            ffi!(ShimClearFastMath(self.raw()));
            self.add_fast_math(rest);
        }
    }

    /// Copies the wrap, exact, fast-math and other flags that both have room for.
    pub fn copy_flags_from(self, from: Self) {
        if self.is_instruction() {
            ffi!(ShimCopyFlags(self.raw(), from.raw()));
        }
    }

    /// Drops the flags, metadata and attributes by which the result could be poison.
    pub fn drop_poison_flags(self) {
        if self.is_instruction() {
            ffi!(ShimDropPoisonFlags(self.raw()));
        }
    }

    /// Copies all metadata, and the source location.
    pub fn copy_metadata_from(self, from: Self) {
        if self.is_instruction() && from.is_instruction() {
            ffi!(ShimCopyMetadata(self.raw(), from.raw()));
        }
    }

    // Comparisons, addresses and composites.

    #[track_caller]
    pub fn int_predicate(self) -> IntPredicate {
        ffi!(LLVMGetICmpPredicate(self.of(&[Opcode::ICmp]))).into()
    }

    #[track_caller]
    pub fn float_predicate(self) -> FloatPredicate {
        ffi!(LLVMGetFCmpPredicate(self.of(&[Opcode::FCmp]))).into()
    }

    #[track_caller]
    pub fn gep_source_type(self) -> Type<'c> {
        assert!(self.is(Opcode::GetElementPtr));
        Type::new(ffi!(LLVMGetGEPSourceElementType(self.raw())))
    }

    /// The type that the indices of a `getelementptr` arrive at.
    #[track_caller]
    pub fn gep_result_type(self) -> Type<'c> {
        assert!(self.is(Opcode::GetElementPtr));
        Type::new(ffi!(ShimGepResultType(self.raw())))
    }

    #[track_caller]
    pub fn gep_flags(self) -> GepFlags {
        assert!(self.is(Opcode::GetElementPtr));
        GepFlags::from_bits_truncate(ffi!(LLVMGEPGetNoWrapFlags(self.raw())))
    }

    #[track_caller]
    pub fn allocated_type(self) -> Type<'c> {
        Type::new(ffi!(LLVMGetAllocatedType(self.of(&[Opcode::Alloca]))))
    }

    /// The indices of `extractvalue` or `insertvalue`.
    #[track_caller]
    pub fn indices(self) -> &'c [u32] {
        let raw = self.of(&[Opcode::ExtractValue, Opcode::InsertValue]);
        let (first, count) = (ffi!(LLVMGetIndices(raw)), ffi!(LLVMGetNumIndices(raw)));
        // SAFETY: the instruction holds this many indices, at least one, for as long as it lives.
        unsafe { std::slice::from_raw_parts(first, count as usize) }
    }

    /// The mask of `shufflevector`, with `None` for poison.
    #[track_caller]
    pub fn shuffle_mask(self) -> impl ExactSizeIterator<Item = Option<u32>> + Clone {
        let raw = self.of(&[Opcode::ShuffleVector]);
        (0..ffi!(LLVMGetNumMaskElements(raw))).map(move |lane| ffi!(LLVMGetMaskValue(raw, lane)).try_into().ok())
    }

    // Memory accesses.

    /// The operand number of the address of a load, a store or an atomic operation.
    pub fn address_index(self) -> Option<usize> {
        self.is_one_of(ACCESSES).then(|| self.is(Opcode::Store).into())
    }

    /// The type that a load, a store or an atomic operation reads or writes.
    pub fn accessed_type(self) -> Option<Type<'c>> {
        match self.opcode()? {
            Opcode::Load | Opcode::AtomicRmw => Some(self.ty()),
            Opcode::Store => Some(self.operand(0).ty()),
            Opcode::CmpXchg => Some(self.operand(1).ty()),
            _ => None,
        }
    }

    pub fn is_volatile(self) -> bool {
        self.is_one_of(ACCESSES) && ffi!(LLVMGetVolatile(self.raw())) != 0
    }

    #[track_caller]
    pub fn set_volatile(self, volatile: bool) {
        ffi!(LLVMSetVolatile(self.of(ACCESSES), volatile.into()));
    }

    /// For `cmpxchg`, the ordering on success.
    pub fn ordering(self) -> Ordering {
        match self.opcode() {
            Some(Opcode::CmpXchg) => ffi!(LLVMGetCmpXchgSuccessOrdering(self.raw())).into(),
            Some(Opcode::Load | Opcode::Store | Opcode::AtomicRmw | Opcode::Fence) => {
                ffi!(LLVMGetOrdering(self.raw())).into()
            }
            _ => Ordering::NotAtomic,
        }
    }

    /// Makes a load or a store atomic.
    #[track_caller]
    pub fn set_atomic(self, ordering: Ordering, scope: &str) {
        ffi!(LLVMSetOrdering(self.of(&[Opcode::Load, Opcode::Store]), ordering.into()));
        if ordering != Ordering::NotAtomic {
            ffi!(LLVMSetAtomicSyncScopeID(self.raw(), self.context().sync_scope(scope)));
        }
    }

    #[track_caller]
    pub fn failure_ordering(self) -> Ordering {
        ffi!(LLVMGetCmpXchgFailureOrdering(self.of(&[Opcode::CmpXchg]))).into()
    }

    /// The name in `syncscope(...)`; empty for the whole system.
    #[track_caller]
    pub fn sync_scope(self) -> Cow<'c, str> {
        let raw = self.instruction();
        String::from_utf8_lossy(borrowed(|length| ffi!(ShimSyncScopeName(raw, length))))
    }

    #[track_caller]
    pub fn rmw_op(self) -> RmwOp {
        ffi!(LLVMGetAtomicRMWBinOp(self.of(&[Opcode::AtomicRmw]))).into()
    }

    // Calls.

    #[track_caller]
    pub fn callee(self) -> Self {
        Self::new(ffi!(LLVMGetCalledValue(self.of(&[Opcode::Call]))))
    }

    /// Makes this a call of another function, at that function's type. The arguments must already suit it.
    #[track_caller]
    pub fn retarget(self, function: Function<'c>) {
        ffi!(ShimRetarget(self.of(&[Opcode::Call]), function.raw()));
    }

    /// The function that this value calls, if it is a direct call at the function's own type.
    pub fn called_function(self) -> Option<Function<'c>> {
        self.is(Opcode::Call).then_some(())?;
        self.callee().as_function().filter(|function| function.signature() == self.call_signature())
    }

    #[track_caller]
    pub fn call_signature(self) -> Type<'c> {
        Type::new(ffi!(LLVMGetCalledFunctionType(self.of(&[Opcode::Call]))))
    }

    #[track_caller]
    pub fn arguments(self) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator + Clone {
        self.operands().take(ffi!(LLVMGetNumArgOperands(self.of(&[Opcode::Call]))) as usize)
    }

    /// The convention of a call or a function.
    #[track_caller]
    pub fn calling_convention(self) -> CallingConvention {
        CallingConvention(match self.kind() {
            ValueKind::Function => ffi!(LLVMGetFunctionCallConv(self.raw())),
            _ => ffi!(LLVMGetInstructionCallConv(self.of(&[Opcode::Call]))),
        })
    }

    #[track_caller]
    pub fn set_calling_convention(self, convention: CallingConvention) {
        match self.kind() {
            ValueKind::Function => ffi!(LLVMSetFunctionCallConv(self.raw(), convention.0)),
            _ => ffi!(LLVMSetInstructionCallConv(self.of(&[Opcode::Call]), convention.0)),
        }
    }

    // Control flow.

    /// A terminator's targets: true before false, the default before the cases. Other instructions have none.
    pub fn successors(self) -> impl ExactSizeIterator<Item = Block<'c>> + DoubleEndedIterator + Clone {
        let count = if self.is_terminator() { ffi!(LLVMGetNumSuccessors(self.raw())) } else { 0 };
        (0..count).map(move |index| Block::new(ffi!(LLVMGetSuccessor(self.raw(), index))))
    }

    pub fn is_terminator(self) -> bool {
        use Opcode::*;
        self.is_one_of(&[
            Ret,
            Br,
            Switch,
            IndirectBr,
            Invoke,
            Resume,
            Unreachable,
            CleanupRet,
            CatchRet,
            CatchSwitch,
            CallBr,
        ])
    }

    /// Phis are not updated.
    #[track_caller]
    pub fn set_successor(self, index: usize, block: Block<'c>) {
        assert!(index < self.successors().len());
        ffi!(LLVMSetSuccessor(self.raw(), index as u32, block.raw()));
    }

    /// The values and targets of a switch, without the default.
    #[track_caller]
    pub fn cases(self) -> impl ExactSizeIterator<Item = (Self, Block<'c>)> + Clone {
        let raw = self.of(&[Opcode::Switch]);
        let value = move |index: usize| Self::new(ffi!(ShimCaseValue(raw, index as u32)));
        self.successors().enumerate().skip(1).map(move |(index, target)| (value(index), target))
    }

    #[track_caller]
    pub fn add_case(self, value: Self, target: Block<'c>) {
        assert_eq!(value.kind(), ValueKind::Int);
        ffi!(LLVMAddCase(self.of(&[Opcode::Switch]), value.raw(), target.raw()));
    }

    /// A phi's values and their blocks. Each index is also the value's operand number.
    #[track_caller]
    pub fn incoming(self) -> impl ExactSizeIterator<Item = (Self, Block<'c>)> + DoubleEndedIterator + Clone {
        let raw = self.of(&[Opcode::Phi]);
        let block = move |index: usize| Block::new(ffi!(LLVMGetIncomingBlock(raw, index as u32)));
        self.operands().enumerate().map(move |(index, value)| (value, block(index)))
    }

    #[track_caller]
    pub fn incoming_block(self, index: usize) -> Block<'c> {
        assert!(index < self.operand_count());
        Block::new(ffi!(LLVMGetIncomingBlock(self.of(&[Opcode::Phi]), index as u32)))
    }

    #[track_caller]
    pub fn add_incoming(self, value: Self, from: Block<'c>) {
        assert_eq!(value.ty(), self.ty());
        ffi!(LLVMAddIncoming(self.of(&[Opcode::Phi]), array(&[value]), array(&[from]), 1));
    }

    #[track_caller]
    pub fn set_incoming_block(self, index: usize, from: Block<'c>) {
        assert!(index < self.operand_count());
        ffi!(ShimSetIncomingBlock(self.of(&[Opcode::Phi]), index as u32, from.raw()));
    }

    /// Entries before `index` keep their places; later ones may move.
    #[track_caller]
    pub fn remove_incoming(self, index: usize) {
        assert!(index < self.operand_count());
        ffi!(ShimRemoveIncoming(self.of(&[Opcode::Phi]), index as u32));
    }
}

impl crate::Context {
    pub(crate) fn sync_scope(&self, name: &str) -> u32 {
        ffi!(LLVMGetSyncScopeID(self.raw(), name.as_ptr().cast(), name.len()))
    }
}
