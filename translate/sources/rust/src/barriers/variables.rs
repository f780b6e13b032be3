//! Keeps a kernel's values in memory while its edges are redirected.

use llvm::{Block, Builder, Function, Opcode, Type, Value};
use passes::edit::{at_start, demote_phi};

use crate::Api;

/// Leaves only variables in the entry block, and returns the rest of it.
pub fn set_variables_apart(function: Function<'_>) -> Block<'_> {
    let entry = function.entry().expect("it is a definition");
    let rest = entry.instructions().next().expect("a block has a terminator").split_block_before();
    let end = entry.terminator().expect("splitting leaves a branch");
    rest.instructions().filter(|at| at.is(Opcode::Alloca)).for_each(|variable| variable.move_before(end));
    rest
}

/// Moves each phi, and each value that is used outside its block, to a variable, so that edges can be redirected.
pub(super) fn demote<'c>(kernel: Function<'c>, api: Api) {
    let instructions: Vec<_> = kernel.instructions().collect();
    // PoCL miscompiles a phi of `undef` that lives across a barrier.
    let variable = |value: Value<'c>| match api {
        Api::OpenCl => zeroed_variable(kernel, value.ty()),
        _ => at_start(kernel).alloca(value.ty(), None),
    };
    let mut values = Vec::new();
    for &instruction in instructions.iter().filter(|at| !at.is(Opcode::Alloca)) {
        let is_phi = instruction.is(Opcode::Phi);
        values.push(if is_phi { demote_phi(instruction, variable(instruction)) } else { instruction });
    }
    for value in values {
        let uses: Vec<_> = value.uses().filter(|at| at.user.block() != value.block()).collect();
        let Some(next) = value.next().filter(|_| !uses.is_empty()) else { continue };
        let place = variable(value);
        Builder::before(next).store(value, place, 1);
        uses.iter().for_each(|at| at.user.set_operand(at.index, Builder::before(at.user).load(value.ty(), place, 1)));
    }
}

pub(super) fn zeroed_variable<'c>(kernel: Function<'c>, ty: Type<'c>) -> Value<'c> {
    let builder = at_start(kernel);
    let place = builder.alloca(ty, None);
    builder.store(ty.zero(), place, 1);
    place
}
