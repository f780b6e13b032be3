//! A thread that panics has recorded why. It then returns from each function up to its kernel, since a trap would end
//! the process on a CPU driver, and spoil the context on a GPU.

use common::{Error, Result};
use llvm::{Block, Builder, Function, Module, Opcode, Value};
use passes::{Route, control_flow};
use rustc_hash::FxHashSet;

use super::{barriers, is_ptx_kernel, optimize};

pub fn move_barriers_to_kernels(module: &Module<'_>, _: &Route) -> Result<()> {
    if barriers::inline_into_kernels(module) {
        optimize(module, "always-inline,globaldce")?;
    }
    Ok(())
}

pub fn stop_threads(module: &Module<'_>, route: &Route) -> Result<()> {
    let abort = module.function("__kernels_abort").ok_or_else(|| Error::invalid("kernels-device is incomplete"))?;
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

    // The returns that are there now are those of threads that finish.
    let kernels: Vec<_> = module.definitions().filter(|function| is_ptx_kernel(*function)).collect();
    let terminators = kernels.iter().flat_map(|kernel| kernel.blocks()).filter_map(|block| block.terminator());
    let finishes: FxHashSet<_> = terminators.filter(|terminator| terminator.is(Opcode::Ret)).collect();
    control_flow::return_from_traps(module, route)?;
    let changed = kernels.into_iter().filter(|kernel| barriers::stop_together(*kernel, &finishes)).count();
    if changed > 0 {
        optimize(module, "function(sroa<preserve-cfg>,instsimplify,simplifycfg)")?;
    }
    Ok(())
}

/// Leaves each function one call that records a panic, since drivers copy that code to every call.
pub fn merge_records(module: &Module<'_>, _: &Route) -> Result<()> {
    let Some(record) = module.function("__kernels_record") else { return Ok(()) };
    let is_stop = |at: &Value<'_>| at.called_function().is_some_and(|callee| callee.name() == "__kernels_stop");
    for function in module.definitions().filter(|function| !is_ptx_kernel(*function)) {
        let records = function.instructions().filter(|at| at.called_function() == Some(record));
        let sites: Vec<_> = records.filter_map(|call| Some((call, call.next().filter(is_stop)?))).collect();
        let [(_, stop), _, ..] = sites[..] else { continue };
        let merged = function.append_block();
        let builder = Builder::at_end(merged);
        let phis: Vec<_> = record.parameters().map(|parameter| builder.phi(parameter.ty())).collect();
        builder.call(record, &phis);
        stop.called_function().into_iter().for_each(|stop| _ = builder.call(stop, &[]));
        builder.unreachable();
        for (call, stop) in sites {
            let block = call.block();
            phis.iter().zip(call.arguments()).for_each(|(phi, argument)| phi.add_incoming(argument, block));
            [Some(call), Some(stop), block.terminator()].into_iter().flatten().for_each(Value::erase);
            Builder::at_end(block).branch(merged);
        }
    }
    Ok(())
}
