//! Only kernels name variables in local memory, as in OpenCL C. They pass the addresses to the functions that they call.
//!
//! PoCL gives each work-group its own copy in a kernel's body alone. Any other function would see a different object.

use common::Result;
use llvm::{Function, Module, Spir, Value};
use rustc_hash::FxHashMap;

use crate::{
    Route,
    edit::{allow_any_access, replace_call, set_signature, split_export},
};

/// Each variable may add an argument to every call. Past this many, the remaining variables are left as they are.
const MOST_ARGUMENTS: usize = 1 << 18;

pub fn pass_local_variables(module: &Module<'_>, _: &Route) -> Result<()> {
    let mut needs = needs(module);
    if needs.is_empty() {
        return Ok(());
    }
    let in_order: Vec<_> = module.definitions().filter_map(|function| needs.remove_entry(&function)).collect();
    let mut parameters = FxHashMap::default();
    for (function, variables) in in_order {
        let function = append_addresses(module, function, &variables);
        let added = function.parameters().skip(function.parameters().len() - variables.len());
        parameters.extend(variables.into_iter().map(|variable| (function, variable)).zip(added));
    }
    for variable in local_variables(module) {
        for at in variable.uses().collect::<Vec<_>>() {
            if let Some(parameter) = at.user.parent_function().and_then(|user| parameters.get(&(user, variable))) {
                at.user.set_operand(at.index, *parameter);
            }
        }
    }
    Ok(())
}

fn local_variables<'c>(module: &Module<'c>) -> impl Iterator<Item = Value<'c>> {
    module.globals().filter(|at| at.address_space() == Spir::LOCAL && !at.is_declaration()).map(|variable| *variable)
}

/// The variables that each called function uses, itself or through its callees, if a kernel uses them too.
fn needs<'c>(module: &Module<'c>) -> FxHashMap<Function<'c>, Vec<Value<'c>>> {
    let (mut needs, mut arguments) = (FxHashMap::<_, Vec<_>>::default(), 0);
    for variable in local_variables(module) {
        let users = analysis::with_callers(variable.users().filter_map(Value::parent_function), |_| true);
        let (kernels, others): (Vec<_>, Vec<_>) = users.into_iter().partition(|user| user.is_kernel());
        arguments += others.iter().map(|function| function.calls().len()).sum::<usize>();
        if arguments > MOST_ARGUMENTS {
            break;
        }
        for function in others.into_iter().filter(|function| !kernels.is_empty() && !function.calls().is_empty()) {
            needs.entry(function).or_default().push(variable);
        }
    }
    needs
}

/// Gives a function a parameter for each variable, and has its calls pass them. An export keeps its signature.
fn append_addresses<'c>(module: &Module<'c>, function: Function<'c>, variables: &[Value<'c>]) -> Function<'c> {
    let function = if analysis::is_closed(function) { function } else { split_export(module, function) };
    allow_any_access(function);
    let (old, calls) = (function.signature(), function.calls());
    let types: Vec<_> = old.parameters().into_iter().chain(variables.iter().map(|variable| variable.ty())).collect();
    let function = set_signature(module, function, old.result().function(&types, false));
    for call in calls {
        replace_call(call, function, &call.arguments().chain(variables.iter().copied()).collect::<Vec<_>>());
    }
    function
}
