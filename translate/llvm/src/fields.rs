//! Reads the leading fields of LLVM's values and types in place.
//!
//! A translation asks for these over a hundred times per instruction, and calls of the C API cannot be inlined.
//! `shim/fields.cpp` stops the build if the layout is another, and the test below checks the bit-fields.

use inkwell::llvm_sys::prelude::{LLVMTypeRef, LLVMUseRef, LLVMValueRef};

use crate::{Opcode, Type, TypeKind, Value, ValueKind};

#[derive(Clone, Copy)]
#[repr(C)]
struct ValueFields {
    class: u8,
    _flags: [u8; 3],
    bits: u32,
    ty: LLVMTypeRef,
    first_use: LLVMUseRef,
}

const OPERAND_COUNT: u32 = (1 << 27) - 1;
const HAS_NAME: u32 = 1 << 28;
const HAS_METADATA: u32 = 1 << 29;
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

// SAFETY: the shim fills each with the C API's enumerators, which are also the discriminants of these enums.
unsafe extern "C" {
    safe static ShimValueKinds: [ValueKind; 256];
    safe static ShimOpcodes: [Opcode; 256];
    safe static ShimTypeKinds: [TypeKind; 256];
}

impl<'c> Value<'c> {
    #[inline]
    fn fields(self) -> ValueFields {
        // SAFETY: the handle is live, and every value starts with these fields.
        unsafe { *self.raw().cast() }
    }

    #[inline]
    pub fn ty(self) -> Type<'c> {
        Type::new(self.fields().ty)
    }

    #[inline]
    pub fn kind(self) -> ValueKind {
        ShimValueKinds[usize::from(self.fields().class)]
    }

    /// The opcode of an instruction or of a constant expression.
    #[inline]
    pub fn opcode(self) -> Option<Opcode> {
        match self.kind() {
            ValueKind::Instruction => Some(ShimOpcodes[usize::from(self.fields().class)]),
            ValueKind::Expression => Some(ffi!(LLVMGetConstOpcode(self.raw())).into()),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn has_name(self) -> bool {
        self.fields().bits & HAS_NAME != 0
    }

    /// Whether an instruction, a function or a variable has metadata other than a source location.
    #[inline]
    pub fn has_metadata(self) -> bool {
        self.fields().bits & HAS_METADATA != 0
    }

    #[inline]
    pub(crate) fn first_use(self) -> LLVMUseRef {
        self.fields().first_use
    }

    /// A call's last operand is its callee. A phi's blocks, a switch's case values and a shuffle's mask are none.
    #[inline]
    pub fn operand_count(self) -> usize {
        (self.fields().bits & OPERAND_COUNT) as usize
    }

    #[inline]
    #[track_caller]
    pub fn operand(self, index: usize) -> Self {
        assert!(index < self.operand_count());
        // SAFETY: only a `User` counts operands, and this is how `User::getOperandList` finds them.
        Self::new(unsafe {
            let first = match self.fields().bits & HAS_HUNG_OFF_OPERANDS {
                0 => self.raw().cast::<UseFields>().sub(self.operand_count()),
                _ => *self.raw().cast::<*mut UseFields>().sub(1),
            };
            (*first.add(index)).value
        })
    }
}

impl Type<'_> {
    #[inline]
    fn bits(self) -> u32 {
        // SAFETY: the handle is live, and every type starts with these fields.
        unsafe { (*self.raw().cast::<TypeFields>()).bits }
    }

    #[inline]
    pub fn kind(self) -> TypeKind {
        ShimTypeKinds[usize::from(self.bits() as u8)]
    }

    #[inline]
    pub fn int_width(self) -> Option<u32> {
        self.is_int().then(|| self.bits() >> 8)
    }

    /// The address space of a pointer.
    #[inline]
    pub fn address_space(self) -> Option<u32> {
        self.is_pointer().then(|| self.bits() >> 8)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Context, Module};

    #[test]
    fn agrees_with_the_c_interface() {
        let text = r#"
            @g = addrspace(3) global { i37, ptr addrspace(3) } { i37 5, ptr addrspace(3) @g }, !note !0
            declare void @d(target("spirv.Event"), <2 x half>, [3 x double], ptr)
            define i37 @f(i37 %n, i1) {
              br i1 %0, label %next, label %next, !note !0
            next:
              %p = phi i37 [ %n, %1 ], [ %n, %1 ]
              call void @d(target("spirv.Event") zeroinitializer, <2 x half> poison, [3 x double] undef, ptr @f)
              ret i37 %p
            }
            !0 = !{}"#;
        let context = Context::create();
        let module = Module::parse(&context, text.as_bytes()).unwrap();
        let roots = module.definitions().flat_map(|it| it.instructions()).chain(module.globals().map(|it| *it));
        let values: Vec<_> = roots.flat_map(|root| root.operands().chain([root])).collect();
        for value in &values {
            let (raw, ty) = (value.raw(), value.ty());
            assert_eq!(ty.raw(), ffi!(LLVMTypeOf(raw)));
            assert_eq!(ty.kind(), ffi!(LLVMGetTypeKind(ty.raw())).into());
            assert_eq!(value.first_use(), ffi!(LLVMGetFirstUse(raw)));
            if value.is_instruction() {
                assert_eq!(value.opcode(), Some(ffi!(LLVMGetInstructionOpcode(raw)).into()));
                let operands = (0..ffi!(LLVMGetNumOperands(raw)) as u32).map(|index| ffi!(LLVMGetOperand(raw, index)));
                assert!(operands.eq(value.operands().map(|operand| operand.raw())));
            }
        }
        let count = |test: fn(&crate::Value) -> bool| values.iter().copied().filter(test).count();
        assert_eq!(count(|value| value.has_name()), 9);
        assert_eq!(count(|value| value.has_metadata()), 2);
        assert_eq!(count(|value| value.ty().int_width() == Some(37)), 4);
        assert_eq!(count(|value| value.ty().address_space() == Some(3)), 1);
        assert_eq!(count(|value| value.kind() == crate::ValueKind::TargetNone), 1);
    }
}
