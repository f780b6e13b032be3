//! Machine code for the host, which only tests run. As in `codegen`, `#[inline]` keeps it out of other programs.

use std::{ffi::c_void, ptr};

use crate::{
    Module,
    shim::{message, terminated},
};

impl Module<'_> {
    /// Compiles the module, and gives the address of each of these functions. The code is never freed.
    ///
    /// It is not optimised, which is quicker, and leaves the optimiser no say in what the module means.
    #[inline]
    pub fn compile_for_host(&self, names: &[String]) -> Result<Vec<*const c_void>, String> {
        ffi!(LLVMLinkInMCJIT());
        if ffi!(LLVM_InitializeNativeTarget()) != 0 || ffi!(LLVM_InitializeNativeAsmPrinter()) != 0 {
            return Err("this LLVM has no code generator for the host".into());
        }
        // The engine owns its module, and outlives the caller's context.
        let context = Box::leak(Box::new(crate::Context::create()));
        let copy = Module::parse(context, &self.to_bitcode()).map_err(|error| error.message)?;
        copy.set_triple(&message(ffi!(LLVMGetDefaultTargetTriple())));
        let (module, mut engine, mut problem) = (copy.raw(), ptr::null_mut(), ptr::null_mut());
        std::mem::forget(copy);
        if ffi!(LLVMCreateJITCompilerForModule(&mut engine, module, 0, &mut problem)) != 0 {
            return Err(message(problem));
        }
        let layout = ffi!(LLVMGetExecutionEngineTargetData(engine));
        ffi!(LLVMSetModuleDataLayout(module, layout));
        let find = |name: &String| match ffi!(LLVMGetFunctionAddress(engine, terminated(name).as_ptr())) {
            0 => Err(format!("{name} was not compiled")),
            address => Ok(ptr::with_exposed_provenance(address as usize)),
        };
        names.iter().map(find).collect()
    }

    /// Compiles the module with its own data layout, and calls its `i32 @main()`, which may do anything to the process.
    #[inline]
    pub fn run_main(self, processor: &str, features: &str, level: u32) -> Result<i32, String> {
        let (module, mut problem) = (self.raw(), ptr::null_mut());
        let (processor, features) = (terminated(processor), terminated(features));
        std::mem::forget(self);
        let main = ffi!(ShimCompileMain(module, processor.as_ptr(), features.as_ptr(), level.min(3), &mut problem));
        main.map(|main| main()).ok_or_else(|| message(problem))
    }
}
