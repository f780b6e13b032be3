//! What must be true of the module before LLVM optimises it.

use analysis::closure;
use common::{Error, Result};
use llvm::{Builder, Function, Global, Linkage, Module, Nvptx, Opcode, Place};
use passes::Route;

use super::{add_attribute, always_inline, barriers, is_ptx_kernel, parse, rust_name, stack};

/// Later steps look for these, so the optimiser must leave them as they are.
const KEPT: [&str; 4] = ["__kernels_record", "__kernels_abort", "__kernels_print", stack::OUT_OF_STACK];

/// The maths that is exact, and so needs no CUDA toolkit: libdevice's name, and LLVM's.
const EXACT: [(&str, &str); 7] = [
    ("sqrt", "llvm.sqrt"),
    ("fma", "llvm.fma"),
    ("floor", "llvm.floor"),
    ("ceil", "llvm.ceil"),
    ("trunc", "llvm.trunc"),
    ("round", "llvm.round"),
    ("rint", "llvm.rint"),
];

pub fn prepare(module: &Module<'_>, _: &Route) -> Result<()> {
    module.strip_debug_info();
    module.link(parse(module.context(), include_bytes!("runtime.ll"))?).map_err(Error::invalid)?;
    let is_shared = |variable: &Global<'_>| variable.section() == ".kernels.shared";
    module.globals().filter(is_shared).collect::<Vec<_>>().into_iter().for_each(|variable| share(module, variable));
    module
        .functions()
        .filter(|at| at.is_declaration())
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|at| supply(module, at));
    report_bounds(module);
    module.functions().filter(|at| rust_name(**at).ends_with("::rust_begin_unwind")).for_each(inline_whole);

    for function in module.definitions() {
        if !is_ptx_kernel(function) && !KEPT.contains(&&*function.name()) {
            function.set_linkage(Linkage::Internal);
        }
        // So that the arguments for a panic's message, which is never formatted, are found to be dead.
        if function.has_attribute(Place::Function, "noreturn") && function.linkage().is_local() {
            always_inline(function);
        }
        // As clang does. LLVM takes this back from each function that reaches no barrier.
        add_attribute(*function, "convergent");
        let is_indirect = |at: &llvm::Value<'_>| at.is(Opcode::Call) && at.called_function().is_none();
        function.instructions().filter(is_indirect).for_each(|call| add_attribute(call, "convergent"));
    }
    let is_ours = |variable: &Global<'_>| !variable.is_declaration() && !variable.name().starts_with("llvm.");
    module.globals().filter(is_ours).for_each(|variable| variable.set_linkage(Linkage::Internal));
    barriers::inline_into_kernels(module);
    Ok(())
}

fn share<'c>(module: &Module<'c>, old: Global<'c>) {
    let new = module.add_global("", old.value_type(), Nvptx::SHARED);
    new.set_initializer(old.value_type().undef());
    new.set_alignment(old.alignment());
    new.take_name(*old);
    new.const_cast(Opcode::AddrSpaceCast, old.ty()).into_iter().for_each(|address| old.replace_uses_with(address));
    old.erase();
}

/// Defines the functions that come in families.
fn supply<'c>(module: &Module<'c>, function: Function<'c>) {
    let (name, ty) = (function.name(), function.signature().result());
    let parameters: Vec<_> = function.parameters().collect();
    if let Some(maths) = name.strip_prefix("__nv_") {
        match EXACT.iter().find(|row| [Some(maths), maths.strip_suffix('f')].contains(&Some(row.0))) {
            Some(row) => function.replace_uses_with(*module.intrinsic(row.1, &[ty])),
            None if parameters.iter().all(|parameter| parameter.ty().is_float()) => {
                function.add_attribute(Place::Function, module.context().memory_attribute(llvm::MemoryAccess::None));
                add_attribute(*function, "willreturn");
            }
            None => {}
        }
    } else if let (true, &[address]) = (name.starts_with("__kernels_load_"), &parameters[..]) {
        let builder = Builder::at_end(function.append_block());
        builder.ret(Some(builder.freeze(builder.load(ty, address, module.layout().alignment(ty)))));
        always_inline(function);
    }
}

/// If a later `core` has no such function, a failed bounds check only loses its message.
fn report_bounds(module: &Module<'_>) {
    let is_theirs = |at: &Function<'_>| rust_name(**at) == "core::panicking::panic_bounds_check";
    if let (Some(theirs), Some(ours)) = (module.functions().find(is_theirs), module.function("__kernels_out_of_bounds"))
        && (theirs.signature(), theirs.calling_convention()) == (ours.signature(), ours.calling_convention())
    {
        theirs.replace_uses_with(*ours);
    }
}

/// LLVM inlines little on a path that ends in a panic, but what the handler reads must be seen to be constant.
fn inline_whole(handler: Function<'_>) {
    let can_inline = |function: &Function<'_>| !function.is_declaration() && !KEPT.contains(&&*function.name());
    let seeds = [handler].into_iter().filter(can_inline).collect();
    closure(seeds, |function| function.instructions().filter_map(llvm::Value::called_function).filter(can_inline))
        .into_iter()
        .for_each(always_inline);
}
