//! Atomic functions, both those of OpenCL C 1.x and those taken from C11.

use common::Features;
use intrinsics::{
    friendly::{Instruction, Modifiers, Name},
    mangle::Type as CType,
    opencl::{atomics::Atomic, memory_model::ORDERS},
};
use llvm::{AddressSpace, Builder, IntPredicate, Opcode, RmwOp, Spir, Type, Value};
use spirv::{MemorySemantics as Semantics, Op, Scope};

use crate::{
    Rewrite,
    call::Call,
    declaration::{Declaration, c_pointer, describe, is_int, is_number},
    memory_model::{covering, ordering, sync_scope},
    rewrite,
};

/// The instructions on floats that need an extension, and the `atomicrmw` that serves without it.
const FLOAT_OPERATIONS: [(Op, Features, RmwOp); 3] = [
    (Op::AtomicFAddEXT, Features::ATOMIC_FLOAT_ADD, RmwOp::FAdd),
    (Op::AtomicFMinEXT, Features::ATOMIC_FLOAT_MIN_MAX, RmwOp::FMin),
    (Op::AtomicFMaxEXT, Features::ATOMIC_FLOAT_MIN_MAX, RmwOp::FMax),
];

fn signless(ty: &CType) -> CType {
    ty.clone().with_unsigned(false)
}

/// The result of an instruction on an object of this type.
fn result_of(op: Op, object: &CType) -> CType {
    match op {
        Op::AtomicStore | Op::AtomicFlagClear => CType::Void,
        Op::AtomicFlagTestAndSet => CType::Bool,
        _ => signless(object),
    }
}

pub(crate) fn forward<'c>(name: &str, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    let (pointer, rest) = callee.parameters.split_first()?;
    let all_are = |types: &[CType], object| types.iter().all(|ty| signless(ty) == signless(object));
    // Some producers mangle the object as an integer although the value is a float.
    if let ("atomic_init", [value], Some(_)) = (name, rest, pointer.addressed()) {
        (is_number(value) && callee.result == CType::Void).then_some(())?;
        return rewrite(|call| {
            Some(call.store(call.arguments[1], call.arguments[0], alignment(call, call.arguments[1].ty())))
        });
    }
    // Producers differ over which functions' objects are mangled with `_Atomic`.
    let object = match pointer.addressed()? {
        CType::Atomic(object) => object,
        object => object,
    };
    if let Some(atomic) = Atomic::old(name) {
        let op = atomic.op(object)?;
        (rest.len() == atomic.values && all_are(rest, object) && callee.result == signless(object)).then_some(())?;
        return rewrite(move |call| {
            let values: Vec<_> = call.arguments[1..].iter().rev().copied().collect();
            Some(instruction(call, op, call.ty(), call.literal(Scope::Device as u32), [call.literal(0); 2], &values))
        });
    }
    let (atomic, is_explicit) = Atomic::c11(name)?;
    let op = atomic.op(object)?;
    let (values, orders_and_scope) = rest.split_at_checked(atomic.values)?;
    let exchanges = op == Op::AtomicCompareExchange;
    let orders = if is_explicit { 1 + usize::from(exchanges) } else { 0 };
    let fits = match values {
        [expected, desired] => {
            expected.addressed().is_some() && signless(desired) == signless(object) && callee.result == CType::Bool
        }
        _ => all_are(values, object) && callee.result == result_of(op, object),
    };
    let has_scope = is_explicit && orders_and_scope.len() == orders + 1;
    (fits && orders_and_scope.iter().all(is_int) && (has_scope || orders_and_scope.len() == orders)).then_some(())?;
    rewrite(move |call| {
        let (values, rest) = call.arguments[1..].split_at(atomic.values);
        let scope = rest.get(orders).map_or(call.literal(Scope::Device as u32), |scope| call.spirv_scope(*scope));
        let success = semantics(call, rest.first(), Semantics::empty());
        if let &[expected, desired] = values {
            let failure = semantics(call, rest.get(1), Semantics::RELEASE);
            return compare_exchange(call, scope, [success, failure], expected, desired);
        }
        Some(instruction(call, op, call.ty(), scope, [success; 2], values))
    })
}

fn alignment<'c>(call: &Call<'_, 'c>, ty: Type<'c>) -> u32 {
    call.callee.module.layout().alignment(ty)
}

