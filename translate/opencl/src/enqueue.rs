//! Enqueuing kernels from the device: ranges, blocks, and queries about them.
//!
//! Clang passes a block as two pointers: to a kernel that runs it, and to its literal, which starts with its own
//! size and alignment. Where the specification has a range or a local size by value, drivers expect its address, as
//! every producer writes it. So addresses are written, and either is read.

use intrinsics::{
    friendly::{Instruction, Modifiers, Name, Variant},
    mangle::Type as CType,
    opaque::Opaque,
};
use llvm::{GepFlags, Module, Opcode, Spir, Value};
use spirv::Op;

use crate::{
    Rewrite,
    call::Call,
    declaration::{Declaration, c_pointer, describe, is_int},
    rewrite,
};

const RANGES: [&str; 3] = ["ndrange_1D", "ndrange_2D", "ndrange_3D"];

/// Name, whether it takes events, and whether it takes the sizes of local memory.
const ENQUEUES: [(&str, bool, bool); 4] = [
    ("__enqueue_kernel_basic", false, false),
    ("__enqueue_kernel_basic_events", true, false),
    ("__enqueue_kernel_varargs", false, true),
    ("__enqueue_kernel_events_varargs", true, true),
];

/// Name, instruction, and the number of ranges before the block.
const QUERIES: [(&str, Op, usize); 4] = [
    ("__get_kernel_work_group_size_impl", Op::GetKernelWorkGroupSize, 0),
    ("__get_kernel_preferred_work_group_size_multiple_impl", Op::GetKernelPreferredWorkGroupSizeMultiple, 0),
    ("__get_kernel_max_sub_group_size_for_ndrange_impl", Op::GetKernelNDrangeMaxSubGroupSize, 1),
    ("__get_kernel_sub_group_count_for_ndrange_impl", Op::GetKernelNDrangeSubGroupCount, 1),
];

/// The operands of `OpEnqueueKernel` before its block.
const BEFORE_BLOCK: usize = 6;
/// A block's operands: kernel, literal, size and alignment.
const BLOCK: usize = 4;

pub(crate) fn forward<'c>(name: &str, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    let parameters = &callee.parameters;
    if let Some(dimensions) = RANGES.iter().position(|range| *range == name) {
        let size = parameters.first().map(|first| first.addressed().unwrap_or(first))?;
        let &CType::Int { bits, .. } = size else { return None };
        let fits = |ty: &CType| if dimensions == 0 { ty == size } else { ty.addressed() == Some(size) };
        (callee.sret.is_some() && parameters.len() <= 3 && parameters.iter().all(fits)).then_some(())?;
        return rewrite(move |call| Some(build_range(call, bits, dimensions as u64 + 1)));
    }
    is_int(&callee.result).then_some(())?;
    if let Some(&(_, op, ranges)) = QUERIES.iter().find(|row| row.0 == name && parameters.len() == row.2 + 2) {
        return rewrite(move |call| {
            let operands = [&call.arguments[..ranges], &block(call, ranges)?].concat();
            Some(call.spirv(op, call.ty(), &operands))
        });
    }
    let &(_, has_events, has_sizes) = ENQUEUES.iter().find(|row| row.0 == name)?;
    let at = if has_events { BEFORE_BLOCK } else { 3 };
    (parameters.len() == at + if has_sizes { 4 } else { 2 }).then_some(())?;
    rewrite(move |call| enqueue(call, at))
}

/// The arguments are the global size, perhaps the local size after it, and perhaps the offset before both.
fn build_range<'c>(call: &Call<'_, 'c>, bits: u32, dimensions: u64) -> Value<'c> {
    let size = call.context().int(bits);
    let ty = if dimensions == 1 { size } else { size.array(dimensions) };
    let alignment = call.callee.module.layout().alignment(size);
    let read = |argument: &Value<'c>| if dimensions == 1 { *argument } else { call.load(ty, *argument, alignment) };
    let mut operands: Vec<_> = call.arguments.iter().map(read).collect();
    if operands.len() == 3 {
        operands.rotate_left(1);
    }
    operands.resize(3, ty.zero());
    call.spirv(Op::BuildNDRange, call.ty(), &operands)
}

