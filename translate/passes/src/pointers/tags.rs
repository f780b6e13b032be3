//! Generic pointers for a device that has none. The top four bits say which memory one points into.
//!
//! A global address stands as it is: devices leave those bits all clear or all set. Each other memory has a *window* of
//! addresses, and starts in the middle of it, so that a pointer keeps its tag even far outside its object.

use analysis::Regions;
use common::{Error, Result};
use intrinsics::friendly::{Instruction, Variant};
use llvm::{AddressSpace, Builder, Function, IntPredicate, Module, Opcode, Ordering, Spir, Value};
use spirv::{MemorySemantics, Op, OpenclStd100Op as Std};

use crate::{
    Route,
    builtins::name_of,
    edit::{called_intrinsic, redeclare},
    operations::locate,
};

const TAG_SHIFT: u32 = 60;

const TAGS: [(AddressSpace, u64); 3] = [(Spir::PRIVATE, 4), (Spir::LOCAL, 5), (Spir::CONSTANT, 6)];

/// The generic address of byte 0 of a memory.
pub fn window(space: AddressSpace) -> u64 {
    TAGS.iter().find(|row| row.0 == space).map_or(0, |(_, tag)| (2 * tag + 1) << (TAG_SHIFT - 1))
}

/// What a target keeps in generic pointers.
pub struct Tagging<'a> {
    /// The memories that have windows. Any other is part of global memory.
    pub tagged: &'a [AddressSpace],
    /// Those that a pointer may point into when the host, an initialiser or another module has supplied it.
    pub foreign: &'a [AddressSpace],
}

/// A generic pointer that an instruction follows, and where it may point. The last space needs no test.
#[derive(Clone)]
struct Choice {
    operand: usize,
    spaces: Vec<AddressSpace>,
}

/// Casts each generic pointer that is followed to its own space, after a branch on its tag if there may be several.
pub fn dispatch_generic_accesses(module: &Module<'_>, route: &Route, tagging: &Tagging<'_>) -> Result<()> {
    let instructions = module.definitions().flat_map(Function::instructions);
    let users: Vec<_> = instructions.filter(|at| followed_operands(*at).next().is_some()).collect();
    if users.is_empty() {
        return Ok(());
    }
    let regions = Regions::of(module, tagging.foreign);
    let plan = |user| followed_operands(user).filter_map(|operand| choice(&regions, tagging, user, operand)).collect();
    let plans: Vec<(_, Vec<_>)> = users.into_iter().map(|user| (user, plan(user))).collect();
    // From the end, so that splitting a block moves each instruction once.
    for (user, choices) in plans.into_iter().rev() {
        if route.source.pointer_width != 64 && (query(user).is_some() || choices.iter().any(|at| at.spaces.len() > 1)) {
            let error = Error::unsupported("a pointer of 32 bits has no room to say which memory it points into");
            return Err(locate(
                error.with_help("compile for spir64 or nvptx64; if the function is exported, making it static may do"),
                user,
            ));
        }
        match query(user) {
            Some(op) => user.replace_and_erase(answer(user, op, tagging)),
            None => dispatch(module, user, &choices),
        }
    }
    let is_spare = |function: &Function<'_>| {
        function.is_declaration() && function.parameters().any(is_generic) && !function.has_uses()
    };
    module.functions().filter(is_spare).for_each(|function| function.erase());
    Ok(())
}

fn is_generic(value: Value<'_>) -> bool {
    value.ty().address_space() == Some(Spir::GENERIC)
}

fn followed_operands(instruction: Value<'_>) -> impl Iterator<Item = usize> {
    let is_primitive = |callee: Function<'_>| callee.intrinsic_name().is_some() || analysis::is_builtin(callee);
    let candidates = match instruction.address_index() {
        Some(index) => index..index + 1,
        None if instruction.is(Opcode::Call)
            && instruction.arguments().any(is_generic)
            && instruction.called_function().is_some_and(is_primitive) =>
        {
            0..instruction.arguments().len()
        }
        None => 0..0,
    };
    candidates.filter(move |index| is_generic(instruction.operand(*index)))
}

fn choice<'c>(regions: &Regions<'c>, tagging: &Tagging<'_>, user: Value<'c>, operand: usize) -> Option<Choice> {
    let own_or_global = |space| if tagging.tagged.contains(&space) { space } else { Spir::GLOBAL };
    let mut spaces: Vec<_> = regions.spaces(user.operand(operand)).into_iter().map(own_or_global).collect();
    spaces.retain(|space| *space != Spir::CONSTANT || only_reads(user, operand));
    spaces.dedup();
    spaces.extend(spaces.is_empty().then_some(Spir::GLOBAL));
    // `printf` prints such a pointer's value, and does not follow it.
    let is_variadic = user.called_function().is_some_and(|callee| operand >= callee.parameters().len());
    (!is_variadic || spaces.len() == 1).then_some(Choice { operand, spaces })
}

fn only_reads(user: Value<'_>, operand: usize) -> bool {
    use Std::*;
    match user.called_function().and_then(name_of).map(|name| name.instruction) {
        Some(Instruction::Std(op)) => matches!(op, vloadn | vload_half | vload_halfn | vloada_halfn | printf),
        _ => user.is(Opcode::Load) || called_intrinsic(user) == Some("llvm.memcpy") && operand == 1,
    }
}

