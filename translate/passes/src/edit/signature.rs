//! Changing what a function takes and returns.

use llvm::{Builder, CallingConvention, Function, Linkage, Module, Place, Type, Value};

/// Copies the attributes of the result and of the parameters, where the new type can still bear them.
fn copy_attributes<'c>(to: Value<'c>, to_types: &[Type<'c>], from: Value<'c>, from_types: &[Type<'c>]) {
    let places = [Place::Result].into_iter().chain((0..).map(Place::Parameter));
    for (place, (new, old)) in places.zip(to_types.iter().zip(from_types)) {
        if new == old || new.is_pointer() && old.is_pointer() {
            let attributes = from.attributes(place).into_iter().filter(|attribute| attribute.name() != "returned");
            attributes.for_each(|attribute| to.add_attribute(place, attribute));
        }
    }
}

/// The result, then the parameters.
fn types(signature: Type<'_>) -> Vec<Type<'_>> {
    [vec![signature.result()], signature.parameters()].concat()
}

/// Replaces a function with one of another signature, which takes its name, place, uses and body.
///
/// Parameters keep their positions and their uses, even if their types change. Calls are left to the caller.
pub fn set_signature<'c>(module: &Module<'c>, old: Function<'c>, signature: Type<'c>) -> Function<'c> {
    let new = module.add_function("", signature);
    new.move_before_function(old);
    new.take_name(*old);
    new.copy_properties_from(*old);
    copy_attributes(*new, &types(signature), *old, &types(old.signature()));
    move_body(new, old);
    old.replace_and_erase(*new);
    new
}

fn move_body<'c>(to: Function<'c>, from: Function<'c>) {
    to.take_body(from);
    for (new, old) in to.parameters().zip(from.parameters()) {
        let ty = old.ty();
        new.take_name(old);
        old.set_type(new.ty());
        old.replace_uses_with(new);
        old.set_type(ty);
    }
}

/// Hands a parameter's uses to an instruction that the caller replaces.
pub fn detach<'c>(function: Function<'c>, parameter: Value<'c>) -> Value<'c> {
    let held = super::at_start(function).freeze(parameter.ty().poison());
    parameter.replace_uses_with(held);
    held
}

/// Calls the overload of an intrinsic that takes the arguments as they now are, if there is one.
pub fn redeclare<'c>(call: Value<'c>, old: Function<'c>) -> bool {
    let signature = call.ty().function(&call.arguments().map(Value::ty).collect::<Vec<_>>(), false);
    let Some(new) = old.intrinsic_at(signature) else { return false };
    call.set_operand(call.operand_count() - 1, *new);
    call.set_operand_type(signature);
    true
}

/// Withdraws the promise that a function, and each call of it, touches only some memory.
pub fn allow_any_access(function: Function<'_>) {
    for owner in function.calls().into_iter().chain([*function]) {
        ["memory", "speculatable"].into_iter().for_each(|name| owner.remove_attribute(Place::Function, name));
    }
}

/// Replaces a call, and keeps what attributes and metadata still fit. If the result's type changes, it must be unused.
pub fn replace_call<'c>(old: Value<'c>, callee: Function<'c>, arguments: &[Value<'c>]) -> Value<'c> {
    let new = Builder::before(old).call(callee, arguments);
    copy_attributes(new, &types(callee.signature()), old, &types(old.call_signature()));
    old.attributes(Place::Function).into_iter().for_each(|attribute| new.add_attribute(Place::Function, attribute));
    if new.ty() == old.ty() {
        new.copy_flags_from(old);
        new.copy_metadata_from(old);
        old.replace_and_erase(new);
    } else {
        old.erase();
    }
    new
}

/// Gives a function a last parameter, for which its calls pass poison until the caller says otherwise.
pub fn append_parameter<'c>(module: &Module<'c>, function: Function<'c>, ty: Type<'c>) -> Function<'c> {
    let (old, calls) = (function.signature(), function.calls());
    let parameters = [old.parameters(), vec![ty]].concat();
    let function = set_signature(module, function, old.result().function(&parameters, old.is_variadic()));
    for call in calls {
        let mut arguments: Vec<_> = call.arguments().collect();
        arguments.insert(parameters.len() - 1, ty.poison());
        replace_call(call, function, &arguments);
    }
    function
}

/// A nameless function with the signature and the attributes of `model`.
pub(super) fn twin<'c>(module: &Module<'c>, model: Function<'c>) -> Function<'c> {
    let function = module.add_function("", model.signature());
    model.attributes(Place::Function).into_iter().for_each(|at| function.add_attribute(Place::Function, at));
    let types = types(model.signature());
    copy_attributes(*function, &types, *model, &types);
    function
}

fn forward<'c>(from: Function<'c>, to: Function<'c>) {
    let builder = Builder::at_end(from.append_block());
    let call = builder.call(to, &from.parameters().collect::<Vec<_>>());
    let types = types(to.signature());
    copy_attributes(call, &types, *to, &types);
    builder.ret(Some(call).filter(|call| !call.ty().is_void()));
}

/// A nameless function that only calls `target`.
pub fn forwarder<'c>(module: &Module<'c>, target: Function<'c>) -> Function<'c> {
    let function = twin(module, target);
    function.copy_properties_from(*target);
    function.set_metadata("dbg", None);
    forward(function, target);
    function
}

/// Moves a function's body and direct calls to a closed function, which is returned. The original calls it.
pub fn split_export<'c>(module: &Module<'c>, outer: Function<'c>) -> Function<'c> {
    let inner = twin(module, outer);
    inner.set_name([outer.name_bytes(), b".body"].concat());
    inner.set_linkage(Linkage::Internal);
    inner.set_calling_convention(CallingConvention::SPIR_FUNC);
    inner.set_metadata("dbg", outer.metadata("dbg"));
    outer.set_metadata("dbg", None);
    move_body(inner, outer);
    for call in outer.calls() {
        call.set_operand(call.operand_count() - 1, *inner);
        call.set_calling_convention(CallingConvention::SPIR_FUNC);
    }
    forward(outer, inner);
    inner
}
