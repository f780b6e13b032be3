//! PTX has no read-only data in global memory, so a compiler's own constants look like the user's variables.

use llvm::{Global, Linkage, Module, Opcode, Value};

/// How nvcc and LLVM start the names of string literals, and of the maths library's tables. C++ reserves them.
const CONSTANT_NAMES: [&str; 4] = ["$str", "_$_str", "__cudart_", "__PRETTY_FUNCTION___"];

/// Makes the constants read-only. The host may ask for any other variable by its name, so that is exported.
pub(super) fn sort(module: &Module<'_>) {
    for variable in module.globals().filter(|it| it.linkage() == Linkage::Internal && it.is_externally_initialized()) {
        if CONSTANT_NAMES.iter().any(|start| variable.name().starts_with(start)) || is_only_asserted(variable) {
            variable.set_externally_initialized(false);
            variable.set_read_only(true);
        } else {
            variable.set_linkage(Linkage::External);
        }
    }
}

/// The name of the function that has an `assert` is a variable with no name of its own.
fn is_only_asserted(variable: Global<'_>) -> bool {
    use Opcode::*;
    let passes_on = |at: &Value<'_>| matches!(at.opcode(), Some(PtrToInt | IntToPtr | AddrSpaceCast | Phi | Select));
    let is_assertion = |at: Value<'_>| at.called_function().is_some_and(|callee| callee.name() == "__assertfail");
    variable.name().starts_with("__unnamed_")
        && analysis::closure(vec![*variable], |value| value.users().filter(passes_on))
            .into_iter()
            .flat_map(Value::users)
            .all(|user| passes_on(&user) || is_assertion(user))
}
