//! Mends what a translation forgives, but LLVM's optimiser would take at its word.

use llvm::{AddressSpace, Linkage, Module, Opcode, Place};

use crate::{Source, memory::spir_layout};

/// Runs `optimize` on a module that means to it what the module means to us.
pub fn with_optimizer(module: &Module<'_>, source: Source, optimize: impl FnOnce()) {
    // As in the pass `layout`, the triple decides the width of pointers.
    if module.layout().pointer_width(AddressSpace::DEFAULT) != source.pointer_width {
        module.set_layout(spir_layout(source));
    }
    mend_functions(module);
    // A kernel is an entry point whatever its linkage, so it must not be dropped as unused.
    let kernels = module.definitions().filter(|function| function.is_spir_or_ptx_kernel());
    let linkages: Vec<_> = kernels.map(|kernel| (kernel, kernel.linkage())).collect();
    linkages.iter().for_each(|(kernel, _)| kernel.set_linkage(Linkage::External));
    optimize();
    linkages.into_iter().for_each(|(kernel, linkage)| kernel.set_linkage(linkage));
}

fn mend_functions(module: &Module<'_>) {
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
