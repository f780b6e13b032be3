//! Copies of a function's body: as another function, or in place of a call.
//!
//! A copy's source locations name the original's scope, so whatever holds it must lose its debug info.

use llvm::{Block, Builder, Function, Module, Opcode, Place, Value};
use rustc_hash::FxHashMap;

use super::{private_copy, signature::twin};

/// Appends copies of the blocks of `from` to `into`, with these values for its parameters.
pub fn copy_body<'c>(from: Function<'c>, into: Function<'c>, arguments: &[Value<'c>]) -> Vec<Block<'c>> {
    let originals: Vec<_> = from.blocks().collect();
    let copies = copy_blocks(&originals, into, from.parameters().zip(arguments.iter().copied()));
    originals.iter().map(|block| copies[block]).collect()
}

/// Appends copies of blocks to a function, with each value's substitute in its place. Their phis name only those blocks.
pub fn copy_blocks<'c>(
    originals: &[Block<'c>],
    into: Function<'c>,
    substitutes: impl IntoIterator<Item = (Value<'c>, Value<'c>)>,
) -> FxHashMap<Block<'c>, Block<'c>> {
    let mut copies: FxHashMap<_, _> = substitutes.into_iter().collect();
    let blocks: FxHashMap<_, _> = originals.iter().map(|block| (*block, into.append_block())).collect();
    let builder = Builder::new(into.context());
    for block in originals {
        copies.insert(block.as_value(), blocks[block].as_value());
        builder.position_at_end(blocks[block]);
        copies.extend(block.instructions().map(|instruction| (instruction, builder.copy(instruction))));
    }
    for copy in originals.iter().flat_map(|block| blocks[block].instructions()) {
        for (index, operand) in copy.operands().enumerate() {
            if let Some(new) = copies.get(&operand) {
                copy.set_operand(index, *new);
            }
        }
        if copy.is(Opcode::Phi) {
            (0..copy.operand_count()).for_each(|at| copy.set_incoming_block(at, blocks[&copy.incoming_block(at)]));
        }
    }
    blocks
}

pub fn clone_function<'c>(module: &Module<'c>, original: Function<'c>) -> Function<'c> {
    let clone = twin(module, original);
    clone.copy_properties_from(*original);
    clone.set_name(original.name_bytes());
    copy_body(original, clone, &clone.parameters().collect::<Vec<_>>());
    clone.strip_debug_info();
    clone
}

/// Replaces a call with its callee's body, and returns the new blocks. The time grows with what follows the call in its
/// block, so inline a block's calls from the last to the first.
pub fn inline_call<'c>(module: &Module<'c>, call: Value<'c>, callee: Function<'c>) -> Vec<Block<'c>> {
    let (head, builder) = (call.block(), Builder::before(call));
    let pass = |(index, argument)| match callee.attribute(Place::Parameter(index), "byval").and_then(|at| at.ty()) {
        Some(ty) => private_copy(&builder, argument, ty, module),
        None => argument,
    };
    let body = copy_body(callee, head.function(), &call.arguments().enumerate().map(pass).collect::<Vec<_>>());
    let tail = call.split_block_before();
    head.terminator().into_iter().for_each(|branch| branch.set_successor(0, body[0]));
    body.iter().rev().for_each(|block| block.move_after(head));

    let result = (!call.ty().is_void()).then(|| Builder::before(call).phi(call.ty()));
    let start = head.function().instructions().next().expect("the caller has a body");
    for instruction in body.iter().flat_map(|block| block.instructions()).collect::<Vec<_>>() {
        // These promises hold within one call, and two copies would now share them.
        ["alias.scope", "noalias"].into_iter().for_each(|kind| instruction.set_metadata(kind, None));
        if instruction.is(Opcode::Alloca) && instruction.block() == body[0] && instruction.operand(0).is_constant() {
            instruction.move_before(start);
        } else if instruction.is(Opcode::Ret) {
            result.into_iter().for_each(|phi| phi.add_incoming(instruction.operand(0), instruction.block()));
            Builder::before(instruction).branch(tail);
            instruction.erase();
        }
    }
    match result {
        Some(phi) if phi.operand_count() == 0 => [phi, call].into_iter().for_each(Value::erase),
        Some(phi) if phi.operand_count() == 1 => {
            call.replace_and_erase(phi.operand(0));
            phi.erase();
        }
        Some(phi) => call.replace_and_erase(phi),
        None => call.erase(),
    }
    body
}
