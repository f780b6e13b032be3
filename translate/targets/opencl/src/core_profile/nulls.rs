//! Mesa puts the first object of private and of local memory at address 0, where it is taken for null.
//!
//! So a pointer to such memory that may be null must be generic, and carry a tag.

use llvm::{AddressSpace, Function, Module, Opcode, Spir, Value, ValueKind};
use passes::edit::at_start;
use rustc_hash::FxHashSet;

fn space_of_null(value: Value<'_>) -> Option<AddressSpace> {
    value.ty().address_space().filter(|_| value.kind() == ValueKind::Null)
}

/// Those of the two whose null the module uses.
pub(super) fn spaces_with_null(module: &Module<'_>) -> FxHashSet<AddressSpace> {
    let operands = module.definitions().flat_map(Function::instructions).flat_map(Value::operands);
    operands.filter_map(space_of_null).filter(|space| matches!(*space, Spir::PRIVATE | Spir::LOCAL)).collect()
}

/// Makes each generic null from an integer, so that no inference will narrow a pointer that meets one.
pub(super) fn hide_nulls(module: &Module<'_>) {
    for function in module.definitions() {
        let mut hidden = None;
        for user in function.instructions() {
            for (index, null) in user.operands().enumerate().filter(|(_, at)| space_of_null(*at) == Some(Spir::GENERIC))
            {
                let hidden = hidden.get_or_insert_with(|| {
                    let builder = at_start(function);
                    builder.cast(Opcode::IntToPtr, builder.freeze(module.context().int(64).zero()), null.ty())
                });
                user.set_operand(index, *hidden);
            }
        }
    }
}
