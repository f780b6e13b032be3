//! A matrix operation becomes hundreds of instructions, and an unrolled loop has thousands of them. So each kind gets one
//! function.

use llvm::{Builder, Function, InlineAssembly, Module, Opcode, Place, Value};
use passes::edit::add_helper;
use rustc_hash::{FxHashMap, FxHashSet};

/// Moves `mma` in inline PTX, and the matrix operations among `intrinsics`. Gives each new function's first call.
pub(super) fn outline_matrix_operations<'c>(
    module: &Module<'c>,
    intrinsics: &FxHashSet<Function<'c>>,
) -> FxHashMap<Function<'c>, Value<'c>> {
    let is_large = |call: &Value<'c>| match call.callee().as_assembly() {
        Some(assembly) => is_lone_product(assembly),
        None => {
            call.called_function().is_some_and(|callee| intrinsics.contains(&callee) && callee.name().contains("mma."))
        }
    };
    let calls = module.definitions().flat_map(Function::instructions).filter(|at| at.is(Opcode::Call));
    let (mut functions, mut first_calls) = (FxHashMap::default(), FxHashMap::default());
    for call in calls.filter(is_large).collect::<Vec<_>>() {
        let function = *functions.entry(call.callee()).or_insert_with(|| function_for(module, call));
        let outer = Builder::before(call).call(function, &call.arguments().collect::<Vec<_>>());
        first_calls.entry(function).or_insert(outer);
        call.replace_and_erase(outer);
    }
    first_calls
}

/// Whether it is one `mma` that names only its own registers, and so means the same anywhere.
fn is_lone_product(assembly: InlineAssembly<'_>) -> bool {
    let text = String::from_utf8_lossy(assembly.text);
    let Some((opcode, operands)) = text.trim().split_once(['{', ' ', '\t', '\n']) else { return false };
    opcode.starts_with("mma.")
        && !operands.contains(|letter: char| letter.is_alphabetic() || letter == '%')
        && !assembly.constraints.split(|byte| *byte == b',').any(|constraint| matches!(constraint, b"n" | b"i"))
}

fn function_for<'c>(module: &Module<'c>, call: Value<'c>) -> Function<'c> {
    let function = add_helper(module, "expanded.matrix", call.call_signature());
    function.add_attribute(Place::Function, module.context().attribute("convergent", 0));
    let builder = Builder::at_end(function.append_block());
    let inner = builder.call_indirect(call.call_signature(), call.callee(), &function.parameters().collect::<Vec<_>>());
    builder.ret(Some(inner).filter(|result| !result.ty().is_void()));
    function
}