fn enqueue<'c>(call: &Call<'_, 'c>, block_at: usize) -> Option<Value<'c>> {
    let mut sizes = Vec::new();
    if let &[count, array] = &call.arguments[block_at + 2..] {
        // Each size is for a parameter of the kernel, which bounds their number.
        let kernel = uncast(call.arguments[block_at]).as_function()?;
        let count =
            count.as_u32().filter(|count| (*count as usize) < kernel.parameters().len() && array.ty().is_pointer())?;
        let address = |index| call.gep(call.callee.size_type(), array, &[call.literal(index)], GepFlags::empty());
        sizes.extend((0..count).map(address));
    }
    let mut operands = call.arguments[..block_at].to_vec();
    if block_at < BEFORE_BLOCK {
        let null = call.context().pointer(Spir::GENERIC).zero();
        operands.extend([call.literal(0), null, null]);
    }
    operands.extend(block(call, block_at)?);
    operands.extend(sizes);

    let mut types: Vec<_> = operands.iter().map(|operand| describe(operand.ty())).collect();
    let mut point_to = |index: usize, pointee| {
        types[index] = c_pointer(pointee, operands[index].ty().address_space().unwrap_or_default());
    };
    (4..BEFORE_BLOCK).for_each(|index| point_to(index, Opaque::simple(Op::TypeDeviceEvent).friendly_type()));
    (BEFORE_BLOCK + BLOCK..operands.len()).for_each(|index| point_to(index, CType::int(call.callee.size_bits())));
    Some(call.spirv_typed(Op::EnqueueKernel, Modifiers::default(), call.ty(), &operands, types))
}

fn uncast(mut pointer: Value<'_>) -> Value<'_> {
    // Compilers write one or two casts. The limit is for unreachable code, where casts can form a cycle.
    for _ in 0..8 {
        if pointer.is(Opcode::AddrSpaceCast) || pointer.is(Opcode::BitCast) {
            pointer = pointer.operand(0);
        }
    }
    pointer
}

/// The operands for the block whose two arguments start at `at`.
fn block<'c>(call: &Call<'_, 'c>, at: usize) -> Option<[Value<'c>; BLOCK]> {
    let (address, literal) = (call.arguments[at], call.arguments[at + 1]);
    let kernel = uncast(address).as_function().filter(|_| literal.ty().is_pointer())?;
    // The kernel's address must not seem to be taken: SPIR-V has no such value.
    call.instruction.set_operand(at, address.ty().poison());
    if address.is_instruction() && !address.has_uses() && address != literal {
        address.erase();
    }

    let object = uncast(literal);
    let ty = match object.as_global() {
        Some(global) => Some(global.value_type()),
        None => object.is(Opcode::Alloca).then(|| object.allocated_type()),
    };
    let layout = call.callee.module.layout();
    let [size, alignment] = match ty.filter(|ty| ty.is_sized()) {
        Some(ty) => {
            [layout.alloc_size(ty) as u32, object.alignment().max(layout.alignment(ty))].map(|n| call.literal(n))
        }
        None => [0, 4].map(|offset| call.load(call.int(), call.offset(literal, call.literal(offset)), 4)),
    };
    Some([*kernel, literal, size, alignment])
}

/// Nulls the function pointer in each block's literal, unless the module could call through it.
///
/// Clang calls a block directly and enqueues it by its kernel, so nothing reads that pointer.
pub(crate) fn clear_invoke_pointers(module: &Module<'_>) {
    let invokes: Vec<_> = module.definitions().filter(|function| function.name().contains("_block_invoke")).collect();
    let is_indirect = |call: Value<'_>| call.is(Opcode::Call) && call.callee().as_function().is_none();
    if invokes.is_empty() || module.definitions().flat_map(|function| function.instructions()).any(is_indirect) {
        return;
    }
    for invoke in invokes {
        let is_kept_only = |cast: &Value<'_>| !cast.users().any(|user| user.is(Opcode::Call));
        let casts = invoke.users().filter(|user| user.is(Opcode::AddrSpaceCast) && !invoke.is_kernel());
        for cast in casts.filter(is_kept_only).collect::<Vec<_>>() {
            let null = cast.ty().zero();
            if cast.is_instruction() { cast.replace_and_erase(null) } else { cast.replace_uses_with(null) }
        }
        invoke.remove_dead_constant_users();
    }
}

