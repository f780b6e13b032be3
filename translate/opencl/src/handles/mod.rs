//! Gives images, samplers, events and the other handles of older IR their `target("spirv.*")` types.
//!
//! Before LLVM 17 a handle was a pointer to an opaque struct, which LLVM now reads as a plain `ptr`, and in SPIR 1.2
//! a sampler was an `i32`. Only typed bitcode, mangled names and kernel metadata say which values are handles.

mod flow;
mod seeds;

use intrinsics::{mangle::Type as CType, opaque::Opaque};
use llvm::{Builder, Context, Function, Module, Opcode, Place, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use self::flow::Node;
use crate::images::SAMPLER_INITIALIZER;

/// The metadata that only a load of a pointer or an integer may have.
const POINTER_FACTS: [&str; 5] = ["nonnull", "align", "dereferenceable", "dereferenceable_or_null", "range"];

/// Retypes each handle along with all that it flows to and from. One that is also used as an address stays as it is.
pub(crate) fn retype(module: &Module<'_>) {
    let mut seen = FxHashSet::default();
    let mut handles = Vec::new();
    for (seed, opaque) in seeds::find(module) {
        if let Some(ty) = target_type(module.context(), &opaque) {
            handles.extend(flow::component(seed, &mut seen).into_iter().flatten().map(|node| (node, ty)));
        }
    }
    if handles.is_empty() {
        return;
    }
    // While types are in flux, a call no longer looks like a call of its callee.
    let is_call = |value: &Value<'_>| value.called_function().is_some();
    let calls: Vec<_> = module.definitions().flat_map(Function::instructions).filter(is_call).collect();

    let mut results = FxHashMap::default();
    for &(node, ty) in &handles {
        match node {
            Node::Value(value) => value.mutate_type(ty),
            Node::Constant(user, index) => user.set_operand(index, constant(module, user, user.operand(index), ty)),
            Node::Result(function) => _ = results.insert(function, ty),
            Node::Variable(_) => {}
        }
    }
    // The parameters are about to be replaced.
    handles.retain(|(node, _)| !matches!(node, Node::Value(value) if !value.is_instruction()));
    let mut functions = FxHashMap::default();
    for function in module.definitions().collect::<Vec<_>>() {
        let result = results.get(&function).copied().unwrap_or(function.signature().result());
        let signature = signature(function, result, function.parameters());
        if signature != function.signature() {
            functions.insert((function, signature), redefine(module, function, signature));
        }
    }
    retarget_calls(module, &calls, functions);
    handles.into_iter().for_each(|(node, ty)| tidy(module, node, ty));
}

fn target_type<'c>(context: &'c Context, opaque: &Opaque) -> Option<Type<'c>> {
    let element = match opaque.element {
        None => None,
        Some(CType::Void) => Some(context.void()),
        Some(CType::Int { bits, .. }) => Some(context.int(bits)),
        Some(CType::Half) => context.float(16),
        Some(CType::Float) => context.float(32),
        Some(_) => return None,
    };
    Some(context.target_type(&opaque.target_name(), element.as_slice(), &opaque.literals))
}

/// The handle for a constant: a null pointer, or a sampler's bits.
fn constant<'c>(module: &Module<'c>, user: Value<'c>, old: Value<'c>, ty: Type<'c>) -> Value<'c> {
    match user.block().function().instructions().next() {
        Some(first) if old.as_u32().is_some() => {
            let initializer = module.declare(SAMPLER_INITIALIZER, ty.function(&[old.ty()], false));
            Builder::before(first).call(initializer, &[old])
        }
        _ if old.is_undefined() => ty.undef(),
        _ => ty.zero(),
    }
}

/// The type of a function like this one, with these values for its fixed parameters.
fn signature<'c>(function: Function<'c>, result: Type<'c>, values: impl Iterator<Item = Value<'c>>) -> Type<'c> {
    let types: Vec<_> = values.take(function.parameters().len()).map(Value::ty).collect();
    result.function(&types, function.signature().is_variadic())
}

/// Each parameter and the result, and whether its type is the same in both signatures.
fn places<'c>(old: Type<'c>, new: Type<'c>) -> impl Iterator<Item = (Place, bool)> {
    let parameters = old.parameters().into_iter().zip(new.parameters()).enumerate();
    let parameters = parameters.map(|(index, (old, new))| (Place::Parameter(index), old == new));
    parameters.chain([(Place::Result, old.result() == new.result())])
}

fn redeclare<'c>(module: &Module<'c>, old: Function<'c>, signature: Type<'c>) -> Function<'c> {
    let new = module.add_function(old.name_bytes(), signature);
    new.copy_properties_from(*old);
    for (place, _) in places(old.signature(), signature).filter(|(_, is_same)| *is_same) {
        old.attributes(place).into_iter().for_each(|attribute| new.add_attribute(place, attribute));
    }
    new
}

fn redefine<'c>(module: &Module<'c>, old: Function<'c>, signature: Type<'c>) -> Function<'c> {
    let new = redeclare(module, old, signature);
    new.take_body(old);
    for (old, new) in old.parameters().zip(new.parameters()) {
        new.take_name(old);
        old.replace_uses_with(new);
    }
    new.take_name(*old);
    new
}

/// The new functions, by the old one and the new type.
type Successors<'c> = FxHashMap<(Function<'c>, Type<'c>), Function<'c>>;

/// A declaration gets a successor for each type at which it is called: old manglings do not give an image's access.
fn retarget_calls<'c>(module: &Module<'c>, calls: &[Value<'c>], mut successors: Successors<'c>) {
    let mut first_successors: FxHashMap<_, _> = successors.iter().map(|((old, _), new)| (*old, *new)).collect();
    for &call in calls {
        let Some(old) = call.callee().as_function() else { continue };
        let signature = signature(old, call.ty(), call.arguments());
        if signature != old.signature() {
            for (place, _) in places(old.signature(), signature).filter(|(_, is_same)| !is_same) {
                call.attributes(place)
                    .into_iter()
                    .for_each(|attribute| call.remove_attribute(place, &attribute.name()));
            }
            let new = *successors.entry((old, signature)).or_insert_with(|| redeclare(module, old, signature));
            first_successors.entry(old).or_insert(new);
            call.retarget(new);
        }
    }
    for old in module.functions() {
        if let Some(&new) = first_successors.get(&old).filter(|_| old.calls().is_empty()) {
            if new.is_declaration() {
                new.take_name(*old);
            }
            old.replace_uses_with(*new);
            old.erase();
        }
    }
}

/// Replaces what has no meaning for a handle: a cast, a variable of pointers, a load of a constant sampler's bits.
fn tidy<'c>(module: &Module<'c>, node: Node<'c>, ty: Type<'c>) {
    match node {
        Node::Variable(old) => {
            let held = old.allocated_type();
            let held = if held.is_array() { ty.array(held.member_count()) } else { ty };
            old.replace_and_erase(Builder::before(old).alloca(held, Some(old.operand(0))));
        }
        Node::Value(value) if flow::is_cast(value) => value.replace_and_erase(value.operand(0)),
        Node::Value(value) if value.is(Opcode::Load) => match flow::constant_bits(value) {
            Some(bits) => value.replace_and_erase(constant(module, value, bits, ty)),
            None => POINTER_FACTS.iter().for_each(|kind| value.set_metadata(kind, None)),
        },
        _ => {}
    }
}
