//! Gives each loop one header. Mesa may never leave a loop that has several, and PoCL crashes on one after a barrier.

use analysis::LoopNest;
use common::Result;
use llvm::{Builder, Function, Module};
use passes::{
    control_flow::order_function,
    edit::{at_start, demote_phi, restore_dominance},
    threads::block_operation,
};
use rustc_hash::FxHashSet;

pub fn make_reducible(module: &Module<'_>, is_for_mesa: bool) -> Result<()> {
    let mut builtins = module.functions().filter(|function| function.is_declaration());
    if !is_for_mesa && !builtins.any(|builtin| builtin.calls().into_iter().any(|at| block_operation(at).is_some())) {
        return Ok(());
    }
    for function in module.definitions() {
        order_function(function);
        // Each round mends the outermost such loops, which leaves the blocks of the others in place.
        while mend_outermost(function) {
            order_function(function);
            restore_dominance(function);
            function.promote_allocas();
        }
    }
    Ok(())
}

fn mend_outermost(function: Function<'_>) -> bool {
    let nest = LoopNest::of(function);
    let is_irreducible = |index: &usize| nest.loops[*index].header_count > 1;
    let around =
        |index: usize| std::iter::successors(Some(index), |at| (*at != 0).then(|| nest.loops[*at].parent)).skip(1);
    let outermost =
        (1..nest.loops.len()).filter(|index| is_irreducible(index) && !around(*index).any(|at| is_irreducible(&at)));
    outermost.map(|index| add_header(&nest, index)).count() > 0
}

/// Every edge to one of the loop's headers goes to a new block instead, which switches to that header.
fn add_header<'c>(nest: &LoopNest<'c>, index: usize) {
    let members = nest.blocks_in(index);
    let inside: FxHashSet<_> = members.iter().map(|block| nest.blocks[*block]).collect();
    let is_header = |block: &&usize| nest.is_header[**block] && nest.owner[**block] == index;
    let headers: Vec<_> = members.iter().filter(is_header).map(|block| nest.blocks[*block]).collect();
    let (function, context) = (headers[0].function(), headers[0].function().context());
    let dispatch = function.append_block();
    let wanted = Builder::at_end(dispatch).phi(context.int(32));
    let mut cases = Vec::new();
    for (header, number) in headers.into_iter().zip(0..) {
        for phi in header.phis().collect::<Vec<_>>() {
            demote_phi(phi, at_start(function).alloca(phi.ty(), None));
        }
        let sources: Vec<_> = header.predecessors().collect();
        // A block that both kinds of edge went through would be another header.
        for is_inside in [false, true] {
            let landing = function.append_block();
            Builder::at_end(landing).branch(dispatch);
            wanted.add_incoming(context.const_i32(number), landing);
            for branch in
                sources.iter().filter(|from| inside.contains(from) == is_inside).filter_map(|from| from.terminator())
            {
                let edges = branch.successors().enumerate().filter(|(_, to)| *to == header).collect::<Vec<_>>();
                edges.into_iter().for_each(|(edge, _)| branch.set_successor(edge, landing));
                branch.set_metadata("llvm.loop", None);
            }
        }
        cases.push((context.const_i32(number), header));
    }
    let switch = Builder::at_end(dispatch).switch(wanted, cases[0].1);
    cases[1..].iter().for_each(|(number, header)| switch.add_case(*number, *header));
}