pub(crate) fn reverse<'c>(name: &Name, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    let Instruction::Core(op) = name.instruction else { return None };
    let count = callee.parameters.len();
    match op {
        Op::BuildNDRange if count == 3 && callee.sret.is_some() => {
            let dimensions = match (&callee.parameters[0], name.variant) {
                (CType::Array(length, _), _) => *length,
                (CType::Pointer(_), Some(Variant::Dimensions(dimensions))) => dimensions,
                _ => 1,
            };
            let name = RANGES.get((dimensions as usize).checked_sub(1)?)?;
            let size = Some(callee.parameters[0].innermost().clone().with_unsigned(true)).filter(is_int)?;
            let types = callee.function.signature().parameters();
            (types[1] == types[2] && types[2] == types[3] && types[1].is_int() == (dimensions == 1)).then_some(())?;
            (types[1].is_int() || types[1].is_array() || types[1].is_pointer()).then_some(())?;
            let parameter = if dimensions == 1 { size } else { c_pointer(size, Spir::PRIVATE).constant() };
            rewrite(move |call| {
                let arguments = [2, 0, 1].map(|index| (by_address(call, call.arguments[index]), parameter.clone()));
                call.opencl(name, call.ty(), &arguments)
            })
        }
        Op::EnqueueKernel if count >= BEFORE_BLOCK + BLOCK && is_int(&callee.result) => rewrite(enqueue_call),
        _ => reverse_query(name, callee),
    }
}

pub(crate) fn reverse_query<'c>(name: &Name, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    let &(name, _, ranges) = QUERIES.iter().find(|row| name.instruction == row.1.into())?;
    (callee.parameters.len() == ranges + BLOCK && is_int(&callee.result)).then_some(())?;
    rewrite(move |call| {
        let mut arguments: Vec<_> = call.arguments[..ranges].iter().map(|range| by_address(call, *range)).collect();
        arguments.extend(generic(call, &call.arguments[ranges..][..2])?);
        call.opencl_symbol(name, call.ty(), &arguments, &[])
    })
}

fn by_address<'c>(call: &Call<'_, 'c>, value: Value<'c>) -> Value<'c> {
    if value.ty().is_aggregate() && value.ty().is_sized() { call.spill(value) } else { value }
}

fn generic<'c>(call: &Call<'_, 'c>, pointers: &[Value<'c>]) -> Option<Vec<Value<'c>>> {
    pointers
        .iter()
        .map(|pointer| pointer.ty().is_pointer().then(|| call.in_address_space(*pointer, Spir::GENERIC)))
        .collect()
}

fn enqueue_call<'c>(call: &Call<'_, 'c>) -> Option<Value<'c>> {
    let (&[queue, flags, range, event_count, waited, returned], rest) = call.arguments.split_first_chunk()?;
    let (has_events, sizes) = (!event_count.is_zero() || !returned.is_zero(), &rest[BLOCK..]);
    let mut arguments = vec![queue, flags, by_address(call, range)];
    if has_events {
        arguments.push(event_count);
        arguments.extend(generic(call, &[waited, returned])?);
    }
    arguments.extend(generic(call, &rest[..2])?);
    if !sizes.is_empty() {
        let ty = call.callee.size_type();
        let read = |size: &Value<'c>| match size.ty() {
            given if given.is_pointer() => Some(call.load(ty, *size, call.callee.module.layout().alignment(ty))),
            given => given.is_int().then(|| call.resize(*size, ty, false)),
        };
        let array = call.composite(ty.array(sizes.len() as u64), &sizes.iter().map(read).collect::<Option<Vec<_>>>()?);
        arguments.extend([call.literal(sizes.len() as u32), call.spill(array)]);
    }
    let &(name, ..) = ENQUEUES.iter().find(|row| (row.1, row.2) == (has_events, !sizes.is_empty()))?;
    call.opencl_symbol(name, call.ty(), &arguments, &[])
}
