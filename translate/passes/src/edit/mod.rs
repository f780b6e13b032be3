//! Edits that several passes need: of signatures, of constants, and of the types of a whole module.

mod accesses;
mod constants;
mod copies;
mod dominance;
mod growth;
mod leaves;
mod once;
mod retype;
mod signature;
mod steps;
mod sweep;

pub use accesses::split_access;
pub use constants::{has_parts, is_compiler_data, map_constant, reaches_program, replace_variables, with_parts};
pub use copies::{clone_function, copy_blocks, copy_body, inline_call};
pub use dominance::restore_dominance;
pub(crate) use growth::Growth;
pub use leaves::{Search, Substitution};
use llvm::{AddressSpace, Builder, CallingConvention, Function, Global, Linkage, Module, Opcode, Type, Value};
pub(crate) use once::Once;
pub use retype::retype;
pub use signature::{
    allow_any_access, append_parameter, detach, forwarder, redeclare, replace_call, set_signature, split_export,
};
pub use steps::{Step, for_each_step};
pub use sweep::sweep;

/// A new internal function, without a body yet.
pub fn add_helper<'c>(module: &Module<'c>, name: impl AsRef<[u8]>, signature: Type<'c>) -> Function<'c> {
    let function = module.add_function(name, signature);
    function.set_linkage(Linkage::Internal);
    function.set_calling_convention(CallingConvention::SPIR_FUNC);
    function
}

/// A new internal variable, with its type's alignment.
pub fn add_variable<'c>(module: &Module<'c>, name: &str, initializer: Value<'c>, space: AddressSpace) -> Global<'c> {
    let variable = module.add_global(name, initializer.ty(), space);
    variable.set_initializer(initializer);
    variable.set_linkage(Linkage::Internal);
    variable.set_alignment(module.layout().alignment(initializer.ty()));
    variable
}

/// A builder at the start of a function that has a body.
pub fn at_start(function: Function<'_>) -> Builder<'_> {
    Builder::before(function.instructions().next().expect("a function with a body has a terminator"))
}

/// A builder just after an argument, or an instruction that is no terminator, is defined.
pub fn after(value: Value<'_>) -> Builder<'_> {
    let next = match value.opcode() {
        Some(Opcode::Phi) => value.block().first_non_phi(),
        Some(_) => value.next(),
        None => value.parent_function().and_then(|function| function.instructions().next()),
    };
    Builder::before(next.expect("a block ends in a terminator"))
}

/// The base name of the intrinsic that a value calls.
pub fn called_intrinsic(value: Value<'_>) -> Option<&'static str> {
    value.called_function()?.intrinsic_name()
}

/// Erases the marks of an `alloca`'s lifetime, which nothing that replaces it may have.
pub fn erase_lifetime(alloca: Value<'_>) {
    let is_mark = |user: &Value<'_>| called_intrinsic(*user).is_some_and(|name| name.starts_with("llvm.lifetime."));
    alloca.users().filter(is_mark).collect::<Vec<_>>().into_iter().for_each(Value::erase);
}

/// Copies an object of this type between addresses about whose alignment nothing is promised.
pub fn copy_object<'c>(
    builder: &Builder<'c>,
    to: Value<'c>,
    from: Value<'c>,
    ty: Type<'c>,
    module: &Module<'c>,
) -> Value<'c> {
    let (context, layout) = (module.context(), module.layout());
    let size = context.int(layout.pointer_width(AddressSpace::DEFAULT)).const_int(layout.alloc_size(ty));
    builder.intrinsic("llvm.memcpy", &[to.ty(), from.ty(), size.ty()], &[to, from, size, context.const_bool(false)])
}

/// The address of a new private copy of an object, as `byval` makes.
pub fn private_copy<'c>(builder: &Builder<'c>, from: Value<'c>, ty: Type<'c>, module: &Module<'c>) -> Value<'c> {
    // No type that OpenCL knows needs more, and `byval` may have asked for more than the type's own alignment.
    const ALIGNMENT: u32 = 128;
    let copy = at_start(builder.block().function()).alloca(ty, None);
    copy.set_alignment(ALIGNMENT);
    copy_object(builder, copy, from, ty, module);
    builder.cast(Opcode::AddrSpaceCast, copy, from.ty())
}

/// The alignment at an offset from an aligned address.
pub fn alignment_at(alignment: u32, offset: u64) -> u32 {
    1 << (offset | u64::from(alignment)).trailing_zeros().min(31)
}

/// Has a phi's predecessors store to a variable, and gives the load that takes its place.
pub fn demote_phi<'c>(phi: Value<'c>, variable: Value<'c>) -> Value<'c> {
    for (value, from) in phi.incoming() {
        if let Some(end) = from.terminator() {
            Builder::before(end).store(value, variable, variable.alignment());
        }
    }
    let first = phi.block().first_non_phi().unwrap_or(phi);
    let load = Builder::before(first).load(phi.ty(), variable, variable.alignment());
    phi.replace_and_erase(load);
    load
}
