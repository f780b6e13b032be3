//! CUDA's `extern __shared__` arrays all start at one address, with a size given at launch. So does an OpenCL kernel's
//! `local` parameter, which is added to each function that needs it.

use common::{Error, Result};
use llvm::{Module, Nvptx, Value};
use passes::{
    Route,
    edit::{allow_any_access, append_parameter},
};

pub fn pass_dynamic_shared_memory(module: &Module<'_>, route: &Route) -> Result<()> {
    if !route.source.is_nvptx {
        return Ok(());
    }
    let arrays: Vec<_> =
        module.globals().filter(|at| at.address_space() == Nvptx::SHARED && at.is_declaration()).collect();
    arrays.iter().for_each(|array| array.remove_dead_constant_users());
    let users = arrays.iter().flat_map(|array| array.users()).filter_map(Value::parent_function);
    let mut functions = Vec::new();
    for function in analysis::with_callers(users, |_| true) {
        if function.uses().any(|at| at.user.is_instruction() && at.user.called_function() != Some(function)) {
            return Err(Error::unsupported("a function that is called through a pointer uses dynamic shared memory")
                .with_help("pass the array's address to it")
                .in_function(function.name()));
        }
        functions.push(append_parameter(module, function, module.context().pointer(Nvptx::SHARED)));
    }

    let calls = functions
        .iter()
        .flat_map(|callee| callee.calls().into_iter().map(|call| (call, callee.parameters().len() - 1)));
    let uses = arrays.iter().flat_map(|array| array.uses()).map(|at| (at.user, at.index));
    for (user, index) in calls.chain(uses).collect::<Vec<_>>() {
        if let Some(parameter) = user.parent_function().and_then(|function| function.parameters().next_back()) {
            user.set_operand(index, parameter);
        }
    }
    functions.into_iter().for_each(allow_any_access);
    for array in arrays {
        if array.users().any(passes::edit::reaches_program) {
            return Err(Error::unsupported("the address of dynamic shared memory is no constant in OpenCL")
                .with_help("take the address in the kernel")
                .at(*array));
        }
        array.erase();
    }
    Ok(())
}
