//! Building instructions.

use std::cell::{Cell, RefCell};

use crate::{
    Block, Context, FloatPredicate, Function, GepFlags, IntPredicate, Opcode, Ordering, RmwOp, Type, Value, ValueKind,
    module::intrinsic,
    shim::{LLVMBuilderRef, LLVMValueRef, UNNAMED, array},
};

/// Inserts instructions at a position.
///
/// Operations on constants are folded, so a result need not be a new instruction. It is never a new constant
/// expression, except under [`Builder::fold`]. No flag is set that was not asked for.
pub struct Builder<'c> {
    pub(crate) raw: LLVMBuilderRef,
    context: &'c Context,
    /// Under [`Builder::fold`], the instructions that did not fold.
    strays: Option<RefCell<Vec<Value<'c>>>>,
}

thread_local! {
    static WORK: Cell<u64> = const { Cell::new(0) };
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        for stray in self.strays.take().unwrap_or_default().into_inner().into_iter().rev() {
            ffi!(LLVMDeleteInstruction(stray.raw()));
        }
        ffi!(LLVMDisposeBuilder(self.raw));
    }
}

/// Declares a method for each binary operator.
macro_rules! operators {
    ($($method:ident = $opcode:ident,)*) => {$(
        #[track_caller]
        pub fn $method(&self, left: Value<'c>, right: Value<'c>) -> Value<'c> {
            self.binary(Opcode::$opcode, left, right)
        }
    )*};
}

impl<'c> Builder<'c> {
    /// A builder that has no position yet.
    pub fn new(context: &'c Context) -> Self {
        Self { raw: ffi!(LLVMCreateBuilderInContext(context.raw())), context, strays: None }
    }

    /// A builder that inserts before an instruction, and gives its source location to what it builds.
    #[track_caller]
    pub fn before(instruction: Value<'c>) -> Self {
        let builder = Self::new(instruction.context());
        builder.position_before(instruction);
        builder
    }

    pub fn at_end(block: Block<'c>) -> Self {
        let builder = Self::new(block.as_value().context());
        builder.position_at_end(block);
        builder
    }

