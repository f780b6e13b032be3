//! What must be true of the module before LLVM optimises it.

mod memory;

use analysis::closure;
use common::{Error, Result};
use llvm::{Builder, Function, Global, Linkage, Module, Opcode, Place};
use passes::Route;

use crate::{
    add_attribute, always_inline, barriers, is_ptx_kernel, optimize, parse, positions::SIZED, reports, rust_name,
    stack, unrolling,
};

const OUT_OF_BOUNDS: &str = "__kernels_out_of_bounds";

/// Later steps look for these, so the optimiser must leave them as they are.
fn is_kept(function: Function<'_>) -> bool {
    let hooks = [reports::RECORD, reports::ABORT, "__kernels_print", stack::OUT_OF_STACK, barriers::TILE_PRODUCT];
    hooks
        .into_iter()
        .chain(SIZED.into_iter().flat_map(|row| [row.general, row.narrow]))
        .any(|name| function.name() == name)
}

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

/// Leaves only what a kernel or a later pass can reach.
pub fn drop_unreachable(module: &Module<'_>) -> Result<()> {
    module.strip_debug_info();
    ["llvm.used", "llvm.compiler.used"]
        .into_iter()
        .filter_map(|name| module.global(name))
        .for_each(|list| list.erase());
    internalise(module, |function| function.name() == OUT_OF_BOUNDS);
    optimize(module, "globaldce")
}

fn internalise(module: &Module<'_>, is_spared: impl Fn(Function<'_>) -> bool) {
    let functions = module.definitions().filter(|at| !is_ptx_kernel(*at) && !is_kept(*at) && !is_spared(*at));
    let is_ours = |variable: &Global<'_>| !variable.is_declaration() && !variable.name().starts_with("llvm.");
    let variables = module.globals().filter(is_ours).map(|variable| *variable);
    functions.map(|function| *function).chain(variables).for_each(|symbol| symbol.set_linkage(Linkage::Internal));
}

pub fn prepare(module: &Module<'_>, _: &Route) -> Result<()> {
    module.link(parse(module.context(), include_bytes!("runtime.ll"))?).map_err(Error::invalid)?;
    memory::place_variables(module)?;
    unrolling::attach_hints(module);
    module
        .functions()
        .filter(|at| at.is_declaration())
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|at| supply(module, at));
    report_bounds(module);
    module.functions().filter(|at| rust_name(**at).ends_with("::rust_begin_unwind")).for_each(inline_whole);
    internalise(module, |_| false);

    for function in module.definitions() {
        // So that a panic's message and place are constants where it is recorded.
        if function.has_attribute(Place::Function, "noreturn") && function.linkage().is_local() {
            always_inline(function);
        }
        // With no target, LLVM inlines only between functions that agree on these.
        ["target-cpu", "target-features"].into_iter().for_each(|name| function.remove_attribute(Place::Function, name));
        // As clang does. LLVM takes this back from each function that reaches no barrier.
        add_attribute(*function, "convergent");
        let is_indirect = |at: &llvm::Value<'_>| at.is(Opcode::Call) && at.called_function().is_none();
        function.instructions().filter(is_indirect).for_each(|call| add_attribute(call, "convergent"));
    }
    barriers::inline_into_kernels(module);
    Ok(())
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
    } else if reports::LOOKUPS.contains(&&*name) {
        function.add_attribute(Place::Function, module.context().memory_attribute(llvm::MemoryAccess::None));
        ["willreturn", "nomerge"].into_iter().for_each(|name| add_attribute(*function, name));
    } else if name == reports::RECORD_FORMATTED {
        add_attribute(*function, "nomerge");
    } else if let (true, &[address]) = (name.starts_with("__kernels_load_"), &parameters[..]) {
        let builder = Builder::at_end(function.append_block());
        builder.ret(Some(builder.freeze(builder.load(ty, address, module.layout().alignment(ty)))));
        always_inline(function);
    }
}

/// If a later `core` has no such function, a failed bounds check only loses its message.
fn report_bounds(module: &Module<'_>) {
    let is_theirs = |at: &Function<'_>| rust_name(**at) == "core::panicking::panic_bounds_check";
    if let (Some(theirs), Some(ours)) = (module.functions().find(is_theirs), module.function(OUT_OF_BOUNDS))
        && (theirs.signature(), theirs.calling_convention()) == (ours.signature(), ours.calling_convention())
    {
        theirs.replace_uses_with(*ours);
    }
}

/// LLVM inlines little on a path that ends in a panic, but what the handler reads must be seen to be constant.
fn inline_whole(handler: Function<'_>) {
    let can_inline = |function: &Function<'_>| !function.is_declaration() && !is_kept(*function);
    let seeds = [handler].into_iter().filter(can_inline).collect();
    closure(seeds, |function| function.instructions().filter_map(llvm::Value::called_function).filter(can_inline))
        .into_iter()
        .for_each(always_inline);
}
