//! A SPIR-V function has a fixed set of variables. An `alloca` becomes one of them, or takes a part of one.

use common::{Features, Result};
use llvm::{AddressSpace, Builder, Function, IntPredicate, Module, Opcode, Place, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Route,
    control_flow::trap_block,
    edit::{at_start, called_intrinsic, erase_lifetime},
};

pub(super) fn is_settled(alloca: Value<'_>) -> bool {
    is_private(alloca)
        && alloca.operand(0).as_u64() == Some(1)
        && Some(alloca.block()) == alloca.block().function().entry()
}

fn is_private(alloca: Value<'_>) -> bool {
    alloca.ty().address_space() == Some(AddressSpace::DEFAULT)
}

/// The same object in the private address space, whose address is cast to the one that was asked for.
fn make_private(alloca: Value<'_>) -> Value<'_> {
    if is_private(alloca) {
        return alloca;
    }
    erase_lifetime(alloca);
    let builder = Builder::before(alloca);
    let private = builder.alloca(alloca.allocated_type(), Some(alloca.operand(0)));
    private.set_alignment(alloca.alignment());
    alloca.replace_and_erase(builder.cast(Opcode::AddrSpaceCast, private, alloca.ty()));
    private
}

pub fn bound_allocas(module: &Module<'_>, route: &Route) -> Result<()> {
    let keeps_dynamic = route.target.has(Features::DYNAMIC_ALLOCAS);
    let mut marks: FxHashMap<_, Vec<_>> = FxHashMap::default();
    let is_mark =
        |callee: &Function<'_>| matches!(callee.intrinsic_name(), Some("llvm.stacksave" | "llvm.stackrestore"));
    for call in module.functions().filter(is_mark).flat_map(Function::calls) {
        marks.entry(call.block().function()).or_default().push(call);
    }
    for function in module.definitions() {
        let dynamic = hoist_allocas(function);
        let marks = marks.remove(&function).unwrap_or_default();
        if keeps_dynamic {
            continue;
        }
        if dynamic.is_empty() {
            for mark in marks {
                mark.ty().is_pointer().then(|| mark.replace_uses_with(mark.ty().zero()));
                mark.erase();
            }
        } else {
            use_arena(module, function, &dynamic, &marks, route.target.stack_size.into());
        }
    }
    Ok(())
}

/// Makes each `alloca` of constant size one object in the entry block, if it can be. Returns the others, in order.
pub fn hoist_allocas(function: Function<'_>) -> Vec<Value<'_>> {
    let mut strays: Vec<_> = function.instructions().filter(|at| at.is(Opcode::Alloca) && !is_settled(*at)).collect();
    if strays.is_empty() {
        return strays;
    }
    strays.iter_mut().for_each(|alloca| *alloca = make_private(*alloca));
    strays.retain(|alloca| !is_settled(*alloca));
    let edges = function.blocks().flat_map(|block| block.successors().map(move |next| (block, next)));
    let in_loops: FxHashSet<_> = analysis::cycles(edges).into_iter().flatten().collect();
    let Some(start) = function.instructions().find(|at| !at.is(Opcode::Alloca) || !is_settled(*at)) else {
        return strays;
    };
    strays.retain(|&alloca| {
        let Some(count) = alloca.operand(0).as_u64() else { return true };
        if in_loops.contains(&alloca.block()) && outlives_iteration(alloca) {
            return true;
        }
        if count > 1 {
            alloca.set_operand_type(alloca.allocated_type().array(count));
        }
        alloca.set_operand(0, alloca.context().const_i32(1));
        if alloca != start {
            alloca.move_before(start);
        }
        false
    });
    strays
}

/// Whether the address could still be used after the `alloca` has run again, which takes a phi or a copy in memory.
fn outlives_iteration(alloca: Value<'_>) -> bool {
    let mut pending = vec![alloca];
    while let Some(address) = pending.pop() {
        for at in address.uses() {
            let keeps_nothing = |callee: Function<'_>| {
                callee.parameter(at.index).is_some_and(Value::captures_nothing)
                    || callee.has_attribute(Place::Parameter(at.index), "byval")
            };
            match at.user.opcode() {
                Some(Opcode::GetElementPtr | Opcode::BitCast | Opcode::AddrSpaceCast) => pending.push(at.user),
                _ if at.user.address_index() == Some(at.index) => {}
                _ if at.user.called_function().is_some_and(keeps_nothing) => {}
                _ => return true,
            }
        }
    }
    false
}

/// Takes the `dynamic` objects from one array, and traps if it runs out. A saved stack pointer is an offset into it.
fn use_arena<'c>(module: &Module<'c>, function: Function<'c>, dynamic: &[Value<'c>], marks: &[Value<'c>], size: u64) {
    let (context, layout) = (module.context(), module.layout());
    let word = context.int(layout.pointer_width(AddressSpace::DEFAULT));
    let alignment = dynamic.iter().map(|alloca| alloca.alignment()).max().unwrap_or(1);
    let size = size.next_multiple_of(alignment.into());
    let builder = at_start(function);
    let (arena, top) = (builder.alloca(context.int(8).array(size), None), builder.alloca(word, None));
    arena.set_alignment(alignment);
    builder.store(word.zero(), top, top.alignment());

    for &mark in marks {
        let builder = Builder::before(mark);
        if called_intrinsic(mark) == Some("llvm.stacksave") {
            mark.replace_uses_with(builder.cast(Opcode::IntToPtr, builder.load(word, top, top.alignment()), mark.ty()));
        } else {
            builder.store(builder.cast(Opcode::PtrToInt, mark.operand(0), word), top, top.alignment());
        }
        mark.erase();
    }

    let overflow = trap_block(function);
    for &alloca in dynamic.iter().rev() {
        let builder = Builder::before(alloca);
        let slack = u64::from(alloca.alignment()) - 1;
        let padded = builder.add(builder.load(word, top, top.alignment()), word.const_int(slack));
        let start = builder.and(padded, word.const_int(!slack));
        let each = word.const_int(layout.alloc_size(alloca.allocated_type()).clamp(1, size + 1));
        let count = builder.resize(alloca.operand(0), word, false);
        let fits = builder.icmp(IntPredicate::Ule, count, builder.udiv(builder.sub(word.const_int(size), start), each));
        builder.store(builder.add(start, builder.mul(count, each)), top, top.alignment());
        let address = builder.cast(Opcode::AddrSpaceCast, builder.offset(arena, start), alloca.ty());

        let (head, tail) = (alloca.block(), alloca.split_block_before());
        head.terminator().into_iter().for_each(Value::erase);
        builder.position_at_end(head);
        builder.branch_if(fits, tail, overflow);
        erase_lifetime(alloca);
        alloca.replace_and_erase(address);
    }
}
