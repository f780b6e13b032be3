//! Parameters that a kernel cannot have, and more than a function can have.

use common::{Error, ErrorKind, Result};
use llvm::{AddressSpace, Builder, Function, Module, Opcode, Place, Type};
use spv::limits::MOST_PARAMETERS;

use crate::{
    Route,
    edit::{detach, replace_call, set_signature},
};

/// A kernel takes a Boolean as a byte, and an aggregate through a `byval` pointer. The host sets the same bytes.
pub fn legalize_kernel_parameters(module: &Module<'_>, route: &Route) -> Result<()> {
    let (context, is_nvptx) = (module.context(), route.source.is_nvptx);
    let passed_as = |ty: Type<'_>| match ty.is_bool() {
        true => Some(context.int(8)),
        false => (ty.is_aggregate() && ty.is_sized() || is_nvptx && ty.int_width() > Some(64))
            .then(|| context.pointer(AddressSpace::DEFAULT)),
    };
    for kernel in module.definitions().filter(|function| function.is_kernel()) {
        let old = kernel.signature().parameters();
        if old.iter().all(|ty| passed_as(*ty).is_none()) {
            continue;
        }
        let held: Vec<_> = kernel.parameters().map(|at| passed_as(at.ty()).map(|_| detach(kernel, at))).collect();
        let asked = |index| kernel.attribute(Place::Parameter(index), "alignstack").and_then(|at| at.int());
        let alignments: Vec<_> = (0..old.len()).map(|index| asked(index).unwrap_or(1) as u32).collect();
        let new: Vec<_> = old.iter().map(|ty| passed_as(*ty).unwrap_or(*ty)).collect();
        let kernel = set_signature(module, kernel, kernel.signature().result().function(&new, false));
        for (index, (parameter, held)) in kernel.parameters().zip(held).enumerate() {
            let Some(held) = held else { continue };
            let (builder, ty) = (Builder::before(held), held.ty());
            if ty.is_bool() {
                held.replace_and_erase(builder.cast(Opcode::Trunc, parameter, ty));
                continue;
            }
            // Drivers know a struct by value, and no array.
            let object = if ty.is_struct() { ty } else { context.structure(&[ty], false) };
            let alignment = module.layout().alignment(ty).max(alignments[index]);
            kernel.add_attribute(Place::Parameter(index), context.type_attribute("byval", object));
            kernel.add_attribute(Place::Parameter(index), context.attribute("align", alignment.into()));
            kernel.remove_attribute(Place::Function, "memory");
            held.replace_and_erase(builder.load(ty, parameter, alignment));
        }
    }
    Ok(())
}

/// The parameters past the limit are passed as one struct.
pub fn limit_parameters(module: &Module<'_>, route: &Route) -> Result<()> {
    const KEPT: usize = MOST_PARAMETERS - 1;
    let is_over = |function: &Function<'_>| function.parameters().len() > MOST_PARAMETERS;
    for function in module.definitions().filter(is_over) {
        if !analysis::is_closed(function) {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("{} allows at most {MOST_PARAMETERS} parameters", route.target.name),
            )
            .with_help("gather them in a struct")
            .in_function(function.name()));
        }
        let (signature, calls) = (function.signature(), function.calls());
        let mut types = signature.parameters();
        let rest = module.context().structure(&types.split_off(KEPT), false);
        types.push(rest);
        let copied = (KEPT..).map(|index| function.attribute(Place::Parameter(index), "byval").and_then(|at| at.ty()));
        let held: Vec<_> = function.parameters().skip(KEPT).map(|at| detach(function, at)).zip(copied).collect();
        let function = set_signature(module, function, signature.result().function(&types, false));
        let Some(gathered) = function.parameter(KEPT) else { continue };
        for ((held, copied), index) in held.into_iter().zip(0..) {
            let builder = Builder::before(held);
            let value = builder.extract(gathered, index);
            held.replace_and_erase(copied.map_or(value, |ty| crate::edit::private_copy(&builder, value, ty, module)));
        }
        for call in calls {
            let mut arguments: Vec<_> = call.arguments().take(signature.parameters().len()).collect();
            let gathered = Builder::before(call).composite(rest, &arguments.split_off(KEPT));
            arguments.push(gathered);
            replace_call(call, function, &arguments);
        }
    }
    Ok(())
}
