//! Removes instructions whose results nothing needs.

use llvm::{Function, Opcode, Value};
use rustc_hash::FxHashSet;

pub fn sweep(function: Function<'_>) {
    use Opcode::*;
    let has_effect = |at: &Value<'_>| {
        at.is_terminator()
            || matches!(at.opcode(), Some(Load | Store | AtomicRmw | CmpXchg | Fence | Call))
                && at.may_have_side_effects()
    };
    let mut pending: Vec<_> = function.instructions().filter(has_effect).collect();
    let mut live: FxHashSet<_> = pending.iter().copied().collect();
    while let Some(instruction) = pending.pop() {
        pending.extend(instruction.operands().filter(|operand| operand.is_instruction() && live.insert(*operand)));
    }
    let dead: Vec<_> = function.instructions().filter(|instruction| !live.contains(instruction)).collect();
    dead.into_iter().rev().for_each(Value::erase);
}
