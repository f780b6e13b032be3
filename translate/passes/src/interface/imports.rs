//! The imports that a kernel needs, and that no driver will supply.

use common::{Error, Warnings};
use llvm::{Function, Module, Value};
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
    let is_missing = |import: &Function<'c>| !is_supplied(&import.name()) && !may_be_builtin(&import.name());
    let imports: Vec<_> = module.functions().filter(|function| is_import(*function)).filter(is_missing).collect();
    if imports.is_empty() {
        return;
    }
    let is_kernel = |it: &Function<'c>| it.is_spir_or_ptx_kernel();
    let callees = |caller: Function<'c>| caller.instructions().filter_map(Value::called_function);
    let reached: FxHashSet<_> = analysis::closure(module.definitions().filter(is_kernel).collect(), callees);
    for import in imports {
        if let Some(call) = import.calls().into_iter().find(|call| reached.contains(&call.block().function())) {
            let warning = Error::unsupported(format!(
                "{} has no definition, and no driver will supply one",
                import.name()
            ))
            .with_help(
                "pass the module that defines it too, unless you link later; if it is `inline` in C, make it `static`",
            );
            warnings.add(crate::operations::locate(warning, call));
        }
    }
}
