//! The passes that only this target needs.

mod accesses;
mod arguments;
mod arrays;
mod bits;
mod builtins;
mod floats;
mod idle_loads;
mod launch_values;
mod locks;
mod matrices;
mod program;
mod stacks;
mod subroutines;
mod transfers;
mod variables;
mod words;

use common::{Features, Result};
use llvm::{Function, Module, Opcode, Spir, Type, TypeKind, Value};
use passes::{
    Pipeline, Route,
    builtins::{core, name_of},
    edit::{called_intrinsic, retype},
    operations,
};
use rustc_hash::FxHashSet;
use spirv::Op;

pub use self::{
    accesses::{split_aggregate_accesses, split_unaligned_accesses},
    arguments::read_arguments,
    arrays::{PRIVATE_ARRAY, SHARED_ARRAY, move_objects_to_arrays},
    bits::count_bits_in_words,
    builtins::{Shader, launch_as_one_row, lower_builtins, lower_printf},
    floats::lower_floats,
    idle_loads::mask_idle_loads,
    launch_values::pass_launch_values,
    matrices::lower_matrices,
    program::{copy_by_value_parameters, internalise, promote_allocas, refuse_imports, remove_dead_code},
    stacks::remove_recursion,
    subroutines::merge_subroutines,
    transfers::expand_transfers,
    variables::move_variables_to_buffers,
};
use crate::pipeline::Vulkan;

/// A SPIR module's own generic pointers are narrowed too. The event of an asynchronous copy is never looked at.
pub fn assign_address_spaces<'c>(module: &Module<'c>, route: &Route) -> Result<()> {
    if route.source.is_nvptx {
        return Ok(());
    }
    from_spir::assign_address_spaces(module, route)?;
    let is_event = |ty: Type<'c>| ty.kind() == TypeKind::TargetExt && ty.name().as_deref() == Some("spirv.Event");
    if module.functions().any(|at| is_event(at.signature().result()) || at.parameters().any(|at| is_event(at.ty()))) {
        retype(module, &|ty| is_event(ty).then(|| ty.context().pointer(Spir::GLOBAL)), |at| at.address_space())?;
    }
    passes::pointers::narrow(module, Spir::GENERIC);
    Ok(())
}

/// Also drops the hints that a shader cannot carry.
pub fn lower_intrinsics(module: &Module<'_>, route: &Route) -> Result<()> {
    operations::lower_intrinsics(module, route)?;
    let is_hint = |name: &str| name.starts_with("llvm.lifetime.") || name.ends_with(".annotation");
    for call in module.functions().filter(|at| at.intrinsic_name().is_some_and(is_hint)).flat_map(Function::calls) {
        match called_intrinsic(call) {
            Some("llvm.ptr.annotation") => call.replace_and_erase(call.operand(0)),
            _ => call.erase(),
        }
    }
    passes::input::drop_unused(module);
    Ok(())
}

/// It runs again for the atomic operations that builtins have become.
pub fn lower_instructions(module: &Module<'_>, target: &Vulkan) -> Result<()> {
    locks::lock_wide_atomics(module, target)?;
    let route = target.route().without(Features::MATHS_LIBRARY);
    operations::remove_freezes_but_loads(&operations::lower_all_but_freeze(module, &route, Some(Spir::PRIVATE))?);
    // The lanes of a vector's atomic operation may be wide.
    locks::lock_wide_atomics(module, target)
}

/// Those in which threads must meet: at a barrier or a sub-group operation, of their own or of a callee.
pub fn convergent_functions<'c>(module: &Module<'c>) -> FxHashSet<Function<'c>> {
    analysis::with_callers(module.functions().filter(|at| meeting(*at).is_some()), |_| true).into_iter().collect()
}

/// The instruction of a builtin that has been kept, unless a thread can run it alone.
fn meeting(function: Function<'_>) -> Option<Op> {
    const SOLITARY: [Op; 5] = [Op::SpecConstant, Op::SDot, Op::UDot, Op::SUDot, Op::ReadClockKHR];
    core(&name_of(function)?).filter(|op| !SOLITARY.contains(op))
}

fn instructions<'c>(module: &Module<'c>, is_wanted: impl Fn(Value<'c>) -> bool) -> Vec<Value<'c>> {
    module.definitions().flat_map(Function::instructions).filter(|at| is_wanted(*at)).collect()
}

fn is_load_or_store(instruction: Value<'_>) -> bool {
    matches!(instruction.opcode(), Some(Opcode::Load | Opcode::Store))
}

fn address_of(access: Value<'_>) -> Option<Value<'_>> {
    access.address_index().map(|index| access.operand(index))
}
