//! Mends what a translation forgives, but LLVM's optimiser would take at its word.

use llvm::{Module, Opcode, Place};

pub fn ready_for_optimizer(module: &Module<'_>) {
    let convergent = module.context().attribute("convergent", 0);
    for function in module.functions().filter(|function| function.intrinsic_name().is_none()) {
        // Many producers never say this, even of a barrier. LLVM takes it off again where it can see no need.
        function.add_attribute(Place::Function, convergent);
        // clang's -O0 adds both, and its output is what a user brings to be optimised.
        if function.has_attribute(Place::Function, "optnone") {
            ["optnone", "noinline"].into_iter().for_each(|name| function.remove_attribute(Place::Function, name));
        }
        // A call in another convention would be erased, as undefined.
        function.calls().into_iter().for_each(|call| call.set_calling_convention(function.calling_convention()));
        let calls = function.instructions().filter(|instruction| instruction.is(Opcode::Call));
        for call in calls.filter(|call| call.called_function().is_none()) {
            call.add_attribute(Place::Function, convergent);
        }
    }
}
