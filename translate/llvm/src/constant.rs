//! Making and reading constants.

use smallvec::{SmallVec, smallvec};

use crate::{
    Context, GepFlags, Opcode, Type, TypeKind, Value, ValueKind,
    shim::{array, borrowed},
};

impl Context {
    pub fn const_bool(&self, value: bool) -> Value<'_> {
        self.bool().const_int(value.into())
    }

    pub fn const_i32(&self, value: u32) -> Value<'_> {
        self.int(32).const_int(value.into())
    }

    /// An array of exactly these bytes.
    pub fn const_bytes(&self, bytes: &[u8]) -> Value<'_> {
        Value::new(ffi!(LLVMConstStringInContext2(self.raw(), bytes.as_ptr().cast(), bytes.len(), 1)))
    }
}

/// For a vector type, the constructors of numbers fill every lane.
impl<'c> Type<'c> {
    pub fn zero(self) -> Value<'c> {
        Value::new(ffi!(LLVMConstNull(self.raw())))
    }

    #[track_caller]
    pub fn all_ones(self) -> Value<'c> {
        assert!(self.scalar().width().is_some());
        Value::new(ffi!(LLVMConstAllOnes(self.raw())))
    }

    pub fn undef(self) -> Value<'c> {
        Value::new(ffi!(LLVMGetUndef(self.raw())))
    }

    pub fn poison(self) -> Value<'c> {
        Value::new(ffi!(LLVMGetPoison(self.raw())))
    }

    /// The integer or floating-point number with these bits, truncated or zero-extended.
    #[track_caller]
    pub fn const_int(self, bits: u64) -> Value<'c> {
        self.const_words(&[bits])
    }

    /// The integer with this value, truncated or sign-extended.
    #[track_caller]
    pub fn const_signed(self, value: i64) -> Value<'c> {
        let count = self.scalar().width().expect("a number type").div_ceil(64);
        let mut words: SmallVec<[u64; 2]> = smallvec![(value >> 63) as u64; count as usize];
        words[0] = value as u64;
        self.const_words(&words)
    }

    /// The integer or floating-point number with these bits, lowest word first, truncated or zero-extended.
    #[track_caller]
    pub fn const_words(self, words: &[u64]) -> Value<'c> {
        let scalar = self.scalar();
        let mut words = SmallVec::<[u64; 2]>::from_slice(words);
        words.resize(scalar.width().expect("a number type").div_ceil(64) as usize, 0);
        self.filled_with(Value::new(if scalar.is_int() {
            ffi!(LLVMConstIntOfArbitraryPrecision(scalar.raw(), words.len() as u32, words.as_ptr()))
        } else {
            ffi!(ShimFloatFromBits(scalar.raw(), words.as_ptr()))
        }))
    }

    /// The floating-point number nearest to `value`.
    #[track_caller]
    pub fn const_float(self, value: f64) -> Value<'c> {
        assert!(self.scalar().is_float());
        self.filled_with(Value::new(ffi!(LLVMConstReal(self.scalar().raw(), value))))
    }

    fn filled_with(self, scalar: Value<'c>) -> Value<'c> {
        self.lanes().map_or(scalar, |lanes| self.const_composite(&vec![scalar; lanes as usize]))
    }

    /// The struct, array or vector with these members.
    #[track_caller]
    pub fn const_composite(self, members: &[Value<'c>]) -> Value<'c> {
        assert_eq!(members.len() as u64, self.member_count());
        assert!(
            members.iter().zip(0..).all(|(member, at)| member.is_constant() && Some(member.ty()) == self.member(at))
        );
        let (members, count) = (array(members), members.len());
        Value::new(match (self.kind(), self.element()) {
            (TypeKind::Struct, _) => ffi!(LLVMConstNamedStruct(self.raw(), members, count as u32)),
            (TypeKind::Array, Some(element)) => ffi!(LLVMConstArray2(element.raw(), members, count as u64)),
            (TypeKind::Vector, _) => ffi!(LLVMConstVector(members, count as u32)),
            _ => panic!("{self} is not a composite type"),
        })
    }
}

impl<'c> Value<'c> {
    /// Globals are constants too.
    pub fn is_constant(self) -> bool {
        use ValueKind::*;
        !matches!(
            self.kind(),
            Instruction | Argument | Block | Metadata | InlineAsm | MemoryUse | MemoryDef | MemoryPhi
        )
    }

    /// Whether this is `undef` or `poison`.
    pub fn is_undefined(self) -> bool {
        matches!(self.kind(), ValueKind::Undef | ValueKind::Poison)
    }

    /// Whether this is a constant with no bit set.
    pub fn is_zero(self) -> bool {
        ffi!(LLVMIsNull(self.raw())) != 0
    }

    /// The bits of a constant scalar integer, byte or floating-point number, lowest word first.
    pub fn words(self) -> Option<SmallVec<[u64; 2]>> {
        matches!(self.kind(), ValueKind::Int | ValueKind::Float | ValueKind::Byte).then_some(())?;
        let mut words: SmallVec<[u64; 2]> =
            smallvec![0; self.ty().width().or(self.ty().byte_width())?.div_ceil(64) as usize];
        ffi!(ShimConstantWords(self.raw(), words.as_mut_ptr()));
        Some(words)
    }

    /// A constant scalar integer, read as unsigned, if it fits.
    pub fn as_u64(self) -> Option<u64> {
        let words = self.words().filter(|_| self.kind() == ValueKind::Int)?;
        words[1..].iter().all(|word| *word == 0).then_some(words[0])
    }

    /// A constant scalar integer, read as unsigned, if it fits.
    pub fn as_u32(self) -> Option<u32> {
        self.as_u64()?.try_into().ok()
    }

    /// A constant scalar integer of at most 64 bits, read as signed.
    pub fn as_i64(self) -> Option<i64> {
        let spare = 64u32.checked_sub(self.ty().int_width()?)?;
        Some((self.as_u64()? << spare) as i64 >> spare)
    }

    /// The value of all lanes of a constant vector, or a constant scalar itself.
    pub fn splat_value(self) -> Option<Self> {
        match (self.is_constant(), self.ty().is_vector()) {
            (true, true) => Self::nullable(ffi!(ShimSplatValue(self.raw()))),
            (constant, _) => constant.then_some(self),
        }
    }

    /// A member of a constant struct, array or vector, however it is stored. Expressions have none.
    pub fn member(self, index: u64) -> Option<Self> {
        let index = u32::try_from(index).ok().filter(|_| self.is_constant() && index < self.ty().member_count())?;
        Self::nullable(ffi!(LLVMGetAggregateElement(self.raw(), index)))
    }

    /// The elements of an array or a vector of numbers, in the host's byte order, if LLVM keeps them end to end.
    pub fn data(self) -> Option<&'c [u8]> {
        matches!(self.kind(), ValueKind::DataArray | ValueKind::DataVector).then_some(())?;
        Some(borrowed(|length| ffi!(ShimData(self.raw(), length)))).filter(|bytes| !bytes.is_empty())
    }

    /// A constant `getelementptr` on this constant.
    #[track_caller]
    pub fn const_gep(self, source: Type<'c>, indices: &[Self], flags: GepFlags) -> Self {
        assert!(self.is_constant() && indices.iter().all(|index| index.is_constant()));
        let count = indices.len() as u32;
        Self::new(ffi!(LLVMConstGEPWithNoWrapFlags(source.raw(), self.raw(), array(indices), count, flags.bits())))
    }

    /// A cast of this constant. `None` for the casts that LLVM has no expression for; see [`crate::Builder::fold`].
    pub fn const_cast(self, opcode: Opcode, to: Type<'c>) -> Option<Self> {
        self.is_constant().then_some(())?;
        Some(Self::new(match opcode {
            Opcode::Trunc => ffi!(LLVMConstTrunc(self.raw(), to.raw())),
            Opcode::PtrToInt => ffi!(LLVMConstPtrToInt(self.raw(), to.raw())),
            Opcode::IntToPtr => ffi!(LLVMConstIntToPtr(self.raw(), to.raw())),
            Opcode::BitCast => ffi!(LLVMConstBitCast(self.raw(), to.raw())),
            Opcode::AddrSpaceCast => ffi!(LLVMConstAddrSpaceCast(self.raw(), to.raw())),
            _ => return None,
        }))
    }

    /// Destroys the constants that use this one and that nothing else needs. Handles to them die.
    #[track_caller]
    pub fn remove_dead_constant_users(self) {
        assert!(self.is_constant());
        ffi!(ShimRemoveDeadConstantUsers(self.raw()));
    }
}
