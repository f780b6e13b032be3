//! LLVM 7 has no `freeze`.

use llvm::{Builder, InlineAssembly, Opcode, TypeKind, Value};
use passes::operations::remove_freezes;

/// The general way makes a load volatile, which keeps it from being merged with its neighbours. So a loaded number goes
/// through a move instead, which the optimiser cannot see into and ptxas removes.
pub(super) fn remove(mut freezes: Vec<Value<'_>>) {
    freezes.retain(|freeze| hide(*freeze).is_none());
    remove_freezes(&freezes);
}

fn hide(freeze: Value<'_>) -> Option<()> {
    let loaded = Some(freeze.operand(0)).filter(|value| value.is(Opcode::Load))?;
    let (text, constraints) = match (loaded.ty().kind(), loaded.ty().int_width()) {
        (TypeKind::Float, _) => ("mov.b32 $0, $1;", "=f,f"),
        (TypeKind::Double, _) => ("mov.b64 $0, $1;", "=d,d"),
        (_, Some(16)) => ("mov.b16 $0, $1;", "=h,h"),
        (_, Some(32)) => ("mov.b32 $0, $1;", "=r,r"),
        (_, Some(64)) => ("mov.b64 $0, $1;", "=l,l"),
        _ => return None,
    };
    // Such a load may give poison, where a plain one gives some bits.
    ["range", "noundef"].into_iter().for_each(|kind| loaded.set_metadata(kind, None));
    let signature = loaded.ty().function(&[loaded.ty()], false);
    let copy = InlineAssembly { text: text.as_bytes(), constraints: constraints.as_bytes(), has_side_effects: false };
    let call = Builder::before(freeze).call_indirect(signature, copy.callee(signature), &[loaded]);
    call.add_attribute(llvm::Place::Function, freeze.context().memory_attribute(llvm::MemoryAccess::None));
    freeze.replace_and_erase(call);
    Some(())
}
