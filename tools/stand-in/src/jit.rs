//! Compiles lowered IR for the host.

use std::{ffi::c_void, ptr};

use inkwell::{
    OptimizationLevel, context::Context, memory_buffer::MemoryBuffer, module::Module, targets::TargetMachine,
};

/// Gives the address of each of these functions. The code is never freed.
///
/// It is not optimised, which is quicker for tests, and leaves the optimiser no say in what the PTX means.
pub fn compile(lowered: &llvm::Module<'_>, names: &[String]) -> Result<Vec<*const c_void>, String> {
    let context = Box::leak(Box::new(Context::create()));
    let bitcode = lowered.to_bitcode();
    let buffer = MemoryBuffer::create_from_memory_range(&bitcode, "module");
    let module = Module::parse_bitcode_from_buffer(&buffer, &*context).map_err(|error| error.to_string())?;
    module.set_triple(&TargetMachine::get_default_triple());
    let engine = module.create_jit_execution_engine(OptimizationLevel::None).map_err(|error| error.to_string())?;
    module.set_data_layout(&engine.get_target_data().get_data_layout());
    let find = |name: &String| engine.get_function_address(name).map(ptr::with_exposed_provenance);
    let addresses = names.iter().map(find).collect::<Result<_, _>>().map_err(|error| error.to_string());
    std::mem::forget((engine, module));
    addresses
}
