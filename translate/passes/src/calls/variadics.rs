//! SPIR-V has no variadic functions, but many such functions need only a fixed list of parameters.
//!
//! - No definition reads its variadic arguments, since that has been refused. So they are not passed.
//! - An import without a prototype, which C declares as `(...)`, has the type at which it is called.

use common::Result;
use intrinsics::mangle::base_name;
use llvm::{Builder, Function, Module, Opcode, Place, Type, Value, ValueKind};

use crate::{
    Route,
    edit::{replace_call, set_signature},
};

/// The attributes that say how an argument is passed.
const PASSING: [&str; 5] = ["byval", "sret", "align", "zeroext", "signext"];

pub fn fix_variadic_signatures(module: &Module<'_>, _: &Route) -> Result<()> {
    let mut is_any_taken = false;
    for function in module.functions().filter(|function| function.signature().is_variadic()) {
        function.remove_dead_constant_users();
        let is_call = |at: &llvm::Use<'_>| at.user.is(Opcode::Call) && at.index + 1 == at.user.operand_count();
        let calls: Vec<_> = function.uses().filter(is_call).map(|at| at.user).collect();
        let is_taken = function.uses().count() > calls.len();
        let fixed = if !function.is_declaration() {
            is_any_taken |= is_taken;
            set_signature(module, function, fixed_part(function.signature()))
        } else if !is_taken && let Some(import) = redeclare_as_called(module, function, &calls) {
            import
        } else {
            continue;
        };
        for call in calls.into_iter().filter(|call| starts_like(*call, fixed.signature())) {
            replace_call(call, fixed, &call.arguments().take(fixed.parameters().len()).collect::<Vec<_>>());
        }
    }
    if is_any_taken {
        let is_indirect = |at: &Value<'_>| at.is(Opcode::Call) && at.callee().kind() != ValueKind::Function;
        let calls = module.definitions().flat_map(Function::instructions).filter(is_indirect);
        calls.filter(|call| call.call_signature().is_variadic()).for_each(drop_variadic_arguments);
    }
    Ok(())
}

fn fixed_part(signature: Type<'_>) -> Type<'_> {
    signature.result().function(&signature.parameters(), false)
}

/// Whether a call has the result of this signature, and an argument for each of its parameters.
pub(super) fn starts_like<'c>(call: Value<'c>, signature: Type<'c>) -> bool {
    let parameters = signature.parameters();
    call.ty() == signature.result() && call.arguments().map(Value::ty).take(parameters.len()).eq(parameters)
}

/// `None` for a builtin, if the calls disagree, or if they pass arguments that the import may read as variadic.
fn redeclare_as_called<'c>(module: &Module<'c>, import: Function<'c>, calls: &[Value<'c>]) -> Option<Function<'c>> {
    let name = import.name();
    if name.starts_with("llvm.") || analysis::is_builtin(import) || base_name(&name) == "printf" {
        return None;
    }
    let as_called = |call: &Value<'c>| call.ty().function(&call.arguments().map(Value::ty).collect::<Vec<_>>(), false);
    let (first, has_prototype) = (calls.first()?, import.parameters().len() > 0);
    let signature = as_called(first);
    if calls.iter().any(|call| as_called(call) != signature)
        || has_prototype && signature != fixed_part(import.signature())
    {
        return None;
    }
    let import = set_signature(module, import, signature);
    copy_passing(*first, *import, import.parameters().len());
    Some(import)
}

fn copy_passing<'c>(from: Value<'c>, to: Value<'c>, parameters: usize) {
    for place in (0..parameters).map(Place::Parameter) {
        PASSING.iter().filter_map(|name| from.attribute(place, name)).for_each(|found| to.add_attribute(place, found));
    }
}

fn drop_variadic_arguments(call: Value<'_>) {
    let signature = fixed_part(call.call_signature());
    let arguments: Vec<_> = call.arguments().take(signature.parameters().len()).collect();
    let fixed = Builder::before(call).call_indirect(signature, call.callee(), &arguments);
    fixed.set_calling_convention(call.calling_convention());
    copy_passing(call, fixed, arguments.len());
    call.replace_and_erase(fixed);
}
