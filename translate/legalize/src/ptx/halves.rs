//! The LLVM 7 of libNVVM silently fails to pass or return a `half`, so its bits travel instead.

use common::{Options, Result};
use llvm::{Function, Linkage, Module, Opcode, Type, TypeKind, Value};

use super::{Reader, Target, signatures::carry, space::GENERIC};

pub(super) fn pass_as_bits(module: &Module<'_>, target: Target, _: &Options) -> Result<()> {
    if target.reader != Reader::Typed {
        return Ok(());
    }
    carry(module, &bits, false);
    if module.definitions().flat_map(Function::instructions).any(|at| bits(at.ty()) != at.ty()) {
        keep_signatures(module);
    }
    Ok(())
}

/// Its optimiser would pass a `half` in place of a pointer to one, but not to a function that `llvm.used` names.
fn keep_signatures(module: &Module<'_>) {
    let may_change = |at: &Function<'_>| at.linkage().is_local() && at.parameters().any(|it| it.ty().is_pointer());
    let mut members: Vec<_> = module.definitions().filter(may_change).map(|function| *function).collect();
    if members.is_empty() {
        return;
    }
    let pointer = module.context().pointer(GENERIC);
    if let Some(old) = module.global("llvm.used") {
        let generic =
            |at| if Value::ty(at) == pointer { Some(at) } else { at.const_cast(Opcode::AddrSpaceCast, pointer) };
        members.extend(old.initializer().into_iter().flat_map(Value::operands).filter_map(generic));
        old.erase();
    }
    let ty = pointer.array(members.len() as u64);
    let list = module.add_global("llvm.used", ty, GENERIC);
    list.set_initializer(ty.const_composite(&members));
    list.set_linkage(Linkage::Appending);
    list.set_section("llvm.metadata");
}

/// The same type with `i16` for `half`. The layout pass has bounded the depth of this recursion.
fn bits(ty: Type<'_>) -> Type<'_> {
    match (ty.kind(), ty.element()) {
        _ if ty.scalar().kind() == TypeKind::Half => ty.with_scalar(ty.context().int(16)),
        (TypeKind::Array, Some(element)) => bits(element).array(ty.member_count()),
        _ => {
            let fields: Vec<_> = ty.fields().map(bits).collect();
            if ty.fields().eq(fields.iter().copied()) { ty } else { ty.context().structure(&fields, ty.is_packed()) }
        }
    }
}
