//! A thread that panics has recorded why. It then returns from each function up to its kernel, since a trap would end
//! the process on a CPU driver, and spoil the context on a GPU.

use std::cell::RefCell;

use common::{Error, Result};
use kernels_host::bundle::FIRST_ABI;
use llvm::{Block, Builder, Function, Linkage, Module, Opcode, Value};
use passes::{Route, control_flow};
use rustc_hash::FxHashSet;

use super::{ABORT, CLAIM, RECORD};
use crate::{
    Api, always_inline,
    barriers::{Findings, Meetings},
    entries::Program,
    is_ptx_kernel, optimize, positions,
};

const HEADER_BYTES: u64 = size_of::<kernels_device::report::Header>() as u64;

pub fn stop_threads(
    module: &Module<'_>,
    route: &Route,
    program: &Program,
    api: Api,
    findings: &RefCell<Findings>,
) -> Result<()> {
    let abort = module.function(ABORT).ok_or_else(|| Error::invalid("kernels-device is incomplete"))?;
    let calls = |name| module.function(name).into_iter().flat_map(Function::calls);
    // `loop {}` is the `no_std` way to give up, so it is reported like an abort.
    let spinning = module.definitions().flat_map(Function::blocks).filter(|block| analysis::spins(*block));
    for spin in spinning.filter_map(Block::terminator).collect::<Vec<_>>() {
        let builder = Builder::before(spin);
        builder.intrinsic("llvm.trap", &[], &[]);
        builder.unreachable();
        spin.erase();
    }
    for trap in calls("llvm.trap") {
        Builder::before(trap).call(abort, &[]);
    }
    calls("__kernels_stop").for_each(|stop| stop.retarget(module.intrinsic("llvm.trap", &[])));

    let meetings = Meetings::of(module, program, &mut findings.borrow_mut());
    // The returns that are there now are those of threads that finish.
    let kernels: Vec<_> = module.definitions().filter(|function| is_ptx_kernel(*function)).collect();
    let terminators = kernels.iter().flat_map(|kernel| kernel.blocks()).filter_map(|block| block.terminator());
    let finishes: FxHashSet<_> = terminators.filter(|terminator| terminator.is(Opcode::Ret)).collect();
    control_flow::return_from_traps(module, route)?;
    if meetings.settle(module, &finishes, api, &mut findings.borrow_mut()) {
        optimize(module, "function(sroa<preserve-cfg>,instsimplify,simplifycfg)")?;
    }
    Ok(())
}

/// Leaves each function one copy of the code that records a panic.
pub fn merge_records(module: &Module<'_>, program: &Program) -> Result<()> {
    let Some(record) = module.function(RECORD) else { return Ok(()) };
    module.definitions().for_each(|function| merge_in(function, record));
    if program.abi == FIRST_ABI {
        return Ok(());
    }
    // Each copy then stores only the numbers that its function has, and reads only the axes that its kernel has.
    record.set_linkage(Linkage::Internal);
    always_inline(record);
    optimize(module, "always-inline")?;
    positions::specialise(module, program);
    optimize(module, "function(instcombine<no-verify-fixpoint>,simplifycfg)")?;
    // The host has zeroed the header.
    for claim in module.function(CLAIM).into_iter().flat_map(Function::calls) {
        let is_field = |at: &Value<'_>| {
            at.is(Opcode::GetElementPtr) && at.operand(1).as_u64().is_some_and(|offset| offset < HEADER_BYTES)
        };
        let stores = claim.operand(0).users().filter(is_field).flat_map(Value::users).filter(|at| at.is(Opcode::Store));
        stores.filter(|store| store.operand(0).is_zero()).collect::<Vec<_>>().into_iter().for_each(Value::erase);
    }
    Ok(())
}

fn merge_in<'c>(function: Function<'c>, record: Function<'c>) {
    let is_stop = |at: &Value<'_>| at.called_function().is_some_and(|callee| callee.name() == "__kernels_stop");
    // The optimiser may have given several records one stop.
    let stop_after = |call: Value<'c>| {
        let next = call.next()?;
        let shared = || next.successors().next()?.first_non_phi().filter(|_| next.successors().len() == 1);
        if next.is_terminator() { shared() } else { Some(next) }.filter(is_stop)?.called_function()
    };
    let records = function.instructions().filter(|at| at.called_function() == Some(record));
    let sites: Vec<_> = records.filter_map(|call| Some((call, stop_after(call)?))).collect();
    let [(_, stop), _, ..] = sites[..] else { return };
    let merged = function.append_block();
    let builder = Builder::at_end(merged);
    let phis: Vec<_> = record.parameters().map(|parameter| builder.phi(parameter.ty())).collect();
    builder.call(record, &phis);
    builder.call(stop, &[]);
    builder.unreachable();
    for (call, _) in sites {
        let block = call.block();
        phis.iter().zip(call.arguments()).for_each(|(phi, argument)| phi.add_incoming(argument, block));
        // The rest of the block can no longer be reached, and is dropped later.
        call.split_block_before();
        call.erase();
        if let Some(branch) = block.terminator() {
            branch.set_successor(0, merged);
        }
    }
}
