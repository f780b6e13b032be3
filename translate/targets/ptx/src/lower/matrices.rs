//! The intrinsics for tensor cores, as inline PTX. libNVVM refuses most of them, and leaves `.aligned` out of the rest.

use common::Result;
use intrinsics::nvvm::matrices;
use llvm::{Builder, Module, Nvptx, Opcode, Place, Type, Value};
use passes::{Route, edit::redeclare};

use super::intrinsics::assembly;

/// States the space of each `wmma` access that plainly is to shared memory. No generator infers it, and `ptxas` uses
/// its faster loads of whole matrices only there.
pub(super) fn find_shared(module: &Module<'_>, _: &Route) -> Result<()> {
    let is_in = |value: Value<'_>, space| value.ty().address_space() == Some(space);
    let declarations =
        module.functions().filter(|at| at.intrinsic_name().is_some_and(|name| name.starts_with("llvm.nvvm.wmma.")));
    for declaration in declarations.collect::<Vec<_>>() {
        for call in declaration.calls() {
            let address = call.operand(0);
            if is_in(address, Nvptx::GENERIC) && analysis::origins(address).any(|at| is_in(at, Nvptx::SHARED)) {
                let shared = module.context().pointer(Nvptx::SHARED);
                call.set_operand(0, Builder::before(call).cast(Opcode::AddrSpaceCast, address, shared));
                redeclare(call, declaration);
            }
        }
    }
    Ok(())
}

/// Replaces a call of the intrinsic with this name after `llvm.nvvm.`, if it is one of these.
pub(super) fn respell(name: &str, call: Value<'_>) -> Option<()> {
    let text = matrices::spell(&from_nvptx::describe_call(name, call))?;
    let results = from_ptx::results(call);
    let (builder, context) = (Builder::before(call), call.context());
    let arguments: Vec<_> = call.arguments().map(|value| to_register(&builder, value)).collect();
    let registers: Vec<_> = results.iter().map(|ty| register_type(*ty)).collect();
    let result = if call.ty().is_struct() { context.structure(&registers, false) } else { register_type(call.ty()) };
    let mut new = assembly(&builder, &text, result, &arguments);
    new.add_attribute(Place::Function, context.attribute("convergent", 0));
    if call.ty().is_struct() {
        let members = results.iter().zip(0..).map(|(ty, index)| builder.bitcast(builder.extract(new, index), *ty));
        new = builder.composite(call.ty(), &members.collect::<Vec<_>>());
    }
    call.replace_and_erase(builder.bitcast(new, call.ty()));
    Some(())
}

fn register_type(ty: Type<'_>) -> Type<'_> {
    if ty.is_vector() { ty.context().int(32) } else { ty }
}

fn to_register<'c>(builder: &Builder<'c>, value: Value<'c>) -> Value<'c> {
    match value.ty().is_pointer() {
        true => builder.cast(Opcode::PtrToInt, value, value.context().int(64)),
        false => builder.bitcast(value, register_type(value.ty())),
    }
}
