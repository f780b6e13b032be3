//! Read-only data moves to the constant address space, and no initialiser keeps an address.
//!
//! Mesa's driver reads no address in an initialiser. So the variables that hold one, or that one names, are merged into
//! a *pool*, and a generic pointer to constant memory counts from the pool's start. Such an address is a plain number.

use common::{Error, Result};
use llvm::{Builder, Function, GepFlags, Global, Module, Opcode, Spir, Type, ValueKind};
use passes::{
    Route,
    edit::{add_variable, detach, has_parts, is_compiler_data, replace_variables, retype, set_signature, split_export},
    input::{admit_bodies, drop_unused},
    memory::{Address, Image, references},
    operations::lower_library_calls,
    pointers::{narrow, window},
};
use rustc_hash::FxHashSet;

use super::{
    is_linked,
    nulls::{hide_nulls, spaces_with_null},
};

/// The metadata that marks the pool.
const POOL: &str = "constant_pool";

pub(super) fn pool<'c>(module: &Module<'c>) -> Option<Global<'c>> {
    module.globals().find(|variable| variable.metadata(POOL).is_some())
}

pub fn move_to_constant_space<'c>(module: &Module<'c>, route: &Route) -> Result<()> {
    // These look like imports until they are defined.
    lower_library_calls(module, route)?;
    drop_unused(module);
    // The module's own calls go to a body whose pointers can be inferred.
    for export in
        module.definitions().filter(|at| is_linked(*at, Type::is_pointer) && !at.calls().is_empty()).collect::<Vec<_>>()
    {
        split_export(module, export);
    }
    let variables: Vec<_> = module.globals().filter(|at| is_global(*at)).collect();
    if let Some(variable) = variables.iter().find(|at| !at.is_read_only() || at.is_externally_initialized()) {
        return Err(writable(*variable));
    }
    let has_tags = route.source.pointer_width == 64;
    let has_pool = has_tags && module.globals().any(holds_address);
    let mut flattened = if has_tags { spaces_with_null(module) } else { FxHashSet::default() };
    flattened.extend(variables.first().map(|_| Spir::GLOBAL));
    flattened.extend(has_pool.then_some(Spir::CONSTANT));
    if !flattened.is_empty() {
        let is_flattened = |ty: Type<'c>| ty.address_space().is_some_and(|space| flattened.contains(&space));
        if let Some(import) =
            module.functions().find(|at| at.is_declaration() && at.has_uses() && is_linked(*at, is_flattened))
        {
            let cause = format!("{} is imported, and this module's pointers would mean nothing to it", import.name());
            return Err(Error::unsupported(cause).with_help("pass all the modules at once, or --target=opencl"));
        }
        let interface =
            || module.definitions().filter(|function| !function.linkage().is_local() || function.is_kernel());
        let before: Vec<_> = interface().map(Function::signature).collect();
        let generic = module.context().pointer(Spir::GENERIC);
        let replace = |ty: Type<'c>| is_flattened(ty).then_some(generic);
        retype(
            module,
            &replace,
            |variable| if is_global(variable) { Spir::CONSTANT } else { variable.address_space() },
        )?;
        for (function, signature) in interface().zip(before).collect::<Vec<_>>() {
            restore_signature(module, function, signature);
        }
        if has_pool {
            merge_into_pool(module)?;
        }
        admit_bodies(module, route)?;
    }
    if has_tags {
        hide_nulls(module);
    }
    narrow(module, Spir::GENERIC);
    Ok(())
}

fn is_global(variable: Global<'_>) -> bool {
    variable.address_space() == Spir::GLOBAL && !is_compiler_data(variable)
}

/// That of a variable, or a function's, which is a number by now.
fn holds_address(variable: Global<'_>) -> bool {
    let roots = variable.initializer().filter(|_| !is_compiler_data(variable)).into_iter().collect();
    let parts = analysis::closure(roots, |constant| constant.operands().filter(move |_| has_parts(constant.kind())));
    parts.iter().any(|part| matches!(part.kind(), ValueKind::Variable | ValueKind::Expression))
}

fn writable(variable: Global<'_>) -> Error {
    let error = Error::unsupported(format!(
        "the variable {} is writable, and OpenCL's core has no such variables",
        variable.name()
    ))
    .with_help("make it constant or pass it as a buffer; or pass --target=opencl or --target=vulkan");
    match variable.users().find_map(|user| Some((user, user.parent_function()?))) {
        Some((user, function)) => error.in_function(function.name()).at(user),
        None => error.at(*variable),
    }
}

/// The host, or another module, passes the pointers that it did before.
fn restore_signature<'c>(module: &Module<'c>, function: Function<'c>, before: Type<'c>) {
    let restored = |now: Type<'c>, before: Type<'c>| if before.is_pointer() { before } else { now };
    let types: Vec<_> =
        function.parameters().zip(before.parameters()).map(|(now, before)| restored(now.ty(), before)).collect();
    let result = restored(function.signature().result(), before.result());
    let held: Vec<_> =
        function.parameters().zip(&types).map(|(old, ty)| (old.ty() != *ty).then(|| detach(function, old))).collect();
    let function = set_signature(module, function, result.function(&types, before.is_variadic()));
    for (parameter, held) in function.parameters().zip(held) {
        if let Some(held) = held {
            held.replace_and_erase(Builder::before(held).cast(Opcode::AddrSpaceCast, parameter, held.ty()));
        }
    }
    for exit in function.instructions().filter(|at| at.is(Opcode::Ret) && result.is_pointer()) {
        exit.set_operand(0, Builder::before(exit).cast(Opcode::AddrSpaceCast, exit.operand(0), result));
    }
}

fn merge_into_pool<'c>(module: &Module<'c>) -> Result<()> {
    let (context, layout) = (module.context(), module.layout());
    let linked: FxHashSet<_> = references(module).into_iter().flat_map(|(holder, named)| [holder, named]).collect();
    let is_member = |at: &Global<'c>| {
        (linked.contains(at) || holds_address(*at)) && at.address_space() == Spir::CONSTANT && !at.is_declaration()
    };
    let members: Vec<_> = module.globals().filter(is_member).collect();
    let mut image = Image::default();
    let offsets = image.place(layout, &members, |offset| Address::known(window(Spir::CONSTANT) + offset))?;
    members.iter().for_each(|variable| variable.set_initializer(variable.value_type().poison()));
    let pool = add_variable(module, "constant.pool", context.const_bytes(&image.bytes), Spir::CONSTANT);
    pool.set_read_only(true);
    pool.set_alignment(image.alignment);
    pool.set_metadata(POOL, context.md_node(&[]));
    let place =
        |at: &Global<'c>| pool.const_gep(context.int(8), &[context.int(64).const_int(offsets[at])], GepFlags::empty());
    replace_variables(module, &members.iter().map(|variable| (*variable, place(variable))).collect::<Vec<_>>())
}