    /// The constant or constant expression that `build` computes from constants, if LLVM can express it as one.
    pub fn fold(context: &'c Context, build: impl FnOnce(&Self) -> Option<Value<'c>>) -> Option<Value<'c>> {
        let mut builder = Self::new(context);
        builder.strays = Some(RefCell::default());
        build(&builder).filter(|value| value.is_constant())
    }

    #[track_caller]
    pub fn position_before(&self, instruction: Value<'c>) {
        assert!(instruction.is_instruction());
        ffi!(LLVMPositionBuilderBefore(self.raw, instruction.raw()));
    }

    /// The source location stays as it was.
    pub fn position_at_end(&self, block: Block<'c>) {
        ffi!(LLVMPositionBuilderAtEnd(self.raw, block.raw()));
    }

    /// How many operations this thread's builders have built or folded.
    pub fn work_so_far() -> u64 {
        WORK.get()
    }

    pub fn context(&self) -> &'c Context {
        self.context
    }

    #[track_caller]
    pub fn block(&self) -> Block<'c> {
        Block::new(ffi!(LLVMGetInsertBlock(self.raw)))
    }

    /// The builder, for the instructions that need the module's layout.
    #[track_caller]
    fn placed(&self) -> LLVMBuilderRef {
        self.block();
        self.raw
    }

    fn built(&self, raw: LLVMValueRef) -> Value<'c> {
        WORK.set(WORK.get() + 1);
        let value = Value::new(raw);
        match (&self.strays, value.kind()) {
            (None, ValueKind::Expression) => return self.expand(value),
            (Some(strays), ValueKind::Instruction) if !strays.borrow().contains(&value) => {
                strays.borrow_mut().push(value);
            }
            _ => {}
        }
        value
    }

    /// The instruction that computes a constant expression from the same operands, with the same flags.
    #[track_caller]
    pub fn expand(&self, expression: Value<'c>) -> Value<'c> {
        assert_eq!(expression.kind(), ValueKind::Expression);
        Value::new(ffi!(ShimInsertExpression(self.placed(), expression.raw())))
    }

    /// A nameless copy of an instruction.
    #[track_caller]
    pub fn copy(&self, instruction: Value<'c>) -> Value<'c> {
        let copy = Value::new(ffi!(LLVMInstructionClone(instruction.raw())));
        ffi!(LLVMInsertIntoBuilder(self.placed(), copy.raw()));
        copy
    }

    // Arithmetic.

    #[track_caller]
    pub fn binary(&self, opcode: Opcode, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        assert!(opcode.is_binary());
        assert_eq!(left.ty(), right.ty());
        self.built(ffi!(LLVMBuildBinOp(self.raw, opcode.into(), left.raw(), right.raw(), UNNAMED)))
    }

    operators! {
        add = Add, sub = Sub, mul = Mul, udiv = UDiv, sdiv = SDiv, urem = URem, srem = SRem,
        shl = Shl, lshr = LShr, ashr = AShr, and = And, or = Or, xor = Xor,
        fadd = FAdd, fsub = FSub, fmul = FMul, fdiv = FDiv,
    }

    #[track_caller]
    pub fn not(&self, value: Value<'c>) -> Value<'c> {
        self.xor(value, value.ty().all_ones())
    }

    #[track_caller]
    pub fn neg(&self, value: Value<'c>) -> Value<'c> {
        self.sub(value.ty().zero(), value)
    }

    pub fn fneg(&self, value: Value<'c>) -> Value<'c> {
        self.built(ffi!(LLVMBuildFNeg(self.raw, value.raw(), UNNAMED)))
    }

    pub fn freeze(&self, value: Value<'c>) -> Value<'c> {
        self.built(ffi!(LLVMBuildFreeze(self.raw, value.raw(), UNNAMED)))
    }

    #[track_caller]
    pub fn icmp(&self, predicate: IntPredicate, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        assert_eq!(left.ty(), right.ty());
        self.built(ffi!(LLVMBuildICmp(self.raw, predicate.into(), left.raw(), right.raw(), UNNAMED)))
    }

    #[track_caller]
    pub fn fcmp(&self, predicate: FloatPredicate, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        assert_eq!(left.ty(), right.ty());
        self.built(ffi!(LLVMBuildFCmp(self.raw, predicate.into(), left.raw(), right.raw(), UNNAMED)))
    }

    #[track_caller]
    pub fn select(&self, condition: Value<'c>, yes: Value<'c>, no: Value<'c>) -> Value<'c> {
        assert!(condition.ty().scalar().is_bool());
        assert_eq!(yes.ty(), no.ty());
        self.built(ffi!(LLVMBuildSelect(self.raw, condition.raw(), yes.raw(), no.raw(), UNNAMED)))
    }

    // Casts. One to the value's own type gives the value.

    #[track_caller]
    pub fn cast(&self, opcode: Opcode, value: Value<'c>, to: Type<'c>) -> Value<'c> {
        assert!(opcode.is_cast());
        if value.ty() == to {
            return value;
        }
        self.built(ffi!(LLVMBuildCast(self.raw, opcode.into(), value.raw(), to.raw(), UNNAMED)))
    }

    pub fn bitcast(&self, value: Value<'c>, to: Type<'c>) -> Value<'c> {
        self.cast(Opcode::BitCast, value, to)
    }

    /// Truncates or extends an integer, or each lane of a vector.
    pub fn resize(&self, value: Value<'c>, to: Type<'c>, signed: bool) -> Value<'c> {
        let narrows = to.scalar().int_width() < value.ty().scalar().int_width();
        let extension = if signed { Opcode::SExt } else { Opcode::ZExt };
        self.cast(if narrows { Opcode::Trunc } else { extension }, value, to)
    }

    // Vectors and aggregates.

    pub fn extract_element(&self, vector: Value<'c>, index: Value<'c>) -> Value<'c> {
        self.built(ffi!(LLVMBuildExtractElement(self.raw, vector.raw(), index.raw(), UNNAMED)))
    }

    pub fn insert_element(&self, vector: Value<'c>, element: Value<'c>, index: Value<'c>) -> Value<'c> {
        self.built(ffi!(LLVMBuildInsertElement(self.raw, vector.raw(), element.raw(), index.raw(), UNNAMED)))
    }

    /// `None` in the mask gives a poison lane.
    #[track_caller]
    pub fn shuffle(&self, first: Value<'c>, second: Value<'c>, mask: &[Option<u32>]) -> Value<'c> {
        assert!(first.ty().is_vector() && first.ty() == second.ty());
        let int = self.context.int(32);
        let lanes: Vec<_> = mask.iter().map(|lane| lane.map_or(int.poison(), |at| int.const_int(at.into()))).collect();
        let mask = int.vector(mask.len() as u32).const_composite(&lanes);
        self.built(ffi!(LLVMBuildShuffleVector(self.raw, first.raw(), second.raw(), mask.raw(), UNNAMED)))
    }

    /// A vector with `scalar` in every lane.
    pub fn splat(&self, scalar: Value<'c>, lanes: u32) -> Value<'c> {
        let poison = scalar.ty().vector(lanes).poison();
        self.shuffle(self.insert(poison, scalar, 0), poison, &vec![Some(0); lanes as usize])
    }

    /// A member of a struct, an array or a vector.
    #[track_caller]
    pub fn extract(&self, composite: Value<'c>, index: u32) -> Value<'c> {
        assert!(u64::from(index) < composite.ty().member_count());
        if composite.ty().is_vector() {
            return self.extract_element(composite, self.context.const_i32(index));
        }
        self.built(ffi!(LLVMBuildExtractValue(self.raw, composite.raw(), index, UNNAMED)))
    }

    /// A struct, an array or a vector with one member replaced.
    #[track_caller]
    pub fn insert(&self, composite: Value<'c>, member: Value<'c>, index: u32) -> Value<'c> {
        assert!(u64::from(index) < composite.ty().member_count());
        assert_eq!(composite.ty().member(index.into()), Some(member.ty()));
        if composite.ty().is_vector() {
            return self.insert_element(composite, member, self.context.const_i32(index));
        }
        self.built(ffi!(LLVMBuildInsertValue(self.raw, composite.raw(), member.raw(), index, UNNAMED)))
    }

    /// The struct, array or vector with these members.
    #[track_caller]
    pub fn composite(&self, ty: Type<'c>, members: &[Value<'c>]) -> Value<'c> {
        if members.iter().all(|member| member.is_constant()) {
            return ty.const_composite(members);
        }
        members.iter().zip(0..).fold(ty.poison(), |partial, (member, index)| self.insert(partial, *member, index))
    }

    // Memory.

    /// With `count`, an array of that many.
    #[track_caller]
    pub fn alloca(&self, ty: Type<'c>, count: Option<Value<'c>>) -> Value<'c> {
        assert!(ty.is_sized());
        let count = count.map_or(std::ptr::null_mut(), Value::raw);
        Value::new(ffi!(LLVMBuildArrayAlloca(self.placed(), ty.raw(), count, UNNAMED)))
    }

    #[track_caller]
    pub fn load(&self, ty: Type<'c>, address: Value<'c>, alignment: u32) -> Value<'c> {
        assert!(ty.is_sized() && address.ty().is_pointer());
        let load = Value::new(ffi!(LLVMBuildLoad2(self.placed(), ty.raw(), address.raw(), UNNAMED)));
        load.set_alignment(alignment);
        load
    }

    #[track_caller]
    pub fn store(&self, value: Value<'c>, address: Value<'c>, alignment: u32) -> Value<'c> {
        assert!(value.ty().is_sized() && address.ty().is_pointer());
        let store = Value::new(ffi!(LLVMBuildStore(self.placed(), value.raw(), address.raw())));
        store.set_alignment(alignment);
        store
    }

    #[track_caller]
    pub fn gep(&self, source: Type<'c>, base: Value<'c>, indices: &[Value<'c>], flags: GepFlags) -> Value<'c> {
        assert!(source.is_sized() && base.ty().scalar().is_pointer());
        let (ty, count, flags) = (source.raw(), indices.len() as u32, flags.bits());
        self.built(ffi!(LLVMBuildGEPWithNoWrapFlags(self.raw, ty, base.raw(), array(indices), count, UNNAMED, flags)))
    }

    /// `base` moved by a number of bytes, with no promise.
    pub fn offset(&self, base: Value<'c>, bytes: Value<'c>) -> Value<'c> {
        if bytes.is_zero() && !bytes.ty().is_vector() {
            return base;
        }
        self.gep(self.context.int(8), base, &[bytes], GepFlags::empty())
    }

    /// The access has its type's natural alignment. An empty scope is the whole system.
    pub fn atomic_rmw(
        &self,
        op: RmwOp,
        address: Value<'c>,
        value: Value<'c>,
        order: Ordering,
        scope: &str,
    ) -> Value<'c> {
        let (address, value, scope) = (address.raw(), value.raw(), self.context.sync_scope(scope));
        Value::new(ffi!(LLVMBuildAtomicRMWSyncScope(self.placed(), op.into(), address, value, order.into(), scope)))
    }

    /// `orderings` are those on success and on failure.
    pub fn cmpxchg(
        &self,
        address: Value<'c>,
        expected: Value<'c>,
        new: Value<'c>,
        orderings: [Ordering; 2],
        scope: &str,
    ) -> Value<'c> {
        let [address, expected, new] = [address, expected, new].map(Value::raw);
        let ([success, failure], scope) = (orderings.map(Into::into), self.context.sync_scope(scope));
        Value::new(ffi!(LLVMBuildAtomicCmpXchgSyncScope(
            self.placed(),
            address,
            expected,
            new,
            success,
            failure,
            scope
        )))
    }

    pub fn fence(&self, ordering: Ordering, scope: &str) -> Value<'c> {
        Value::new(ffi!(LLVMBuildFenceSyncScope(
            self.placed(),
            ordering.into(),
            self.context.sync_scope(scope),
            UNNAMED
        )))
    }

    // Calls.

    /// A call with the function's own convention.
    #[track_caller]
    pub fn call(&self, function: Function<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        let call = self.call_indirect(function.signature(), *function, arguments);
        call.set_calling_convention(function.calling_convention());
        call
    }

    #[track_caller]
    pub fn call_indirect(&self, signature: Type<'c>, callee: Value<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        let fixed = ffi!(LLVMCountParamTypes(signature.raw())) as usize;
        assert!(arguments.len() == fixed || arguments.len() > fixed && signature.is_variadic());
        let count = arguments.len() as u32;
        Value::new(ffi!(LLVMBuildCall2(self.placed(), signature.raw(), callee.raw(), array(arguments), count, UNNAMED)))
    }

    /// Calls the intrinsic with this base name, such as `llvm.ctpop`, at the types on which it is overloaded.
    #[track_caller]
    pub fn intrinsic(&self, name: &str, overloads: &[Type<'c>], arguments: &[Value<'c>]) -> Value<'c> {
        let module = ffi!(LLVMGetGlobalParent(self.block().function().raw()));
        self.call(intrinsic(module, name, overloads), arguments)
    }

    // Control flow.

    pub fn phi(&self, ty: Type<'c>) -> Value<'c> {
        Value::new(ffi!(LLVMBuildPhi(self.placed(), ty.raw(), UNNAMED)))
    }

    pub fn branch(&self, target: Block<'c>) -> Value<'c> {
        Value::new(ffi!(LLVMBuildBr(self.placed(), target.raw())))
    }

    pub fn branch_if(&self, condition: Value<'c>, yes: Block<'c>, no: Block<'c>) -> Value<'c> {
        Value::new(ffi!(LLVMBuildCondBr(self.placed(), condition.raw(), yes.raw(), no.raw())))
    }

    /// A switch without cases; see [`Value::add_case`].
    pub fn switch(&self, selector: Value<'c>, default: Block<'c>) -> Value<'c> {
        Value::new(ffi!(LLVMBuildSwitch(self.placed(), selector.raw(), default.raw(), 0)))
    }

    pub fn ret(&self, value: Option<Value<'c>>) -> Value<'c> {
        Value::new(match value {
            Some(value) => ffi!(LLVMBuildRet(self.placed(), value.raw())),
            None => ffi!(LLVMBuildRetVoid(self.placed())),
        })
    }

    pub fn unreachable(&self) -> Value<'c> {
        Value::new(ffi!(LLVMBuildUnreachable(self.placed())))
    }
}
