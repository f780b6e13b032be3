//! What each kernel uses, of the things for which its host must prepare.

use analysis::with_callers;
use common::Result;
use kernels_host::bundle::{Entry, FIRST_ABI, MAY_PANIC, PRINTS, RECURSES, STACK_ROOM, USES_WARPS};
use llvm::{Function, Module, Place, Value};
use passes::threads::WHOLE_ROWS;
use rustc_hash::FxHashSet;

use crate::{
    barriers,
    entries::{COLLECTORS, Kernel, Program},
    is_ptx_kernel,
    reports::{BUFFER, RECORD},
    rust_name,
};

/// In the first ABI: the function that writes each kind of report, and its flag, in the order of [`COLLECTORS`].
const FIRST_WRITERS: [(&str, u64); 2] = [(RECORD, MAY_PANIC), ("__kernels_print", PRINTS)];

fn kernels_reaching<'c>(callees: impl IntoIterator<Item = Function<'c>>) -> FxHashSet<Function<'c>> {
    with_callers(callees, |_| true).into_iter().filter(|function| is_ptx_kernel(*function)).collect()
}

/// A warning for each kernel whose `println!` formats a value on the device. The module is not optimised yet.
pub fn formatting_warnings(module: &Module<'_>, program: &Program) -> Vec<String> {
    let is_formatter = |function: &Function<'_>| {
        function.name().contains("OnDevice") && rust_name(**function).contains("report::line::OnDevice::new")
    };
    let users = kernels_reaching(module.functions().filter(is_formatter));
    let formats = |kernel: &&Kernel| kernel.entry_points(module).any(|function| users.contains(&function));
    let warning = |kernel: &Kernel| {
        format!(
            "kernel {} prints a value that the device must format, which takes much code and stack, and which a driver \
             may need a minute to compile. Derive `Print` for its type and use `{{:?}}`, or print its fields",
            kernel.description
        )
    };
    program.kernels.iter().filter(formats).map(warning).collect()
}

/// Adds the flags that this form calls for, and removes the collectors that have nothing to collect.
pub fn record(module: &Module<'_>, program: &Program, entries: &mut Vec<Entry>) -> Result<()> {
    let warp_users = kernels_reaching(module.functions().filter(|function| barriers::is_warp_operation(*function)));
    // The host refuses any other block for these.
    let whole_rows = module.context().string_attribute(WHOLE_ROWS, "");
    warp_users.iter().for_each(|kernel| kernel.add_attribute(Place::Function, whole_rows));

    let room_users =
        module.global(STACK_ROOM).into_iter().flat_map(|room| room.users()).filter_map(Value::parent_function);
    let mut flagged = vec![(USES_WARPS, warp_users), (RECURSES, kernels_reaching(room_users))];
    if program.abi == FIRST_ABI {
        for ((writer, flag), collector) in FIRST_WRITERS.into_iter().zip(COLLECTORS) {
            let writers = kernels_reaching(module.function(writer));
            if writers.is_empty() {
                if let Some(collector) = module.function(collector) {
                    collector.erase();
                }
                entries.retain(|entry| entry.name != collector);
            }
            flagged.push((flag, writers));
        }
    } else {
        flagged.push((MAY_PANIC, kernels_reaching(module.function(BUFFER))));
    }
    for kernel in &program.kernels {
        let has = |users: &FxHashSet<_>| kernel.entry_points(module).any(|function| users.contains(&function));
        let flags = flagged.iter().filter(|(_, users)| has(users)).fold(0, |all, (flag, _)| all | flag);
        entries.iter_mut().filter(|entry| entry.name == kernel.entry.name).for_each(|entry| entry.flags |= flags);
    }
    Ok(())
}
