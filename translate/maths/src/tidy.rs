//! Removes the waste that comes of writing algorithms from shared steps.

use llvm::{Block, Function, Opcode};
use rustc_hash::FxHashMap;

/// No instruction of the library has a side effect.
pub fn tidy(function: Function) {
    function.blocks().for_each(share_repeats);
    let instructions: Vec<_> = function.instructions().collect();
    for instruction in instructions.into_iter().rev() {
        if !instruction.has_uses() && !instruction.is_terminator() {
            instruction.erase();
        }
    }
}

fn share_repeats(block: Block) {
    let mut earlier = FxHashMap::default();
    for instruction in block.instructions() {
        // These have more to them than their operands.
        if [Opcode::Phi, Opcode::ICmp, Opcode::FCmp].into_iter().any(|opcode| instruction.is(opcode)) {
            continue;
        }
        let key = (instruction.opcode(), instruction.ty(), instruction.operands().collect::<Vec<_>>());
        let first = *earlier.entry(key).or_insert(instruction);
        if first != instruction {
            instruction.replace_and_erase(first);
        }
    }
}
