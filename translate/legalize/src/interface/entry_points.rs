//! Makes kernels of global constructors, and parts the kernels that are also called from their bodies.

use common::{Options, Result};
use llvm::{Builder, CallingConvention, Function, Linkage, Module, Place};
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
    module.definitions().filter(|function| function.is_kernel()).for_each(|kernel| separate(module, kernel));
    Ok(())
}

/// SPIR-V forbids calling an entry point. The body gets another name, since drivers confuse two functions of one.
fn separate<'c>(module: &Module<'c>, kernel: Function<'c>) {
    let calls = kernel.calls();
    if calls.is_empty() {
        return;
    }
    let body = module.add_function([kernel.name_bytes(), b".body"].concat(), kernel.signature());
    body.set_linkage(Linkage::Internal);
    body.set_calling_convention(CallingConvention::SPIR_FUNC);
    body.take_body(kernel);
    body.set_metadata("dbg", kernel.metadata("dbg"));
    kernel.set_metadata("dbg", None);
    for (old, new) in kernel.parameters().zip(body.parameters()) {
        old.replace_uses_with(new);
        new.set_name(old.name_bytes());
    }
    for call in calls {
        call.set_operand(call.operand_count() - 1, *body);
        call.set_calling_convention(CallingConvention::SPIR_FUNC);
    }

    let builder = Builder::at_end(kernel.append_block());
    let call = builder.call(body, &kernel.parameters().collect::<Vec<_>>());
    builder.ret(Some(call).filter(|call| !call.ty().is_void()));
    for place in (0..kernel.parameters().len()).map(Place::Parameter).chain([Place::Function]) {
        for attribute in kernel.attributes(place) {
            body.add_attribute(place, attribute);
            if place != Place::Function {
                call.add_attribute(place, attribute);
            }
        }
    }
}
