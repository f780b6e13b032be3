//! The leading fields of LLVM's values and types.
//!
//! A translation asks for these over a hundred times per instruction, and calls of the C API cannot be inlined. So they
//! are read in place, if this LLVM's layout is known. The test below holds that to the calls.

#[cfg(reads_in_place)]
mod in_place;
#[cfg(any(test, not(reads_in_place)))]
mod portable;

#[cfg(reads_in_place)]
use in_place as read;
#[cfg(not(reads_in_place))]
use portable as read;

use crate::{AddressSpace, Opcode, Type, TypeKind, Value, ValueKind, shim::LLVMUseRef};

// SAFETY: the shim fills each with the C API's enumerators, which are also the discriminants of these enums.
unsafe extern "C" {
    safe static ShimValueKinds: [ValueKind; 256];
    safe static ShimOpcodes: [Opcode; 256];
    safe static ShimTypeKinds: [TypeKind; 256];
}

impl<'c> Value<'c> {
    #[inline]
    pub fn ty(self) -> Type<'c> {
        Type::new(read::type_of(self))
    }

    #[inline]
    pub fn kind(self) -> ValueKind {
        match ShimValueKinds[usize::from(read::class(self))] {
            // From LLVM 23, one scalar's class also stands for a vector of it.
            ValueKind::Int | ValueKind::Float | ValueKind::Byte | ValueKind::Null
                if crate::VERSION >= 23 && self.ty().is_vector() =>
            {
                if self.is_zero() {
                    ValueKind::Zero
                } else {
                    ValueKind::DataVector
                }
            }
            kind => kind,
        }
    }

    /// The opcode of an instruction or of a constant expression.
    #[inline]
    pub fn opcode(self) -> Option<Opcode> {
        match self.kind() {
            ValueKind::Instruction => Some(ShimOpcodes[usize::from(read::class(self))]),
            ValueKind::Expression => Some(ffi!(LLVMGetConstOpcode(self.raw())).into()),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn has_name(self) -> bool {
        read::has_name(self)
    }

    /// Whether an instruction, a function or a variable has metadata other than a source location.
    #[inline]
    pub fn has_metadata(self) -> bool {
        read::has_metadata(self)
    }

    #[inline]
    pub(crate) fn first_use(self) -> LLVMUseRef {
        read::first_use(self)
    }

    /// A call's last operand is its callee. A phi's blocks and a shuffle's mask are none, nor from LLVM 22 a switch's
    /// case values.
    #[inline]
    pub fn operand_count(self) -> usize {
        read::operand_count(self)
    }

    #[inline]
    #[track_caller]
    pub fn operand(self, index: usize) -> Self {
        Self::new(read::operand(self, index))
    }
}

impl Type<'_> {
    #[inline]
    pub fn kind(self) -> TypeKind {
        ShimTypeKinds[usize::from(read::type_class(self))]
    }

    #[inline]
    pub fn int_width(self) -> Option<u32> {
        self.is_int().then(|| read::type_number(self))
    }

    /// The address space of a pointer.
    #[inline]
    pub fn address_space(self) -> Option<AddressSpace> {
        self.is_pointer().then(|| AddressSpace::numbered(read::type_number(self)))
    }
}

#[cfg(test)]
mod tests {
    use super::{portable, read};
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
            assert_eq!(ty.raw(), portable::type_of(*value));
            assert_eq!(ty.kind(), ffi!(LLVMGetTypeKind(ty.raw())).into());
            assert_eq!(read::class(*value), portable::class(*value));
            assert_eq!(read::type_class(ty), portable::type_class(ty));
            assert_eq!(value.has_name(), portable::has_name(*value));
            assert_eq!(value.has_metadata(), portable::has_metadata(*value));
            assert_eq!(value.first_use(), portable::first_use(*value));
            let operands = (0..portable::operand_count(*value)).map(|index| portable::operand(*value, index));
            assert!(operands.eq(value.operands().map(|operand| operand.raw())));
            if ty.is_int() || ty.is_pointer() {
                assert_eq!(read::type_number(ty), portable::type_number(ty));
            }
            if value.is_instruction() {
                assert_eq!(value.opcode(), Some(ffi!(LLVMGetInstructionOpcode(raw)).into()));
            }
        }
        let count = |test: fn(&crate::Value) -> bool| values.iter().copied().filter(test).count();
        assert_eq!(count(|value| value.has_name()), 9);
        assert_eq!(count(|value| value.has_metadata()), 2);
        assert_eq!(count(|value| value.ty().int_width() == Some(37)), 4);
        assert_eq!(count(|value| value.ty().address_space() == Some(crate::Spir::LOCAL)), 1);
        assert_eq!(count(|value| value.kind() == crate::ValueKind::TargetNone), 1);
    }
}