/// The semantics of a `memory_order`, by default sequentially consistent, less what cannot apply.
fn semantics<'c>(call: &Call<'_, 'c>, order: Option<&Value<'c>>, without: Semantics) -> Value<'c> {
    let table = ORDERS.map(|(opencl, spirv)| {
        let order = match Semantics::from_bits_retain(spirv) {
            Semantics::ACQUIRE_RELEASE if without == Semantics::RELEASE => Semantics::ACQUIRE,
            order => order - without,
        };
        let storage = Semantics::WORKGROUP_MEMORY | Semantics::CROSS_WORKGROUP_MEMORY;
        (opencl, if order.is_empty() { 0 } else { (order | storage).bits() })
    });
    order.map_or(call.literal(table[table.len() - 1].1), |order| call.look_up(*order, table))
}

/// The atomic instruction on the call's first argument. The second semantics are those of a failed comparison.
fn instruction<'c>(
    call: &Call<'_, 'c>,
    op: Op,
    result: Type<'c>,
    scope: Value<'c>,
    semantics: [Value<'c>; 2],
    values: &[Value<'c>],
) -> Value<'c> {
    let pointer = call.arguments[0];
    if let Some(bits) = result.float_width() {
        if op == Op::AtomicISub {
            return instruction(call, Op::AtomicFAddEXT, result, scope, semantics, &[call.fneg(values[0])]);
        }
        if op == Op::AtomicCompareExchange {
            let int = call.context().int(bits);
            let values: Vec<_> = values.iter().map(|value| call.bitcast(*value, int)).collect();
            return call.bitcast(instruction(call, op, int, scope, semantics, &values), result);
        }
        if let Some(row) = FLOAT_OPERATIONS.iter().find(|row| row.0 == op && !call.callee.may_use(row.1)) {
            return call.atomic_rmw(row.2, pointer, values[0], ordering(semantics[0]), sync_scope(scope));
        }
    }
    let semantics = &semantics[..1 + usize::from(op == Op::AtomicCompareExchange)];
    let operands = [&[pointer, scope], semantics, values].concat();
    let mut types: Vec<_> = operands.iter().map(|operand| describe(operand.ty())).collect();
    let object = values
        .first()
        .map_or(if result.is_void() || result.is_bool() { call.int() } else { result }, |value| value.ty());
    types[0] = c_pointer(describe(object), pointer.ty().address_space().unwrap_or_default());
    call.spirv_typed(op, Modifiers::default(), result, &operands, types)
}

fn compare_exchange<'c>(
    call: &Call<'_, 'c>,
    scope: Value<'c>,
    semantics: [Value<'c>; 2],
    expected: Value<'c>,
    desired: Value<'c>,
) -> Option<Value<'c>> {
    let (ty, alignment) = (call.context().int(desired.ty().width()?), alignment(call, desired.ty()));
    let comparator = call.bitcast(call.load(desired.ty(), expected, alignment), ty);
    let values = [call.bitcast(desired, ty), comparator];
    let found = instruction(call, Op::AtomicCompareExchange, ty, scope, semantics, &values);
    let succeeded = call.icmp(IntPredicate::Eq, found, comparator);
    let found = call.bitcast(found, desired.ty());

    let is_cast = expected.is(Opcode::AddrSpaceCast);
    if (if is_cast { expected.operand(0) } else { expected }).ty().address_space() == Some(AddressSpace::DEFAULT) {
        call.store(found, expected, alignment);
        return Some(succeeded);
    }
    // Success may hand `*expected` to another work-item, so only a failure writes to it.
    let head = call.instruction.block();
    let tail = call.instruction.split_block_before();
    let failure = head.function().append_block();
    failure.move_after(head);
    head.terminator()?.erase();
    Builder::at_end(head).branch_if(succeeded, tail, failure);
    let builder = Builder::at_end(failure);
    builder.store(found, expected, alignment);
    builder.branch(tail);
    Some(succeeded)
}

/// The operands of an atomic instruction.
struct Operands<'a, 'c> {
    pointer: Value<'c>,
    scope: Value<'c>,
    semantics: &'a [Value<'c>],
    values: &'a [Value<'c>],
    object: Type<'c>,
    /// The object's type, with the sign that the instruction implies.
    signed_object: CType,
}

