//! The functions on generic pointers: `to_global`, `to_local`, `to_private` and `get_fence`.

use intrinsics::{
    friendly::{Instruction, Name},
    mangle::Type as CType,
};
use llvm::{AddressSpace, Spir};
use spirv::{Op, StorageClass};

use crate::{
    Rewrite,
    declaration::{Declaration, c_pointer, is_int},
    rewrite,
};

/// The function that clang calls, the address space of its result, and that space's storage class.
const CASTS: [(&str, AddressSpace, StorageClass); 3] = [
    ("__to_private", Spir::PRIVATE, StorageClass::Function),
    ("__to_global", Spir::GLOBAL, StorageClass::CrossWorkgroup),
    ("__to_local", Spir::LOCAL, StorageClass::Workgroup),
];

pub(crate) fn forward<'c>(name: &str, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    let [CType::Pointer(_)] = callee.parameters[..] else { return None };
    callee.function.parameter(0)?.ty().address_space()?;
    if name == "get_fence" && callee.result == CType::int(32) {
        return rewrite(|call| {
            let pointer = call.in_address_space(call.arguments[0], Spir::GENERIC);
            Some(call.opencl_fence_flags(call.spirv(Op::GenericPtrMemSemantics, call.int(), &[pointer])).0)
        });
    }
    let &(.., class) = CASTS.iter().find(|row| row.0 == name && Some(row.1) == callee.result_type().address_space())?;
    rewrite(move |call| {
        let operands = [call.in_address_space(call.arguments[0], Spir::GENERIC), call.literal(class as u32)];
        Some(call.spirv(Op::GenericCastToPtrExplicit, call.ty(), &operands))
    })
}

pub(crate) fn reverse<'c>(name: &Name, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    callee.function.parameter(0)?.ty().address_space().filter(|_| callee.sret.is_none())?;
    let parameter = c_pointer(CType::Void, Spir::GENERIC).constant();
    match name.instruction {
        Instruction::Core(Op::GenericPtrMemSemantics) if is_int(&callee.result) => rewrite(move |call| {
            let flags = call.opencl("get_fence", call.int(), &[(call.arguments[0], parameter.clone())])?;
            Some(call.resize(call.spirv_storage(flags), call.ty(), false))
        }),
        Instruction::Core(Op::GenericCastToPtrExplicit) => {
            let &(name, ..) = CASTS.iter().find(|row| Some(row.1) == callee.result_type().address_space())?;
            rewrite(move |call| {
                call.opencl_symbol(name, call.ty(), &call.arguments[..1], std::slice::from_ref(&parameter))
            })
        }
        _ => None,
    }
}
