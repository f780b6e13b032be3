//! What all values have: a type, a name, operands and uses.

use std::{borrow::Cow, fmt};

use crate::{
    Context, Opcode, Type, ValueKind,
    shim::{borrowed, handle, message, walk},
};

handle! {
    /// Any value: an instruction, an argument, a constant or a global.
    Value: LLVMValue
}

/// One operand of one user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use<'c> {
    pub user: Value<'c>,
    pub index: usize,
}

impl<'c> Value<'c> {
    pub fn context(self) -> &'c Context {
        self.ty().context()
    }

    pub fn is_instruction(self) -> bool {
        self.kind() == ValueKind::Instruction
    }

    /// Whether this is an instruction or a constant expression with this opcode.
    pub fn is(self, opcode: Opcode) -> bool {
        self.opcode() == Some(opcode)
    }

    pub fn name_bytes(self) -> &'c [u8] {
        if self.has_name() { borrowed(|length| ffi!(LLVMGetValueName2(self.raw(), length))) } else { &[] }
    }

    /// The name, for messages and for matching. [`Self::name_bytes`] is exact.
    pub fn name(self) -> Cow<'c, str> {
        // The lossy conversion is several times slower on what needs none.
        let bytes = self.name_bytes();
        str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
    }

    /// Names the value, if it can have a name. A name that is taken gets a suffix.
    pub fn set_name(self, name: impl AsRef<[u8]>) {
        let name = name.as_ref();
        if !self.ty().is_void() {
            ffi!(LLVMSetValueName2(self.raw(), name.as_ptr().cast(), name.len()));
        }
    }

    /// Changes the type of an instruction or an argument. The IR is ill typed until its operands and users agree.
    #[track_caller]
    pub fn mutate_type(self, ty: Type<'c>) {
        assert!(matches!(self.kind(), ValueKind::Instruction | ValueKind::Argument));
        ffi!(ShimMutateType(self.raw(), ty.raw()));
    }

    pub fn take_name(self, from: Self) {
        ffi!(ShimTakeName(self.raw(), from.raw()));
    }

    pub fn operands(self) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator + Clone {
        (0..self.operand_count()).map(move |index| self.operand(index))
    }

    #[track_caller]
    pub fn set_operand(self, index: usize, operand: Self) {
        assert!(self.is_instruction() && index < self.operand_count());
        ffi!(LLVMSetOperand(self.raw(), index as u32, operand.raw()));
    }

    /// The uses, latest first. Numbers, `null` and `undef` list none. Collect them before changing any.
    pub fn uses(self) -> impl Iterator<Item = Use<'c>> {
        let first = std::ptr::NonNull::new(self.first_use());
        walk(first, |at| std::ptr::NonNull::new(ffi!(LLVMGetNextUse(at.as_ptr())))).map(|at| Use {
            user: Self::new(ffi!(LLVMGetUser(at.as_ptr()))),
            index: ffi!(ShimOperandNumber(at.as_ptr())) as usize,
        })
    }

    /// The user of each use, so some perhaps twice. Collect them before changing any.
    pub fn users(self) -> impl Iterator<Item = Self> {
        self.uses().map(|at| at.user)
    }

    pub fn has_uses(self) -> bool {
        !self.first_use().is_null()
    }

    /// Constants that used this value are destroyed and made anew, so handles to them die.
    #[track_caller]
    pub fn replace_uses_with(self, new: Self) {
        assert_eq!(self.ty(), new.ty());
        if self != new {
            ffi!(LLVMReplaceAllUsesWith(self.raw(), new.raw()));
        }
    }

    /// The alignment in bytes of a global, an `alloca` or a memory access. A global may state none, which is 0.
    #[track_caller]
    pub fn alignment(self) -> u32 {
        assert!(self.has_alignment());
        // LLVM's largest, which it gives to an access at null, is cut to 0 on its way here.
        match ffi!(LLVMGetAlignment(self.raw())) {
            0 if self.is_instruction() => 1 << 31,
            bytes => bytes,
        }
    }

    #[track_caller]
    pub fn set_alignment(self, bytes: u32) {
        assert!(self.has_alignment() && (bytes.is_power_of_two() || bytes == 0 && !self.is_instruction()));
        ffi!(LLVMSetAlignment(self.raw(), bytes));
    }

    fn has_alignment(self) -> bool {
        use Opcode::{Alloca, AtomicRmw, CmpXchg, Load, Store};
        matches!(self.opcode(), Some(Alloca | Load | Store | AtomicRmw | CmpXchg)) || self.is_global_object()
    }

    pub(crate) fn is_global_object(self) -> bool {
        matches!(self.kind(), ValueKind::Function | ValueKind::Variable)
    }
}

/// As in LLVM's text, which takes time in proportion to the module. A function prints as its name alone.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            ValueKind::Function => write!(f, "@{}", self.name()),
            _ => f.write_str(message(ffi!(LLVMPrintValueToString(self.raw()))).trim()),
        }
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
