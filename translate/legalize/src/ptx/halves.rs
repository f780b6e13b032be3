//! The LLVM 7 of libNVVM silently fails to pass or return a `half`, so its bits travel instead.

use common::{Options, Result};
use llvm::{Builder, Function, Linkage, Module, Opcode, Place, Type, TypeKind, Value};

use super::{Reader, Target, space::GENERIC};
use crate::edit::{after, set_signature};

pub(super) fn pass_as_bits(module: &Module<'_>, target: Target, _: &Options) -> Result<()> {
    if target.reader != Reader::Typed {
        return Ok(());
    }
    let is_intrinsic = |callee: Value<'_>| callee.as_function().is_some() && callee.name_bytes().starts_with(b"llvm.");
    for call in module.definitions().flat_map(Function::instructions).filter(|at| at.is(Opcode::Call)) {
        if is_intrinsic(call.callee()) || call.callee().as_assembly().is_some() {
            continue;
        }
        call.arguments().enumerate().for_each(|(index, _)| send(call, index));
        retype_copies(call, call.arguments().len());
        let ty = call.ty();
        call.set_operand_type(bits(call.call_signature()));
        receive(call, ty);
    }
    for old in module.functions().filter(|function| !is_intrinsic(**function) && !function.is_kernel()) {
        let signature = old.signature();
        retype_copies(*old, old.parameters().len());
        if bits(signature) == signature {
            continue;
        }
        let new = set_signature(module, old, bits(signature));
        new.parameters().zip(signature.parameters()).for_each(|(parameter, ty)| receive(parameter, ty));
        new.instructions().filter(|at| at.is(Opcode::Ret) && at.operand_count() == 1).for_each(|exit| send(exit, 0));
    }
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
        (TypeKind::Function, _) => {
            bits(ty.result()).function(&ty.parameters().into_iter().map(bits).collect::<Vec<_>>(), ty.is_variadic())
        }
        _ => {
            let fields: Vec<_> = ty.fields().map(bits).collect();
            if ty.fields().eq(fields.iter().copied()) { ty } else { ty.context().structure(&fields, ty.is_packed()) }
        }
    }
}

fn convert<'c>(builder: &Builder<'c>, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
    if value.ty() == ty || !ty.is_aggregate() {
        return builder.bitcast(value, ty);
    }
    let member = |at| Some(convert(builder, builder.extract(value, at as u32), ty.member(at)?));
    builder.composite(ty, &(0..ty.member_count()).filter_map(member).collect::<Vec<_>>())
}

fn send(user: Value<'_>, index: usize) {
    let value = user.operand(index);
    if bits(value.ty()) != value.ty() {
        user.set_operand(index, convert(&Builder::before(user), value, bits(value.ty())));
    }
}

/// Gives the users of a value, whose type has just changed, the type that they expect.
fn receive<'c>(value: Value<'c>, ty: Type<'c>) {
    if value.ty() != ty && value.has_uses() {
        let uses: Vec<_> = value.uses().collect();
        let converted = convert(&after(value), value, ty);
        uses.into_iter().for_each(|at| at.user.set_operand(at.index, converted));
    }
}

fn retype_copies(owner: Value<'_>, parameters: usize) {
    for place in (0..parameters).map(Place::Parameter) {
        if let Some(ty) = owner.attribute(place, "byval").and_then(|attribute| attribute.ty()) {
            owner.add_attribute(place, owner.context().type_attribute("byval", bits(ty)));
        }
    }
}
