//! A detour around a fault of Mesa's CPU driver, which runs a short branch even if no work-item takes it.
//!
//! A load there is masked only if its address seems to vary between work-items. So a pointer that may be null or tagged
//! gets an offset of zero that seems to. One that steps through a buffer or a variable is left alone, since a GPU may
//! load from it once for many work-items.

use intrinsics::friendly::Modifiers;
use llvm::{AddressSpace, Builder, Function, Module, Opcode, Spir, Value, ValueKind};
use passes::{
    Route,
    operations::{Emitter, Helpers},
};
use rustc_hash::FxHashSet;
use spirv::BuiltIn;

/// No position in a work-group has this many bits.
const BEYOND_ANY_WIDTH: u32 = 20;

pub(super) fn mask_idle_loads(module: &Module<'_>, route: &Route) {
    let (helpers, context) = (Helpers::new(module, route), module.context());
    for function in module.definitions() {
        let doubtful = doubtful_pointers(function);
        let blocks = function.blocks().skip(function.is_kernel().into());
        let is_risky = |at: &Value<'_>| at.is(Opcode::Load) && doubtful.contains(&at.operand(0));
        let loads: Vec<_> = blocks.flat_map(|block| block.instructions()).filter(is_risky).collect();
        let Some(start) = function.instructions().find(|at| !at.is(Opcode::Alloca)).filter(|_| !loads.is_empty())
        else {
            continue;
        };
        let (e, size) =
            (Emitter::replacing(&helpers, start), context.int(module.layout().pointer_width(AddressSpace::DEFAULT)));
        let position = e.builtin(BuiltIn::LocalInvocationId, Modifiers::default(), size, &[context.const_i32(0)]);
        let zero = e.by(Opcode::LShr, position, BEYOND_ANY_WIDTH);
        loads.into_iter().for_each(|load| load.set_operand(0, Builder::before(load).offset(load.operand(0), zero)));
    }
}

/// Those to global or constant memory that are not known to lie in one of a kernel's buffers or in a variable.
fn doubtful_pointers(function: Function<'_>) -> FxHashSet<Value<'_>> {
    use Opcode::*;
    let is_derived = |at: Value<'_>| matches!(at.opcode(), Some(GetElementPtr | Phi | Select | AddrSpaceCast | Freeze));
    let is_in_buffer = |at: &Value<'_>| matches!(at.ty().address_space(), Some(Spir::GLOBAL | Spir::CONSTANT));
    let is_source = |at: &Value<'_>| !is_derived(*at) || at.operands().any(|operand| operand.kind() == ValueKind::Null);
    let parameters = function.parameters().filter(|_| !function.is_kernel());
    let sources = function.instructions().filter(is_source).chain(parameters).filter(is_in_buffer);
    analysis::closure(sources.collect(), |pointer| {
        pointer.users().filter(|user| is_derived(*user)).filter(is_in_buffer)
    })
}