fn is_in<'c>(builder: &Builder<'c>, pointer: Value<'c>, space: AddressSpace) -> Value<'c> {
    let (long, int) = (builder.context().int(64), builder.context().int(32));
    let tag = builder.lshr(builder.cast(Opcode::PtrToInt, pointer, long), long.const_int(TAG_SHIFT.into()));
    builder.icmp(IntPredicate::Eq, builder.resize(tag, int, false), int.const_int(window(space) >> TAG_SHIFT))
}

fn dispatch<'c>(module: &Module<'c>, user: Value<'c>, choices: &[Choice]) {
    let Some((Choice { operand, spaces }, others)) = choices.split_first() else { return settle(module, user) };
    let pointer = user.operand(*operand);
    if let [space] = spaces[..] {
        narrow_operand(user, *operand, space);
        return dispatch(module, user, others);
    }
    let (mut test, tail) = (user.block(), user.split_block_before());
    test.terminator().into_iter().for_each(Value::erase);
    let builder = Builder::before(user);
    let result = (!user.ty().is_void()).then(|| builder.phi(user.ty()));
    let mut copies = Vec::new();
    for (position, &space) in spaces.iter().enumerate() {
        let mut arm = test;
        if position + 1 < spaces.len() {
            let next = test.function().append_block();
            arm = test.function().append_block();
            arm.move_after(test);
            next.move_after(arm);
            builder.position_at_end(test);
            builder.branch_if(is_in(&builder, pointer, space), arm, next);
            test = next;
        }
        builder.position_at_end(arm);
        let copy = builder.copy(user);
        builder.branch(tail);
        narrow_operand(copy, *operand, space);
        result.into_iter().for_each(|phi| phi.add_incoming(copy, arm));
        copies.push(copy);
    }
    match result {
        Some(phi) => user.replace_and_erase(phi),
        None => user.erase(),
    }
    copies.into_iter().for_each(|copy| dispatch(module, copy, others));
}

fn narrow_operand(user: Value<'_>, index: usize, space: AddressSpace) {
    let (pointer, ty) = (user.operand(index), user.context().pointer(space));
    let original = pointer.is(Opcode::AddrSpaceCast).then(|| pointer.operand(0)).filter(|source| source.ty() == ty);
    user.set_operand(index, original.unwrap_or_else(|| Builder::before(user).cast(Opcode::AddrSpaceCast, pointer, ty)));
}

/// Makes an instruction suit the pointers that it now has.
fn settle<'c>(module: &Module<'c>, user: Value<'c>) {
    if user.is(Opcode::Load) && user.operand(0).ty().address_space() == Some(Spir::CONSTANT) {
        user.set_atomic(Ordering::NotAtomic, "");
    }
    let Some(callee) = user.called_function() else { return };
    if callee.intrinsic_name().is_none() {
        let types: Vec<_> = user.arguments().take(callee.parameters().len()).map(Value::ty).collect();
        user.retarget(module.import(&callee.name(), user.ty().function(&types, callee.signature().is_variadic())));
    } else if !redeclare(user, callee) {
        // Only an annotation has no such overload, since it returns its pointer.
        user.replace_and_erase(Builder::before(user).cast(Opcode::AddrSpaceCast, user.operand(0), user.ty()));
    }
}

/// Whether this instruction asks about a generic pointer, and does not follow it.
pub fn is_space_query(op: Op) -> bool {
    matches!(op, Op::GenericCastToPtr | Op::GenericCastToPtrExplicit | Op::GenericPtrMemSemantics)
}

fn query(call: Value<'_>) -> Option<Op> {
    let Instruction::Core(op) = name_of(call.called_function()?)?.instruction else { return None };
    let has_result = if op == Op::GenericPtrMemSemantics { call.ty().is_int() } else { call.ty().is_pointer() };
    (is_space_query(op) && has_result && is_generic(call.operand(0))).then_some(op)
}

fn answer<'c>(call: Value<'c>, op: Op, tagging: &Tagging<'_>) -> Value<'c> {
    let (builder, pointer, ty) = (Builder::before(call), call.operand(0), call.ty());
    let points_into = |space| match space {
        Spir::PRIVATE | Spir::LOCAL => is_in(&builder, pointer, space),
        _ => {
            let others = tagging.tagged.iter().map(|other| is_in(&builder, pointer, *other));
            builder.not(others.fold(ty.context().const_bool(false), |a, b| builder.or(a, b)))
        }
    };
    let named = match call.called_function().and_then(name_of).and_then(|name| name.variant) {
        Some(Variant::AddressSpace(number)) => Some(AddressSpace::numbered(number)),
        _ => None,
    };
    let Some(space) = ty.address_space().map(|own| named.unwrap_or(own)) else {
        let flag = |semantics: MemorySemantics| ty.const_int(semantics.bits().into());
        let others =
            builder.select(points_into(Spir::PRIVATE), ty.zero(), flag(MemorySemantics::CROSS_WORKGROUP_MEMORY));
        return builder.select(points_into(Spir::LOCAL), flag(MemorySemantics::WORKGROUP_MEMORY), others);
    };
    let cast = builder.cast(Opcode::AddrSpaceCast, pointer, ty);
    if op == Op::GenericCastToPtr { cast } else { builder.select(points_into(space), cast, ty.zero()) }
}
