//! Says which loops to unroll: those with a call of `hint::unroll`, and those that keep a small array out of registers.

use analysis::{LoopNest, origins};
use common::Result;
use llvm::{Function, Metadata, Module, Opcode, Value};
use passes::{Route, control_flow::order_function};
use rustc_hash::FxHashSet;

const MARKER: &str = "__kernels_unroll";
const WHOLLY: &str = "llvm.loop.unroll.full";

/// A larger array would not fit in registers anyway.
const LARGEST_ARRAY: u64 = 256;
/// Of a loop's instructions, times the words of its array.
const MOST_GROWTH: u64 = 6000;

/// The branches back to the start of a loop.
fn latches<'c>(nest: &LoopNest<'c>, index: usize) -> Vec<Value<'c>> {
    let is_header = |block: &usize| nest.is_header[*block] && nest.owner[*block] == index;
    let blocks = nest.blocks_in(index).into_iter().filter(|block| nest.successors[*block].iter().any(is_header));
    blocks.filter_map(|block| nest.blocks[block].terminator()).collect()
}

fn advise<'c>(latches: &[Value<'c>], hint: &[Metadata<'c>]) {
    let Some(context) = latches.first().map(|latch| latch.context()) else { return };
    let hints = context.md_self_node(&[context.md_node(hint)]);
    latches.iter().for_each(|latch| latch.set_metadata("llvm.loop", hints));
}

pub fn attach_hints(module: &Module<'_>) {
    let (context, Some(marker)) = (module.context(), module.function(MARKER)) else { return };
    for function in marker.calls().into_iter().filter_map(Value::parent_function).collect::<FxHashSet<_>>() {
        order_function(function);
        let nest = LoopNest::of(function);
        for call in function.instructions().filter(|at| at.called_function() == Some(marker)) {
            let hint = match call.operand(0).as_u32().unwrap_or(0) {
                0 => vec![context.md_string(WHOLLY)],
                1 => vec![context.md_string("llvm.loop.unroll.disable")],
                count => vec![context.md_string("llvm.loop.unroll.count"), context.md_i32(count)],
            };
            advise(&latches(&nest, nest.owner[nest.index_of[&call.block()]]), &hint);
            call.erase();
        }
    }
}

/// An array that a loop steps through is on the stack, which on a GPU is slow, unless the loop is unrolled.
pub fn free_small_arrays(module: &Module<'_>, _: &Route) -> Result<()> {
    for function in module.definitions().filter(|at| at.instructions().any(|first| first.is(Opcode::Alloca))) {
        order_function(function);
        free_in(module, function);
    }
    Ok(())
}

fn free_in<'c>(module: &Module<'c>, function: Function<'c>) {
    let nest = LoopNest::of(function);
    for (index, header) in nest.blocks.iter().enumerate().skip(1).filter(|(index, _)| nest.is_header[*index]) {
        let sizes =
            header.phis().filter_map(array_under).map(|array| module.layout().alloc_size(array.allocated_type()));
        let Some(bytes) = sizes.max().filter(|bytes| *bytes <= LARGEST_ARRAY) else { continue };
        let instructions =
            nest.blocks_in(nest.owner[index]).into_iter().flat_map(|block| nest.blocks[block].instructions());
        let latches = latches(&nest, nest.owner[index]);
        if instructions.count() as u64 * bytes.div_ceil(4) <= MOST_GROWTH
            && latches.iter().all(|at| at.metadata("llvm.loop").is_none())
        {
            advise(&latches, &[module.context().md_string(WHOLLY)]);
        }
    }
}

/// The variable in which a loop's counter is an index or an address.
fn array_under(counter: Value<'_>) -> Option<Value<'_>> {
    let is_step = |at: &Value<'_>| at.is(Opcode::Add) || at.is(Opcode::GetElementPtr);
    counter.operands().find(|next| is_step(next) && next.operand(0) == counter && next.operand(1).is_constant())?;
    let indexed = counter.users().filter(|user| user.is(Opcode::GetElementPtr)).map(|address| address.operand(0));
    counter.operands().chain(indexed).flat_map(origins).find(|origin| origin.is(Opcode::Alloca))
}
