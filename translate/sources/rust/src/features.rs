//! What each kernel uses, of the things for which its host must prepare.

use analysis::with_callers;
use common::Result;
use kernels_device::{
    abi::name_of,
    report::{kernels_take_panic, kernels_take_text},
};
use kernels_host::bundle::{Entry, MAY_PANIC, PRINTS, RECURSES, STACK_ROOM, USES_WARPS};
use llvm::{Function, Module, Value};
use passes::Route;
use rustc_hash::FxHashSet;

use super::{barriers, is_ptx_kernel};

/// A kind of record that kernels leave for the host.
struct Report {
    /// The function that writes one.
    writer: &'static str,
    /// The flag of a kernel that reaches it.
    flag: u64,
    /// The kernel that fetches them.
    collector: &'static str,
}

fn reports() -> [Report; 2] {
    [
        Report { writer: "__kernels_record", flag: MAY_PANIC, collector: name_of(kernels_take_panic) },
        Report { writer: "__kernels_print", flag: PRINTS, collector: name_of(kernels_take_text) },
    ]
}

pub fn is_collector(kernel: &Entry) -> bool {
    reports().iter().any(|report| report.collector == kernel.name)
}

fn kernels_reaching<'c>(callees: impl IntoIterator<Item = Function<'c>>) -> Vec<Function<'c>> {
    with_callers(callees, |_| true).into_iter().filter(|function| is_ptx_kernel(*function)).collect()
}

pub fn drop_idle_collectors(module: &Module<'_>, _: &Route) -> Result<()> {
    for report in reports() {
        if kernels_reaching(module.function(report.writer)).is_empty()
            && let Some(collector) = module.function(report.collector)
        {
            collector.erase();
        }
    }
    Ok(())
}

/// Adds the flags that this finished module calls for, and removes the kernels that it lacks.
pub fn record<'c>(module: &Module<'c>, kernels: &mut Vec<Entry>) {
    kernels.retain(|kernel| module.function(&kernel.name).is_some());
    let mut add = |flag: u64, callees: Vec<Function<'c>>| {
        let users: FxHashSet<_> = kernels_reaching(callees).into_iter().map(|kernel| kernel.name()).collect();
        kernels.iter_mut().filter(|kernel| users.contains(&*kernel.name)).for_each(|kernel| kernel.flags |= flag);
    };
    for report in reports() {
        add(report.flag, Vec::from_iter(module.function(report.writer)));
    }
    add(USES_WARPS, module.functions().filter(|function| barriers::is_warp_operation(*function)).collect());
    if let Some(room) = module.global(STACK_ROOM) {
        add(RECURSES, room.users().filter_map(Value::parent_function).collect());
    }
    // The host refuses any other block for these.
    for kernel in kernels.iter().filter(|at| at.flags & USES_WARPS != 0).filter_map(|at| module.function(&at.name)) {
        kernel.add_attribute(llvm::Place::Function, module.context().string_attribute(passes::threads::WHOLE_ROWS, ""));
    }
}
