//! Mends a function whose new edges lead around the definitions of values.

use llvm::{Builder, Dominators, Function, Opcode, Use, Value};
use rustc_hash::FxHashMap;

use super::{after, at_start};

/// Puts each value that no longer dominates a use in a variable, and returns those.
pub fn restore_dominance<'c>(function: Function<'c>) -> Vec<Value<'c>> {
    let (dominators, mut variables) = (Dominators::of(function), Vec::new());
    let place_of = |at: &Use<'c>| match at.user.is(Opcode::Phi) {
        true => at.user.incoming_block(at.index).terminator().expect("a block has a terminator"),
        false => at.user,
    };
    for value in function.instructions().collect::<Vec<Value<'c>>>() {
        let is_cut_off = |at: &Use<'c>| !dominators.dominates(value.block(), place_of(at).block());
        let cut_off: Vec<_> = value.uses().filter(is_cut_off).collect();
        if cut_off.is_empty() {
            continue;
        }
        let variable = at_start(function).alloca(value.ty(), None);
        after(value).store(value, variable, variable.alignment());
        // A phi's entries for one block must agree.
        let mut loads = FxHashMap::default();
        for at in cut_off {
            let load = || Builder::before(place_of(&at)).load(value.ty(), variable, variable.alignment());
            at.user.set_operand(at.index, *loads.entry(place_of(&at)).or_insert_with(load));
        }
        variables.push(variable);
    }
    variables
}