pub(crate) fn reverse<'c>(name: &Name, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    let Instruction::Core(op) = name.instruction else { return None };
    let atomic = Atomic::of(op)?;
    let first_value = if atomic.values == 2 { 4 } else { 3 };
    let (control, values) = callee.parameters.split_at_checked(first_value)?;
    let is_flag = matches!(op, Op::AtomicFlagTestAndSet | Op::AtomicFlagClear);
    let object = if is_flag { CType::int(32) } else { signless(values.first().unwrap_or(&callee.result)) };
    let fits = control[0].addressed().is_some()
        && control[1..].iter().all(is_int)
        && values.len() == atomic.values
        && values.iter().all(|value| signless(value) == object)
        && callee.result == result_of(op, &object);
    atomic.op(&object).filter(|_| fits)?;
    let signed_object = object.with_unsigned(matches!(op, Op::AtomicUMin | Op::AtomicUMax));
    rewrite(move |call| {
        let (control, values) = call.arguments.split_at(first_value);
        let object = if is_flag { call.int() } else { values.first().map_or(call.ty(), |value| value.ty()) };
        let signed_object = signed_object.clone();
        let operands = Operands {
            pointer: control[0],
            scope: control[1],
            semantics: &control[2..],
            values,
            object,
            signed_object,
        };
        if call.callee.targets_2_0() {
            c11_call(call, op, atomic, &operands)
        } else {
            old_call(call, op, atomic, &operands)
        }
    })
}

/// OpenCL C 1.2 has only read-modify-write functions, and those are relaxed.
fn old_call<'c>(call: &Call<'_, 'c>, op: Op, atomic: &Atomic, operands: &Operands<'_, 'c>) -> Option<Value<'c>> {
    let Operands { pointer, object, signed_object, .. } = operands;
    let (name, values) = match op {
        // Adding +0.0 would turn -0.0 into +0.0.
        Op::AtomicLoad if object.is_float() => ("add", vec![object.const_float(-0.0)]),
        Op::AtomicLoad => ("add", vec![object.zero()]),
        Op::AtomicStore => ("xchg", operands.values.to_vec()),
        Op::AtomicFlagClear => ("xchg", vec![object.zero()]),
        Op::AtomicFlagTestAndSet => ("xchg", vec![object.const_int(1)]),
        _ => (atomic.old_name?, operands.values.iter().rev().copied().collect()),
    };
    let prefix = if object.int_width() == Some(64) { "atom" } else { "atomic" };
    let mut arguments = vec![(*pointer, c_pointer(signed_object.clone(), pointer.ty().address_space()?).volatile())];
    arguments.extend(values.into_iter().map(|value| (value, signed_object.clone())));
    let found = call.opencl(&format!("{prefix}_{name}"), *object, &arguments)?;
    let orders = operands.semantics.iter().map(|semantics| ordering(*semantics));
    call.fence_around(found, orders.reduce(covering)?, operands.scope);
    Some(if op == Op::AtomicFlagTestAndSet { call.is_set(found) } else { found })
}

fn c11_call<'c>(call: &Call<'_, 'c>, op: Op, atomic: &Atomic, operands: &Operands<'_, 'c>) -> Option<Value<'c>> {
    let Operands { pointer, object, signed_object, .. } = operands;
    let value = |value: Value<'c>| (value, signed_object.clone());
    let mut arguments =
        vec![(*pointer, c_pointer(CType::Atomic(signed_object.clone().into()), Spir::GENERIC).volatile())];
    let mut expected = None;
    match (op, operands.values) {
        (Op::AtomicIIncrement | Op::AtomicIDecrement, _) => arguments.push(value(object.const_int(1))),
        (_, &[desired, comparator]) => {
            let variable = *expected.insert(call.spill(comparator));
            arguments.extend([(variable, c_pointer(signed_object.clone(), Spir::GENERIC)), value(desired)]);
        }
        (_, values) => arguments.extend(values.iter().copied().map(value)),
    }
    arguments.extend(operands.semantics.iter().map(|semantics| call.opencl_order(*semantics)));
    arguments.push(call.opencl_scope(operands.scope));

    let name = atomic.c11_name.unwrap_or(if op == Op::AtomicIIncrement { "fetch_add" } else { "fetch_sub" });
    let ty = if expected.is_some() { call.context().bool() } else { call.ty() };
    let result = call.opencl(&format!("atomic_{name}_explicit"), ty, &arguments)?;
    // Either way, the variable now holds what the object held.
    Some(expected.map_or(result, |variable| call.load(*object, variable, variable.alignment())))
}
