//! Read-only data moves to the constant address space, and no initialiser keeps an address.
//!
//! Mesa's driver reads no address in an initialiser. So the variables that hold one, or that one names, are merged into
//! a *pool*, and a generic pointer to constant memory counts from the pool's start. Such an address is a plain number.

use common::{Error, Result};
use llvm::{AddressSpace, Builder, Function, GepFlags, Global, Module, Opcode, Spir, Type};
use passes::{
    Route,
    edit::{add_variable, detach, is_compiler_data, replace_variables, retype, set_signature},
    input::{admit_bodies, drop_unused},
    memory::{Address, Evaluator, Image, references},
    pointers::{narrow, window},
};
use rustc_hash::{FxHashMap, FxHashSet};

/// The metadata that marks the pool.
const POOL: &str = "constant_pool";

pub(super) fn pool<'c>(module: &Module<'c>) -> Option<Global<'c>> {
    module.globals().find(|variable| variable.metadata(POOL).is_some())
}

pub fn move_to_constant_space<'c>(module: &Module<'c>, route: &Route) -> Result<()> {
    drop_unused(module);
    let variables: Vec<_> = module.globals().filter(|at| is_global(*at)).collect();
    if let Some(variable) = variables.iter().find(|at| !at.is_read_only() || at.is_externally_initialized()) {
        return Err(writable(*variable));
    }
    let has_pool = route.source.pointer_width == 64 && !references(module).is_empty();
    let is_flattened = |space| space == Spir::GLOBAL && !variables.is_empty() || space == Spir::CONSTANT && has_pool;
    if !variables.is_empty() || has_pool {
        let spaces = |kernel: Function<'c>| kernel.parameters().map(|at| at.ty().address_space()).collect::<Vec<_>>();
        let kernels = || module.definitions().filter(|function| function.is_kernel());
        let (before, generic): (Vec<_>, _) = (kernels().map(spaces).collect(), module.context().pointer(Spir::GENERIC));
        let replace = |ty: Type<'c>| ty.address_space().is_some_and(is_flattened).then_some(generic);
        retype(
            module,
            &replace,
            |variable| if is_global(variable) { Spir::CONSTANT } else { variable.address_space() },
        )?;
        for (kernel, spaces) in kernels().zip(before).collect::<Vec<_>>() {
            restore_parameters(module, kernel, &spaces);
        }
        if has_pool {
            merge_into_pool(module)?;
        }
        admit_bodies(module, route)?;
    }
    narrow(module, Spir::GENERIC);
    Ok(())
}

fn is_global(variable: Global<'_>) -> bool {
    variable.address_space() == Spir::GLOBAL && !is_compiler_data(variable)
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

/// The host passes what it did before.
fn restore_parameters<'c>(module: &Module<'c>, kernel: Function<'c>, spaces: &[Option<AddressSpace>]) {
    let original = |(ty, space): (Type<'c>, &Option<AddressSpace>)| space.map_or(ty, |at| module.context().pointer(at));
    let types: Vec<_> = kernel.signature().parameters().into_iter().zip(spaces).map(original).collect();
    let held: Vec<_> =
        kernel.parameters().zip(&types).map(|(old, ty)| (old.ty() != *ty).then(|| detach(kernel, old))).collect();
    let kernel = set_signature(module, kernel, kernel.signature().result().function(&types, false));
    for (parameter, held) in kernel.parameters().zip(held) {
        if let Some(held) = held {
            held.replace_and_erase(Builder::before(held).cast(Opcode::AddrSpaceCast, parameter, held.ty()));
        }
    }
}

fn merge_into_pool<'c>(module: &Module<'c>) -> Result<()> {
    let (context, layout) = (module.context(), module.layout());
    let linked: FxHashSet<_> = references(module).into_iter().flat_map(|(holder, named)| [holder, named]).collect();
    let is_member =
        |at: &Global<'c>| linked.contains(at) && at.address_space() == Spir::CONSTANT && !at.is_declaration();
    let members: Vec<_> = module.globals().filter(is_member).collect();
    let mut image = Image::default();
    let offsets =
        members.iter().map(|at| Ok((*at, image.reserve(layout, *at)?))).collect::<Result<FxHashMap<_, _>>>()?;
    let address_of = |variable| offsets.get(&variable).map(|offset| Address::known(window(Spir::CONSTANT) + offset));
    let mut evaluator = Evaluator::new(layout, &address_of);
    for variable in &members {
        variable
            .initializer()
            .into_iter()
            .try_for_each(|value| image.write(&mut evaluator, offsets[variable], value))?;
        variable.set_initializer(variable.value_type().poison());
    }
    let pool = add_variable(module, "constant.pool", context.const_bytes(&image.bytes), Spir::CONSTANT);
    pool.set_read_only(true);
    pool.set_alignment(image.alignment);
    pool.set_metadata(POOL, context.md_node(&[]));
    let place =
        |at: &Global<'c>| pool.const_gep(context.int(8), &[context.int(64).const_int(offsets[at])], GepFlags::empty());
    replace_variables(module, &members.iter().map(|variable| (*variable, place(variable))).collect::<Vec<_>>())
}
