//! Loads and stores of cooperative matrices, on the elements of a shared array.

use llvm::{Function, Module, Opcode, Spir, Value};
use passes::operations::Emitter;

use super::{Storage, offsets::Location};
use crate::matrices::Transfer;

/// Those in shared memory. One in private memory is undefined in PTX, and is dropped, since a generic pointer may
/// only seem to lead there.
pub(super) fn transfers_in_arrays<'c>(module: &Module<'c>) -> Vec<Transfer<'c>> {
    let calls = module.functions().filter(|at| analysis::is_builtin(*at)).flat_map(Function::calls);
    let mut shared = Vec::new();
    for transfer @ Transfer { call, .. } in calls.filter_map(Transfer::of).collect::<Vec<_>>() {
        match transfer.address().ty().address_space() {
            Some(Spir::LOCAL) => shared.push(transfer),
            Some(Spir::PRIVATE) if call.ty().is_void() => call.erase(),
            Some(Spir::PRIVATE) => call.replace_and_erase(call.ty().poison()),
            _ => {}
        }
    }
    shared
}

/// The address and the stride are multiples of any element's size.
pub(super) fn redirect<'c>(e: &Emitter<'_, 'c>, transfer: Transfer<'c>, storage: Storage<'c>, location: &Location<'c>) {
    let (call, size) = (transfer.call, e.layout().store_size(transfer.element));
    let (from, to) = (size.ilog2(), storage.unit.ilog2());
    let opcode = if from > to { Opcode::Shl } else { Opcode::LShr };
    call.set_operand(transfer.stride_index(), e.by(opcode, call.operand(transfer.stride_index()), from.abs_diff(to)));
    call.set_operand(0, storage.element(e, location.at(e, 0, true).index));
    let types: Vec<_> = call.arguments().map(Value::ty).collect();
    call.retarget(e.module().import(&call.callee().name(), call.ty().function(&types, false)));
}
