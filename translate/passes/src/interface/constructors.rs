//! Global constructors and destructors.
//!
//! SPIR-V has entry points for them, but gives these no order. And drivers run constructors badly: PoCL skips every
//! kernel if one uses a variable, and Intel's runtime crashes if one calls a builtin.

use common::Result;
use llvm::{Builder, CallingConvention, Function, Linkage, Metadata, Module, Opcode, Value};
use rustc_hash::FxHashSet;
use spirv::ExecutionMode::{self, Finalizer, Initializer};

use crate::{
    Route,
    edit::{Once, add_helper, allow_any_access, at_start, split_export},
};

const LISTS: [(&str, ExecutionMode); 2] = [("llvm.global_ctors", Initializer), ("llvm.global_dtors", Finalizer)];
const MODES: &str = "spirv.ExecutionMode";

/// Makes one entry point of each list.
pub(super) fn make_kernels<'c>(module: &Module<'c>) {
    let context = module.context();
    for (name, mode) in LISTS {
        let Some(list) = module.global(name) else { continue };
        let mut entries: Vec<_> = list.initializer().iter().flat_map(|entries| entries.operands()).collect();
        entries.sort_by_key(|entry| entry.member(0).and_then(Value::as_u32));
        if mode == Finalizer {
            entries.reverse();
        }
        let listed = |entry: Value<'c>| analysis::origins(entry.member(1)?).find_map(Value::as_function);
        let functions: Vec<_> = entries.into_iter().filter_map(listed).collect();
        list.erase();
        let kernel = match *functions {
            [] => continue,
            [only] if can_be_entry_point(only) => only,
            _ => caller_of(module, &functions, mode),
        };
        kernel.set_calling_convention(CallingConvention::SPIR_KERNEL);
        kernel.set_linkage(Linkage::External);
        module.add_named_metadata(MODES, &[context.md_node(&[kernel.to_metadata(), context.md_i32(mode as u32)])]);
    }
}

fn takes_and_gives_nothing(function: Function<'_>) -> bool {
    function.signature() == function.context().void().function(&[], false)
}

/// An entry point needs a name, and is no export.
fn can_be_entry_point(function: Function<'_>) -> bool {
    function.remove_dead_constant_users();
    let is_free = function.is_kernel() || function.linkage().is_local() && !function.name_bytes().is_empty();
    is_free && !function.has_uses() && !function.is_declaration() && takes_and_gives_nothing(function)
}

/// Named after the first function, so that modules that are linked together are unlikely to share the name.
fn caller_of<'c>(module: &Module<'c>, functions: &[Function<'c>], mode: ExecutionMode) -> Function<'c> {
    let name = format!("{mode:?}.{}", functions[0].name());
    let caller = add_helper(module, name, module.context().void().function(&[], false));
    let builder = Builder::at_end(caller.append_block());
    for &function in functions {
        // clang makes a kernel of each, which no host launches.
        if function.linkage().is_local() && function.is_kernel() && function.calls().is_empty() {
            function.set_calling_convention(CallingConvention::SPIR_FUNC);
        }
        builder.call(function, &function.parameters().map(|parameter| parameter.ty().zero()).collect::<Vec<_>>());
    }
    builder.ret(None);
    caller
}

/// Moves the constructors' work to the first kernel or export that is called, and leaves their entry points empty.
///
/// That is for a whole program only. Another module's kernel may need the work done, or be called back during it.
/// A constructor that stops has become a plain return by now, so no work-item is left waiting for it.
pub fn construct_on_first_use(module: &Module<'_>, _: &Route) -> Result<()> {
    let constructors = constructors(module);
    if constructors.is_empty() {
        return Ok(());
    }
    let is_constructor: FxHashSet<_> = constructors.iter().copied().collect();
    let entries: Vec<_> = module.definitions().filter(|at| is_entry(*at) && !is_constructor.contains(at)).collect();
    if !entries.iter().any(|entry| entry.is_kernel()) || module.functions().any(is_from_other_module) {
        return Ok(());
    }
    let construct = add_helper(module, "construct", module.context().void().function(&[], false));
    let builder = Builder::at_end(construct.append_block());
    Once::new(module, "construct.state").finish_with(&builder, || {
        for constructor in constructors {
            let body = split_export(module, constructor);
            body.calls().into_iter().for_each(Value::erase);
            builder.call(body, &[]);
        }
    });
    for entry in entries {
        // The module's own calls must not wait, since a constructor may make them.
        if !entry.calls().is_empty() {
            split_export(module, entry);
        }
        at_start(entry).call(construct, &[]);
        allow_any_access(entry);
    }
    Ok(())
}

/// The entry points that have a mode, each once.
pub fn kernels_with_mode<'c>(module: &Module<'c>, mode: ExecutionMode) -> Vec<Function<'c>> {
    let has_mode = |node: &Metadata<'_>| node.operand(1).and_then(Metadata::as_u32) == Some(mode as u32);
    let stated = module.named_metadata(MODES).into_iter().filter(has_mode);
    let mut seen = FxHashSet::default();
    stated
        .filter_map(|node| node.operand(0)?.value()?.as_function())
        .filter(|kernel| kernel.is_kernel() && seen.insert(*kernel))
        .collect()
}

/// The entry points with the `Initializer` mode that do anything.
fn constructors<'c>(module: &Module<'c>) -> Vec<Function<'c>> {
    kernels_with_mode(module, Initializer)
        .into_iter()
        .filter(|kernel| takes_and_gives_nothing(*kernel))
        .filter(|kernel| kernel.instructions().any(|instruction| !instruction.is(Opcode::Ret)))
        .collect()
}

/// An export whose address is taken is none, since a constructor may call it through that.
fn is_entry(function: Function<'_>) -> bool {
    function.is_kernel() || !function.linkage().is_local() && function.uses().count() == function.calls().len()
}

fn is_from_other_module(function: Function<'_>) -> bool {
    super::imports::is_import(function) && !intrinsics::nvvm::is_of_runtime(&function.name())
}
