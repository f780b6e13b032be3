//! Votes and sums of a whole block, by a counter in shared memory. They need no warps, and no thread that has returned.

use intrinsics::friendly::Name;
use llvm::{
    IntPredicate::{Eq, Ne},
    Ordering, RmwOp, Spir, Value,
};
use spirv::{GroupOperation, Op, Scope};

use super::exchange::read_before_barrier;
use crate::{
    builtins::{Site, core, execution_scope},
    edit::add_variable,
};

const COUNTER: &str = "expanded.block_counter";

/// A [`crate::builtins::Family`].
pub fn vote_of_block<'c>(e: &Site<'_, 'c>, name: &Name, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let (ty, int, (scope, operands)) = (e.site().ty(), e.context().int(32), arguments.split_first()?);
    (execution_scope(*scope)? == Scope::Workgroup && ty.is_int()).then_some(())?;
    match (core(name)?, operands) {
        (op @ (Op::GroupAll | Op::GroupAny), &[truth]) if truth.ty().is_int() => {
            let decisive = if op == Op::GroupAll { Eq } else { Ne };
            let count = sum(e, e.resize(e.is(truth, decisive, 0), int, false));
            Some(e.resize(e.is(count, decisive, 0), ty, false))
        }
        (Op::GroupIAdd, &[operation, value]) if [ty, value.ty()] == [int; 2] => {
            (operation.as_u32()? == GroupOperation::Reduce as u32).then(|| sum(e, value))
        }
        _ => None,
    }
}

fn sum<'c>(e: &Site<'_, 'c>, value: Value<'c>) -> Value<'c> {
    let (module, int) = (e.module(), value.ty());
    let counter = *module.global(COUNTER).unwrap_or_else(|| add_variable(module, COUNTER, int.undef(), Spir::LOCAL));
    e.device.synchronise_block(e);
    e.store(int.zero(), counter, 4).set_atomic(Ordering::Monotonic, "workgroup");
    e.device.synchronise_block(e);
    e.atomic_rmw(RmwOp::Add, counter, value, Ordering::Monotonic, "workgroup");
    e.device.synchronise_block(e);
    read_before_barrier(e, counter)
}
