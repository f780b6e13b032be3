//! Drops the functions and variables that no kernel or export can reach, so that they need not be made legal.

use llvm::{CallingConvention, Linkage, Module, Value, ValueKind};
use rustc_hash::FxHashSet;

use crate::edit::has_parts;

fn is_root(symbol: Value<'_>) -> bool {
    use CallingConvention as Convention;
    let convention = symbol.as_function().map(|function| function.calling_convention());
    match symbol.linkage() {
        _ if symbol.is_declaration() => !symbol.has_uses(),
        _ if matches!(convention, Some(Convention::SPIR_KERNEL | Convention::PTX_KERNEL)) => true,
        Linkage::Internal | Linkage::Private | Linkage::AvailableExternally => false,
        Linkage::LinkOnceAny | Linkage::LinkOnceOdr => false,
        _ => true,
    }
}

pub(crate) fn drop_unused(module: &Module<'_>) {
    let symbols = || module.functions().map(|function| *function).chain(module.globals().map(|variable| *variable));
    let mut pending: Vec<_> = symbols().filter(|symbol| is_root(*symbol)).chain(module.aliases()).collect();
    let mut live: FxHashSet<_> = pending.iter().copied().collect();
    while let Some(value) = pending.pop() {
        let body = value.as_function().into_iter().flat_map(|function| function.instructions());
        for operand in body.chain([value]).flat_map(Value::operands) {
            let kind = operand.kind();
            if (has_parts(kind) || matches!(kind, ValueKind::Function | ValueKind::Variable)) && live.insert(operand) {
                pending.push(operand);
            }
        }
    }
    let dead: Vec<_> = symbols().filter(|symbol| !live.contains(symbol)).collect();
    for symbol in &dead {
        match symbol.as_global() {
            Some(variable) if !variable.is_declaration() => variable.set_initializer(variable.value_type().poison()),
            _ => symbol.as_function().into_iter().for_each(|function| function.delete_body()),
        }
    }
    dead.iter().for_each(|symbol| symbol.remove_dead_constant_users());
    dead.into_iter().for_each(Value::erase);
    symbols().for_each(Value::remove_dead_constant_users);
}
