//! The imports that a kernel needs, and that no driver will supply.

use common::{Error, Warnings};
use llvm::{Function, Global, Linkage, Module, Spir, Value};
use rustc_hash::FxHashSet;

use crate::Source;

/// Whether it is used, and is neither defined nor one of the builtins that we know.
pub(super) fn is_import(function: Function<'_>) -> bool {
    let is_builtin = || function.name_bytes().starts_with(b"llvm.") || analysis::is_builtin(function);
    function.is_declaration() && function.has_uses() && !is_builtin()
}

/// For a legal module. `is_supplied` knows the functions of the target's own drivers.
pub fn warn_of_imports<'c>(module: &Module<'c>, source: Source, is_supplied: fn(&str) -> bool, warnings: &Warnings) {
    // In OpenCL C, any such name may be a builtin of some vendor's.
    let may_be_builtin =
        |name: &str| !source.is_nvptx && ["_Z", "__", "intel_"].iter().any(|start| name.starts_with(start));
    let is_missing = |symbol: &Value<'c>| !is_supplied(&symbol.name()) && !may_be_builtin(&symbol.name());
    let functions = module.functions().filter(|function| is_import(*function)).map(|function| *function);
    let variables = module.globals().filter(|variable| is_imported_variable(*variable)).map(|variable| *variable);
    let imports: Vec<_> = functions.chain(variables).filter(is_missing).collect();
    if imports.is_empty() {
        return;
    }
    let is_kernel = |it: &Function<'c>| it.is_spir_or_ptx_kernel();
    let callees = |caller: Function<'c>| caller.instructions().filter_map(Value::called_function);
    let reached: FxHashSet<_> = analysis::closure(module.definitions().filter(is_kernel).collect(), callees);
    for import in imports {
        let users = import.uses().map(|at| at.user);
        // The list of uses has the latest first.
        if let Some(user) =
            users.filter(|user| user.is_instruction() && reached.contains(&user.block().function())).last()
        {
            let cause = format!("{} has no definition, and no driver will supply one", import.name());
            let help =
                "pass the module that defines it too, unless you link later; if it is `inline` in C, make it `static`";
            warnings.add(crate::operations::locate(Error::unsupported(cause).with_help(help), user));
        }
    }
}

/// A launch supplies dynamic shared memory, and a driver the builtin variables.
fn is_imported_variable(variable: Global<'_>) -> bool {
    let is_supplied = variable.address_space() == Spir::LOCAL || variable.name_bytes().starts_with(b"__spirv_");
    variable.is_declaration() && variable.has_uses() && variable.linkage() != Linkage::ExternalWeak && !is_supplied
}
