//! PTX has no read-only data in global memory, so a compiler's own constants look like the user's variables.

use llvm::{Global, Linkage, Module, Opcode, Use, Value};

/// How nvcc, LLVM and numba start the names of string literals, and of the maths library's tables. C++ reserves them.
const CONSTANT_NAMES: [&str; 5] = ["__conststring__", "$str", "_$_str", "__cudart_", "__PRETTY_FUNCTION___"];

/// Makes the constants read-only. The host may ask for any other variable by its name, so that is exported.
pub(super) fn sort(module: &Module<'_>) {
    for variable in module.globals().filter(|it| it.linkage() == Linkage::Internal && it.is_externally_initialized()) {
        if CONSTANT_NAMES.iter().any(|start| variable.name().starts_with(start)) || is_only_printed(variable) {
            variable.set_externally_initialized(false);
            variable.set_read_only(true);
        } else {
            variable.set_linkage(Linkage::External);
        }
    }
}

/// Whether it is only a format, or a part of an assertion's message. Those have any names.
fn is_only_printed(variable: Global<'_>) -> bool {
    use Opcode::*;
    let passes_on = |at: &Value<'_>| matches!(at.opcode(), Some(PtrToInt | IntToPtr | AddrSpaceCast | Phi | Select));
    let is_printed = |at: Use<'_>| match at.user.called_function().map(|callee| callee.name()).as_deref() {
        Some("__assertfail") => true,
        Some("vprintf") => at.index == 0,
        _ => false,
    };
    let addresses = analysis::closure(vec![*variable], |value| value.users().filter(passes_on));
    let ends: Vec<_> = addresses.into_iter().flat_map(Value::uses).filter(|at| !passes_on(&at.user)).collect();
    !ends.is_empty() && ends.into_iter().all(is_printed)
}
