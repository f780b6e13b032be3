//! Keeps a module within SPIR-V's limit on variables, by gathering internal ones in structs.

use common::Result;
use llvm::{AddressSpace, GepFlags, Global, Module, Spir, Value};
use spv::limits::{MOST_FIELDS, MOST_GLOBAL_VARIABLES};

use super::initializers::variables_in;
use crate::{
    Route,
    edit::{add_variable, is_compiler_data, replace_variables},
    input::{admit_bodies, drop_unused},
};

/// For the builtin variables, and those that later passes add.
const ROOM: usize = 256;

pub fn limit_variables(module: &Module<'_>, route: &Route) -> Result<()> {
    let is_over = || module.globals().count() > MOST_GLOBAL_VARIABLES - ROOM;
    if is_over() {
        drop_unused(module);
    }
    if !is_over() {
        return Ok(());
    }
    let movable: Vec<_> = module.globals().filter(|variable| is_movable(*variable)).collect();
    let mut successors = Vec::new();
    for (space, is_read_only) in
        [(Spir::GLOBAL, false), (Spir::GLOBAL, true), (Spir::CONSTANT, false), (Spir::CONSTANT, true)]
    {
        let is_alike =
            |variable: &Global<'_>| variable.address_space() == space && variable.is_read_only() == is_read_only;
        let alike: Vec<_> = movable.iter().copied().filter(is_alike).collect();
        // Each may need a field of padding.
        for variables in alike.chunks(MOST_FIELDS / 2) {
            successors.extend(gather(module, variables));
        }
    }
    replace_variables(module, &successors)?;
    admit_bodies(module, route)
}

/// Whether nothing outside the module's code knows the variable, and its initialiser cannot become part of a cycle.
/// Drivers want `printf`'s strings to be variables of their own.
fn is_movable(variable: Global<'_>) -> bool {
    let is_builtin_call = |user: Value<'_>| user.called_function().is_some_and(analysis::is_builtin);
    variable.linkage().is_local()
        && !is_compiler_data(variable)
        && !variable.is_externally_initialized()
        && variable.metadata("spirv.Decorations").is_none()
        && variable.initializer().is_some_and(|initializer| variables_in(initializer).is_empty())
        && !variable.users().any(|user| is_builtin_call(user) || !crate::edit::reaches_program(user))
}

/// Gives each variable with its new address.
fn gather<'c>(module: &Module<'c>, variables: &[Global<'c>]) -> Vec<(Global<'c>, Value<'c>)> {
    let (context, layout) = (module.context(), module.layout());
    let (mut fields, mut offsets, mut end, mut greatest_alignment) = (Vec::new(), Vec::new(), 0u64, 1);
    for variable in variables {
        let alignment = variable.alignment().max(layout.alignment(variable.value_type()));
        let start = end.next_multiple_of(alignment.into());
        fields.extend((start > end).then(|| context.int(8).array(start - end).zero()));
        fields.extend(variable.initializer());
        offsets.push(context.int(layout.pointer_width(AddressSpace::DEFAULT)).const_int(start));
        end = start + layout.alloc_size(variable.value_type());
        greatest_alignment = greatest_alignment.max(alignment);
    }
    let ty = context.structure(&fields.iter().map(|field| field.ty()).collect::<Vec<_>>(), true);
    let whole = add_variable(module, "gathered", ty.const_composite(&fields), variables[0].address_space());
    whole.set_read_only(variables[0].is_read_only());
    whole.set_alignment(greatest_alignment);
    let addresses = offsets.into_iter().map(|offset| whole.const_gep(context.int(8), &[offset], GepFlags::empty()));
    variables.iter().copied().zip(addresses).collect()
}
