//! Turns each call of `hint::unroll` into metadata on the loop around it.

use analysis::LoopNest;
use llvm::{Function, Module, Value};
use passes::control_flow::order_function;
use rustc_hash::FxHashSet;

const MARKER: &str = "__kernels_unroll";

pub fn attach_hints(module: &Module<'_>) {
    let Some(marker) = module.function(MARKER) else { return };
    let users: FxHashSet<_> = marker.calls().into_iter().filter_map(Value::parent_function).collect();
    users.into_iter().for_each(|function| attach_in(function, marker));
}

fn attach_in<'c>(function: Function<'c>, marker: Function<'c>) {
    order_function(function);
    let (nest, context) = (LoopNest::of(function), function.context());
    for call in function.instructions().filter(|at| at.called_function() == Some(marker)) {
        let hint = match call.operand(0).as_u32().unwrap_or(0) {
            0 => vec![context.md_string("llvm.loop.unroll.full")],
            1 => vec![context.md_string("llvm.loop.unroll.disable")],
            count => vec![context.md_string("llvm.loop.unroll.count"), context.md_i32(count)],
        };
        let (hints, innermost) = (context.md_self_node(&[context.md_node(&hint)]), nest.owner[nest.index_of[&call.block()]]);
        let is_header = |block: &usize| nest.is_header[*block] && nest.owner[*block] == innermost;
        let latches = nest.blocks_in(innermost).into_iter().filter(|block| nest.successors[*block].iter().any(is_header));
        latches.filter_map(|latch| nest.blocks[latch].terminator()).for_each(|end| end.set_metadata("llvm.loop", hints));
        call.erase();
    }
}
