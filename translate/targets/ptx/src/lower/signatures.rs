//! Parameters and results that a generator cannot pass, which travel as another type.

use common::Result;
use llvm::{Builder, Function, Module, Opcode, Place, Type, Value};
use passes::{
    Route,
    edit::{after, private_copy, set_signature},
};

use super::{Ptx, Reader};

/// The type in which a value of some type travels.
pub(super) type Carrier<'a, 'c> = &'a dyn Fn(Type<'c>) -> Type<'c>;

/// PTX has no parameter of no size, so a byte stands in for one.
pub(super) fn fill_empty<'c>(module: &Module<'c>, _: &Route) -> Result<()> {
    let (layout, byte) = (module.layout(), module.context().int(8));
    let is_empty = |ty: Type<'c>| ty.is_aggregate() && ty.is_sized() && layout.alloc_size(ty) == 0;
    // Nothing may be read from where an empty `byval` points, and there is nothing to copy.
    for owner in calls(module).chain(functions(module).filter(|at| !at.is_kernel()).map(|function| *function)) {
        for (place, _) in copies(owner).filter(|(_, ty)| is_empty(*ty)) {
            ["byval", "align"].into_iter().for_each(|name| owner.remove_attribute(place, name));
        }
    }
    carry(module, &|ty| if is_empty(ty) { byte } else { ty }, true);
    Ok(())
}

/// LLVM 7 aligns a `byval` parameter to 4 or more, but not in the prototype of an indirect call.
pub(super) fn align_indirect_copies(module: &Module<'_>, target: &Ptx) -> Result<()> {
    const LEAST: u64 = 4;
    let indirect = calls(module).filter(|call| target.reader == Reader::Typed && call.called_function().is_none());
    for call in indirect.collect::<Vec<_>>() {
        for (index, argument) in call.arguments().enumerate() {
            let attribute = |name| call.attribute(Place::Parameter(index), name);
            let Some(ty) = attribute("byval").and_then(|byval| byval.ty()) else { continue };
            let stated = attribute("align").and_then(|align| align.int());
            if stated.unwrap_or(module.layout().alignment(ty).into()) < LEAST {
                // The attribute speaks of the source too.
                let builder = Builder::before(call);
                let copy = private_copy(&builder, argument, ty, module);
                call.set_operand(index, builder.cast(Opcode::AddrSpaceCast, copy, argument.ty()));
                call.add_attribute(Place::Parameter(index), module.context().attribute("align", LEAST));
            }
        }
    }
    Ok(())
}

/// Changes every signature but those of intrinsics and assembly, and converts on both sides of each call.
pub(super) fn carry<'c>(module: &Module<'c>, carrier: Carrier<'_, 'c>, includes_kernels: bool) {
    let carried = |signature: Type<'c>| {
        let parameters: Vec<_> = signature.parameters().into_iter().map(carrier).collect();
        carrier(signature.result()).function(&parameters, signature.is_variadic())
    };
    for call in calls(module) {
        // An attribute such as `range` suits only the type that it was written for.
        let arguments = call.arguments().enumerate().map(|(index, argument)| (Place::Parameter(index), argument.ty()));
        for (place, _) in arguments.chain([(Place::Result, call.ty())]).filter(|(_, ty)| carrier(*ty) != *ty) {
            call.attributes(place).iter().for_each(|attribute| call.remove_attribute(place, &attribute.name()));
        }
        (0..call.arguments().len()).for_each(|index| send(call, index, carrier));
        retype_copies(module, call, carrier);
        let ty = call.ty();
        call.set_operand_type(carried(call.call_signature()));
        receive(call, ty);
    }
    for old in functions(module).filter(|function| includes_kernels || !function.is_kernel()) {
        let signature = old.signature();
        retype_copies(module, *old, carrier);
        if carried(signature) == signature {
            continue;
        }
        let new = set_signature(module, old, carried(signature));
        new.parameters().zip(signature.parameters()).for_each(|(parameter, ty)| receive(parameter, ty));
        for exit in new.instructions().filter(|at| at.is(Opcode::Ret) && at.operand_count() == 1) {
            send(exit, 0, carrier);
        }
    }
}

fn is_intrinsic(callee: Value<'_>) -> bool {
    callee.as_function().is_some() && callee.name_bytes().starts_with(b"llvm.")
}

fn functions<'c>(module: &Module<'c>) -> impl Iterator<Item = Function<'c>> {
    module.functions().filter(|function| !is_intrinsic(**function))
}

fn calls<'c>(module: &Module<'c>) -> impl Iterator<Item = Value<'c>> {
    let calls = module.definitions().flat_map(Function::instructions).filter(|at| at.is(Opcode::Call));
    calls.filter(|call| !is_intrinsic(call.callee()) && call.callee().as_assembly().is_none())
}

/// The `byval` parameters of a function or a call.
fn copies<'c>(owner: Value<'c>) -> impl Iterator<Item = (Place, Type<'c>)> {
    let count = owner.as_function().map_or_else(|| owner.arguments().len(), |function| function.parameters().len());
    (0..count).map(Place::Parameter).filter_map(move |place| Some((place, owner.attribute(place, "byval")?.ty()?)))
}

/// The memory that is copied stays as it is, so its type must keep its size. A kernel's empty parameter has no memory.
fn retype_copies<'c>(module: &Module<'c>, owner: Value<'c>, carrier: Carrier<'_, 'c>) {
    let size = |ty| module.layout().alloc_size(ty);
    let context = owner.context();
    for (place, ty) in copies(owner) {
        let mut carried = carrier(ty);
        if size(ty) != 0 && size(ty) != size(carried) {
            carried = context.int(8).array(size(ty));
            if owner.attribute(place, "align").is_none() {
                owner.add_attribute(place, context.attribute("align", module.layout().alignment(ty).into()));
            }
        }
        owner.add_attribute(place, context.type_attribute("byval", carried));
    }
}

fn convert<'c>(builder: &Builder<'c>, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
    match (value.ty().is_aggregate(), ty.is_aggregate()) {
        _ if value.ty() == ty => value,
        (false, false) if ty.scalar().width() != value.ty().scalar().width() => builder.resize(value, ty, false),
        (false, false) => builder.bitcast(value, ty),
        (true, true) => members_as(builder, value, ty),
        // A vector's lanes travel as the first member of a struct.
        (false, true) if value.ty().is_vector() => {
            let array = ty.fields().next().expect("the lanes come first");
            builder.insert(ty.zero(), members_as(builder, value, array), 0)
        }
        (true, false) if ty.is_vector() => members_as(builder, builder.extract(value, 0), ty),
        // One side is empty.
        _ => ty.zero(),
    }
}

fn members_as<'c>(builder: &Builder<'c>, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
    let member = |at| Some(convert(builder, builder.extract(value, at as u32), ty.member(at)?));
    builder.composite(ty, &(0..ty.member_count()).filter_map(member).collect::<Vec<_>>())
}

fn send<'c>(user: Value<'c>, index: usize, carrier: Carrier<'_, 'c>) {
    let value = user.operand(index);
    if carrier(value.ty()) != value.ty() {
        user.set_operand(index, convert(&Builder::before(user), value, carrier(value.ty())));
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
