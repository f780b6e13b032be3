//! Tells the optimiser the size of a block, where `#[kernel(block = ...)]` fixes it.

use analysis::with_callers;
use common::Result;
use kernels_host::bundle::Entry;
use llvm::{Function, Module, Place};

use super::{always_inline, is_ptx_kernel, optimize};

const AXES: [&str; 3] = ["x", "y", "z"];

fn register<'c>(module: &Module<'c>, name: &str, axis: &str) -> Function<'c> {
    module.intrinsic(&format!("llvm.nvvm.read.ptx.sreg.{name}.{axis}"), &[])
}

pub fn apply(module: &Module<'_>, kernels: &[Entry]) -> Result<()> {
    let fixed = || kernels.iter().filter(|kernel| kernel.block != [0; 3]);
    if fixed().next().is_none() {
        return Ok(());
    }
    // A function may serve kernels of several sizes, so each kernel gets its own copy of the reads.
    let is_free = |function: Function<'_>| !function.has_attribute(Place::Function, "noinline");
    let readers = with_callers(["tid", "ntid"].map(|name| register(module, name, "x")), is_free);
    readers
        .into_iter()
        .filter(|at| is_free(*at) && !at.is_declaration() && !is_ptx_kernel(*at))
        .for_each(always_inline);
    optimize(module, "globaldce,always-inline")?;

    let context = module.context();
    for (entry, kernel) in fixed().filter_map(|entry| Some((entry, module.function(&entry.name)?))) {
        let sizes = entry.block.map(|size| size.to_string()).join(",");
        kernel.add_attribute(Place::Function, context.string_attribute("nvvm.reqntid", &sizes));
        for (axis, size) in AXES.into_iter().zip(entry.block.map(|size| size as u32)) {
            let [position, count] = ["tid", "ntid"].map(|name| Some(register(module, name, axis)));
            for call in kernel.instructions() {
                if call.called_function() == count {
                    call.replace_and_erase(context.const_i32(size));
                } else if call.called_function() == position {
                    call.set_metadata("range", context.md_node(&[context.md_i32(0), context.md_i32(size)]));
                }
            }
        }
    }
    Ok(())
}
