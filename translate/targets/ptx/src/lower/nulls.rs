//! OpenCL's null pointers. One stays null in any cast, and no object lies there. In PTX neither holds for shared memory.

use common::Result;
use llvm::{Builder, Function, GepFlags, IntPredicate, Module, Nvptx, Opcode, Type, Value};
use passes::{
    Route,
    edit::{add_variable, after, at_start, has_parts, is_compiler_data, map_constant, replace_variables, with_parts},
};
use rustc_hash::FxHashMap;

pub(super) fn keep_null(module: &Module<'_>, route: &Route) -> Result<()> {
    if route.source.is_nvptx {
        return Ok(());
    }
    let names_null = fold_casts(module)?;
    let instructions = || module.definitions().flat_map(Function::instructions);
    let casts: Vec<_> = instructions().filter(|at| may_cast_null(*at)).collect();
    // Only a module that can come by a null pointer pays for it.
    if !names_null && (casts.is_empty() || !instructions().any(may_make_null)) {
        return Ok(());
    }
    casts.into_iter().for_each(guard_cast);
    vacate_address_zero(module)
}

fn may_cast_null(at: Value<'_>) -> bool {
    at.is(Opcode::AddrSpaceCast)
        && (is_shared(at.ty()) || is_shared(at.operand(0).ty()))
        && !analysis::origins(at).any(|base| base.as_global().is_some())
}

/// Zeroed memory and the integer 0 give a null pointer that no constant names.
fn may_make_null(at: Value<'_>) -> bool {
    use Opcode::{AtomicRmw, ExtractValue, IntToPtr, Load};
    is_shared(at.ty()) && matches!(at.opcode(), Some(Load | AtomicRmw | ExtractValue | IntToPtr))
}

fn is_shared(ty: Type<'_>) -> bool {
    ty.scalar().address_space() == Some(Nvptx::SHARED)
}

/// Makes each cast of a null pointer a null pointer, and says whether any points to shared memory.
fn fold_casts<'c>(module: &Module<'c>) -> Result<bool> {
    let (mut done, mut is_named) = (FxHashMap::default(), false);
    let mut fold = |root: Value<'c>| {
        map_constant(root, &mut done, |constant, parts| {
            let is_null = constant.is(Opcode::AddrSpaceCast) && parts[0].is_zero();
            let folded = if is_null { constant.ty().zero() } else { with_parts(constant, parts, |ty| ty)? };
            is_named |= is_shared(folded.ty()) && folded.is_zero();
            Ok(folded)
        })
    };
    for variable in module.globals() {
        if let Some(initializer) = variable.initializer() {
            variable.set_initializer(fold(initializer)?);
        }
    }
    for instruction in module.definitions().flat_map(Function::instructions) {
        for (index, operand) in instruction.operands().enumerate() {
            if has_parts(operand.kind()) || operand.is_constant() && is_shared(operand.ty()) {
                instruction.set_operand(index, fold(operand)?);
            }
        }
        if instruction.is(Opcode::AddrSpaceCast) && instruction.operand(0).is_zero() {
            instruction.replace_and_erase(fold(instruction.ty().zero())?);
        }
    }
    Ok(is_named)
}

fn guard_cast(cast: Value<'_>) {
    let source = cast.operand(0);
    let (builder, uses): (Builder<'_>, Vec<_>) = (after(cast), cast.uses().collect());
    let guarded = builder.select(builder.icmp(IntPredicate::Eq, source, source.ty().zero()), cast.ty().zero(), cast);
    uses.into_iter().for_each(|at| at.user.set_operand(at.index, guarded));
}

/// Any static variable may come first, so each gets padding. The dynamic block follows the static ones.
fn vacate_address_zero(module: &Module<'_>) -> Result<()> {
    let (context, byte) = (module.context(), module.context().int(8));
    let add = |size: u64, alignment: u32| {
        let variable = add_variable(module, "not_null", byte.array(size).undef(), Nvptx::SHARED);
        variable.set_alignment(alignment);
        variable
    };
    let shared = module.globals().filter(|at| at.address_space() == Nvptx::SHARED && !is_compiler_data(*at));
    let (dynamic, fixed): (Vec<_>, Vec<_>) = shared.partition(|variable| variable.is_declaration());
    let mut successors = Vec::new();
    for old in fixed {
        let alignment = old.alignment().max(module.layout().alignment(old.value_type()));
        let new = add(u64::from(alignment) + module.layout().alloc_size(old.value_type()), alignment);
        new.take_name(*old);
        successors.push((old, new.const_gep(byte, &[context.const_i32(alignment)], GepFlags::INBOUNDS)));
    }
    if !dynamic.is_empty() {
        let guard = add(1, 1);
        for kernel in module.definitions().filter(|at| at.is_kernel()) {
            at_start(kernel).store(byte.zero(), *guard, 1).set_volatile(true);
        }
    }
    replace_variables(module, &successors)
}
