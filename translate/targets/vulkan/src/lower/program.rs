//! A shader is a whole program: nothing links to it, and it links to nothing.

use common::{Error, Result};
use llvm::{Function, Linkage, Metadata, Module, Opcode, Place, Value};
use passes::{
    Route,
    edit::{allow_any_access, at_start, copy_object, detach, is_compiler_data, reaches_program, sweep},
    input::drop_unused,
    interface::fixed_block_size,
};
use spirv::ExecutionMode;

/// Only kernels are exported, and what they cannot reach is dropped.
pub fn internalise(module: &Module<'_>, _: &Route) -> Result<()> {
    let is_kernel = |symbol: Value<'_>| symbol.as_function().is_some_and(Function::is_kernel);
    let is_list = |name: &[u8]| name == b"llvm.global_ctors" || name == b"llvm.global_dtors";
    for variable in module.globals().filter(|variable| !is_list(variable.name_bytes())) {
        if is_compiler_data(variable) && !variable.has_uses() {
            variable.erase();
        } else if !variable.is_declaration() {
            variable.set_linkage(Linkage::Internal);
        }
    }
    module.definitions().filter(|function| !function.is_kernel()).for_each(|at| at.set_linkage(Linkage::Internal));
    module.aliases().filter(|alias| !is_kernel(alias.operand(0))).for_each(|at| at.set_linkage(Linkage::Internal));
    drop_unused(module);
    if module.definitions().any(Function::is_kernel) {
        return Ok(());
    }
    Err(Error::unsupported("the module has no kernel, and a Vulkan module cannot be a library")
        .with_help("pass a module that has one too"))
}

pub fn promote_allocas(module: &Module<'_>, _: &Route) -> Result<()> {
    let has_variables =
        |function: &Function<'_>| function.entry().is_some_and(|at| at.instructions().any(|at| at.is(Opcode::Alloca)));
    module.definitions().filter(has_variables).for_each(Function::promote_allocas);
    Ok(())
}

/// Each function makes the copy that `byval` stands for.
pub fn copy_by_value_parameters(module: &Module<'_>, _: &Route) -> Result<()> {
    let context = module.context();
    for function in module.definitions().filter(|function| !function.is_kernel()) {
        for (parameter, place) in function.parameters().zip((0..).map(Place::Parameter)) {
            let Some(ty) = function.attribute(place, "byval").and_then(|at| at.ty()) else { continue };
            let stated = function.attribute(place, "align").and_then(|at| at.int()).unwrap_or(1) as u32;
            let (held, builder) = (detach(function, parameter), at_start(function));
            let copy = builder.alloca(ty, None);
            copy.set_alignment(copy.alignment().max(stated));
            let transfer = copy_object(&builder, copy, parameter, ty, module);
            transfer.add_attribute(Place::Parameter(0), context.attribute("align", copy.alignment().into()));
            transfer.add_attribute(Place::Parameter(1), context.attribute("align", stated.into()));
            held.replace_and_erase(builder.cast(Opcode::AddrSpaceCast, copy, parameter.ty()));
            function.calls().into_iter().chain([*function]).for_each(|owner| owner.remove_attribute(place, "byval"));
            allow_any_access(function);
        }
    }
    Ok(())
}

/// Also settles what the source says of its entry points.
pub fn refuse_imports(module: &Module<'_>, _: &Route) -> Result<()> {
    let functions =
        module.functions().filter(|at| !at.name_bytes().starts_with(b"llvm.") && !analysis::is_builtin(*at));
    let functions = functions.filter(|at| passes::threads::WarpOperation::of(*at).is_none()).map(|function| *function);
    let mut symbols = functions.chain(module.globals().map(|variable| *variable));
    if let Some(import) = symbols.find(|symbol| symbol.is_declaration() && symbol.users().any(reaches_program)) {
        let error = Error::unsupported(format!("{} has no definition, and Vulkan cannot link modules", import.name()))
            .with_help("pass the module that defines it too; if it is `inline` in C, make it `static` too");
        return Err(match import.users().find_map(|user| Some((user, user.parent_function()?))) {
            Some((user, function)) => error.in_function(function.name()).at(user),
            None => error,
        });
    }
    module.named_metadata("spirv.ExecutionMode").into_iter().for_each(apply_mode);
    module
        .definitions()
        .filter(|function| function.is_kernel())
        .try_for_each(|kernel| check_sizes(kernel).map_err(|error| error.in_function(kernel.name())))
}

fn apply_mode(node: Metadata<'_>) {
    let Some(kernel) = node.operand(0).and_then(Metadata::value).and_then(Value::as_function) else { return };
    let operands = || kernel.context().md_node(&node.operands().skip(2).collect::<Vec<_>>());
    match node.operand(1).and_then(Metadata::as_u32).and_then(ExecutionMode::from_u32) {
        // The first kernel to run does the constructors' work.
        Some(ExecutionMode::Initializer) if kernel.instructions().count() == 1 && !kernel.has_uses() => kernel.erase(),
        Some(ExecutionMode::LocalSize) => kernel.set_metadata("reqd_work_group_size", operands()),
        Some(ExecutionMode::SubgroupSize) => kernel.set_metadata("intel_reqd_sub_group_size", operands()),
        _ => {}
    }
}

fn check_sizes(kernel: Function<'_>) -> Result<()> {
    let threads = fixed_block_size(kernel).map(|size| size.into_iter().try_fold(1, u32::checked_mul));
    if matches!(threads, Some(None | Some(0))) {
        return Err(
            Error::invalid("the kernel's fixed block size is zero or too large").with_help("correct or remove it")
        );
    }
    match kernel.metadata("intel_reqd_sub_group_size").and_then(|node| node.operand(0)?.as_u32()) {
        None | Some(32) => Ok(()),
        Some(size) => {
            Err(Error::unsupported(format!("the kernel needs sub-groups of {size}, and on Vulkan they have 32"))
                .with_help("ask for 32, or for no size"))
        }
    }
}

pub fn remove_dead_code(module: &Module<'_>, _: &Route) -> Result<()> {
    module.definitions().for_each(sweep);
    drop_unused(module);
    Ok(())
}
