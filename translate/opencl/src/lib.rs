//! OpenCL C builtins to and from their `__spirv_*` spelling.
//!
//! Each family of builtins has a `forward` and a `reverse` function. Either looks at a declaration once and, if
//! it is one of the family's, gives the `Rewrite` for its calls.

mod atomics;
mod barriers;
mod call;
mod conversions;
mod declaration;
mod direct;
mod enqueue;
mod expansions;
mod handles;
mod image_queries;
mod images;
mod memory_model;
mod motion;
mod pointers;
mod printf;
mod relational;
mod work_items;

use common::{Description, Result, TargetEnv};
use intrinsics::{friendly::Name, mangle::base_name};
use llvm::{Module, Value};

use crate::{
    call::Call,
    declaration::{Declaration, Goal},
};

/// Builds what replaces a call, and gives its result; for a call without a result, any value.
///
/// `None` leaves the call as it is, so nothing that can be observed may have been built by then.
type Rewrite<'c> = Box<dyn Fn(&Call<'_, 'c>) -> Option<Value<'c>> + 'c>;

fn rewrite<'c>(build: impl Fn(&Call<'_, 'c>) -> Option<Value<'c>> + 'c) -> Option<Rewrite<'c>> {
    Some(Box::new(build))
}

type Forward = for<'c> fn(&str, &Declaration<'_, 'c>) -> Option<Rewrite<'c>>;
type Reverse = for<'c> fn(&Name, &Declaration<'_, 'c>) -> Option<Rewrite<'c>>;

/// The first family to claim a declaration has it.
const FAMILIES: &[(Forward, Reverse)] = &[
    (work_items::forward, work_items::reverse),
    (conversions::forward, conversions::reverse),
    (relational::forward, relational::reverse),
    (atomics::forward, atomics::reverse),
    (barriers::forward, barriers::reverse),
    (pointers::forward, pointers::reverse),
    (images::forward, images::reverse),
    (image_queries::forward, image_queries::reverse),
    (enqueue::forward, enqueue::reverse),
    (printf::forward, printf::reverse),
    (motion::forward, motion::reverse),
    (direct::forward, direct::reverse),
];

/// Rewrites the calls of undefined OpenCL C builtins as `__spirv_*` calls or as plain instructions.
///
/// A function that only shares a builtin's name, and not its types, is left alone.
pub fn to_spirv_form(module: &Module<'_>, target: &Description) -> Result<()> {
    handles::retype(module);
    for function in module.functions().filter(|function| function.is_declaration()).collect::<Vec<_>>() {
        let symbol = function.name().into_owned();
        let name = base_name(&symbol);
        let may_be_builtin = name.starts_with("__") || name == "printf" || symbol.starts_with("_Z");
        if may_be_builtin
            && !name.starts_with("__spirv_")
            && let Some(declaration) = Declaration::new(module, Goal::Spirv(target), function)
            && let Some(rewrite) = FAMILIES.iter().find_map(|(forward, _)| forward(name, &declaration))
        {
            declaration.rewrite_calls(&rewrite);
        }
    }
    enqueue::clear_invoke_pointers(module);
    Ok(())
}

/// Rewrites `__spirv_*` calls as OpenCL C builtins. The friendly form has only the queries about a block so spelt.
///
/// A call stays if OpenCL C has no spelling for it, or if the module itself defines that spelling.
pub fn to_opencl_form(module: &Module<'_>, environment: TargetEnv) -> Result<()> {
    let is_friendly = environment == TargetEnv::SpirvIr;
    for function in module.functions().filter(|function| function.is_declaration()).collect::<Vec<_>>() {
        if let Some(name) = Name::parse(base_name(&function.name()))
            && let Some(declaration) = Declaration::new(module, Goal::OpenCl(environment), function)
            && let Some(rewrite) = match is_friendly {
                true => enqueue::reverse_query(&name, &declaration),
                false => FAMILIES.iter().find_map(|(_, reverse)| reverse(&name, &declaration)),
            }
        {
            declaration.rewrite_calls(&rewrite);
        }
    }
    if !is_friendly {
        images::erase_unused_pairs(module);
    }
    Ok(())
}
