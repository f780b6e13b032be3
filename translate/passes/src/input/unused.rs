//! Drops what no kernel or export can reach or read, so that it need not be made legal.

use llvm::{Function, Linkage, Module, Opcode, Value, ValueKind};
use rustc_hash::FxHashSet;

use crate::edit::{called_intrinsic, has_parts};

fn is_root(symbol: Value<'_>) -> bool {
    match symbol.linkage() {
        _ if symbol.is_declaration() => !symbol.has_uses(),
        _ if symbol.as_function().is_some_and(Function::is_spir_or_ptx_kernel) => true,
        Linkage::Internal | Linkage::Private | Linkage::AvailableExternally => false,
        Linkage::LinkOnceAny | Linkage::LinkOnceOdr => false,
        _ => true,
    }
}

pub fn drop_unused(module: &Module<'_>) {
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

/// Erases `va_start` and `va_end` of each `va_list` that is used for nothing else.
pub(super) fn drop_unread_argument_lists<'c>(module: &Module<'c>) {
    let starts = module.functions().filter(|function| function.intrinsic_name() == Some("llvm.va_start"));
    let list_of = |start: Value<'c>| analysis::origins(start.operand(0)).find(|origin| origin.is(Opcode::Alloca));
    let lists: FxHashSet<_> = starts.flat_map(|start| start.calls()).filter_map(list_of).collect();
    let is_mark = |user: &Value<'_>| {
        matches!(
            called_intrinsic(*user),
            Some("llvm.va_start" | "llvm.va_end" | "llvm.lifetime.start" | "llvm.lifetime.end")
        )
    };
    for list in lists {
        let (casts, mut users): (Vec<_>, Vec<_>) = list.users().partition(|user| user.is(Opcode::AddrSpaceCast));
        users.extend(casts.into_iter().flat_map(Value::users));
        if users.iter().all(is_mark) {
            users.into_iter().for_each(Value::erase);
        }
    }
}
