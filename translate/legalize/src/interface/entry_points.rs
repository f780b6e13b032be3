//! Makes kernels of global constructors, and parts the kernels that are also called from their bodies.

use common::{Options, Result};
use llvm::{CallingConvention, Linkage, Module};
use spirv::ExecutionMode;

const STRUCTORS: [(&str, ExecutionMode); 2] =
    [("llvm.global_ctors", ExecutionMode::Initializer), ("llvm.global_dtors", ExecutionMode::Finalizer)];

pub fn separate_entry_points(module: &Module<'_>, _: &Options) -> Result<()> {
    let context = module.context();
    for (name, mode) in STRUCTORS {
        let Some(list) = module.global(name) else { continue };
        let mut entries: Vec<_> = list.initializer().iter().flat_map(|entries| entries.operands()).collect();
        entries.sort_by_key(|entry| entry.member(0).and_then(|priority| priority.as_u32()));
        for function in entries.iter().filter_map(|entry| entry.member(1)?.as_function()) {
            function.set_calling_convention(CallingConvention::SPIR_KERNEL);
            function.set_linkage(Linkage::External);
            let node = context.md_node(&[function.to_metadata(), context.md_i32(mode as u32)]);
            module.add_named_metadata("spirv.ExecutionMode", &[node]);
        }
        list.erase();
    }
    // SPIR-V forbids calling an entry point.
    for kernel in module.definitions().filter(|function| function.is_kernel() && !function.calls().is_empty()) {
        crate::edit::split_export(module, kernel);
    }
    Ok(())
}
