//! Atomic operations on 64 bits, for a device that has none. Each takes one of a table of locks, by its address.

use common::{DeviceFeature, Result};
use llvm::{IntPredicate, Module, Opcode, Ordering, RmwOp, Spir, Value};
use passes::{
    Pipeline,
    edit::add_variable,
    operations::{Emitter, Helpers, accessed_values, is_private, outcome, update_name, updated},
};

use super::{address_of, instructions};
use crate::pipeline::Vulkan;

const LOCKS: u64 = 512;

/// The metadata that marks the table.
const TABLE: &str = "atomic_locks";

pub fn lock_wide_atomics(module: &Module<'_>, target: &Vulkan) -> Result<()> {
    if target.device.has(DeviceFeature::Int64Atomics) {
        return Ok(());
    }
    let is_wide = |at: Value<'_>| {
        at.ordering() != Ordering::NotAtomic
            && at.accessed_type().is_some_and(|ty| module.layout().bit_size(ty) == 64 && at.alignment() >= 8)
            && !at.is_elementwise()
            && !address_of(at).is_some_and(|address| is_private(address, Some(Spir::PRIVATE)))
    };
    let atomics = instructions(module, is_wide);
    if atomics.is_empty() {
        return Ok(());
    }
    let table = module.globals().find(|variable| variable.metadata(TABLE).is_some()).unwrap_or_else(|| {
        let table = add_variable(module, "atomic.locks", module.context().int(32).array(LOCKS).zero(), Spir::GLOBAL);
        table.set_metadata(TABLE, module.context().md_node(&[]));
        table
    });
    let route = target.route().without(common::Features::MATHS_LIBRARY);
    let helpers = Helpers::new(module, &route);
    atomics.into_iter().for_each(|atomic| replace(&Emitter::replacing(&helpers, atomic), *table));
    Ok(())
}

fn replace<'c>(e: &Emitter<'_, 'c>, table: Value<'c>) {
    let site = e.site();
    let (ty, address) = site.accessed_type().zip(address_of(site)).expect("it is an access");
    let arguments = [vec![address], accessed_values(site)].concat();
    let old = e.helper(&format!("locked.{}", update_name(site)), ty, &arguments, |e, a| {
        Some(while_locked(e, table, a[0], || {
            let old = e.load(ty, a[0], 8);
            if !site.is(Opcode::Load) {
                e.store(updated(e, old, &a[1..]), a[0], 8);
            }
            old
        }))
    });
    e.finish(outcome(e, old));
}

/// Threads in lockstep leave a loop together, so the work must lie within the loop in which the others wait. Its exit
/// depends on what the unlocking reads, which keeps a driver from moving the work out.
fn while_locked<'c>(
    e: &Emitter<'_, 'c>,
    table: Value<'c>,
    address: Value<'c>,
    work: impl FnOnce() -> Value<'c>,
) -> Value<'c> {
    let [free, taken] = [0, 1].map(|state| e.context().const_i32(state));
    let lock = e.offset(table, e.by(Opcode::LShr, e.by(Opcode::And, e.address(address), 8 * (LOCKS - 1)), 1u32));
    let [attempt, holding, test, done] = [(); 4].map(|()| e.block().function().append_block());
    e.branch(attempt);
    e.position_at_end(attempt);
    e.branch_if(
        e.extract(e.cmpxchg(lock, free, taken, [Ordering::Acquire, Ordering::Monotonic], ""), 1),
        holding,
        test,
    );

    e.position_at_end(holding);
    let (old, state) = (work(), e.atomic_rmw(RmwOp::Xchg, lock, free, Ordering::Release, ""));
    e.branch(test);

    e.position_at_end(test);
    let [result, was_held] = [(old, old.ty().zero()), (state, free)].map(|(if_held, otherwise)| {
        let phi = e.phi(if_held.ty());
        phi.add_incoming(if_held, holding);
        phi.add_incoming(otherwise, attempt);
        phi
    });
    e.branch_if(e.is(was_held, IntPredicate::Ne, 0), done, attempt);
    e.position_at_end(done);
    result
}
