//! LLVM's linker, optimiser and NVPTX code generator. They may end the process on input that they cannot handle.
//!
//! Everything here is `#[inline]`, so that this crate's own object files name none of them. Their static constructors
//! would otherwise be linked into every program, and run at its start.

use std::{
    ffi::c_void,
    mem::{self, ManuallyDrop},
    ptr,
};

use inkwell::{
    OptimizationLevel,
    llvm_sys::LLVMDiagnosticSeverity::LLVMDSError,
    passes::PassBuilderOptions,
    targets::{CodeModel, FileType, InitializationConfig, RelocMode, Target, TargetMachine},
};

use crate::{
    Module,
    shim::{LLVMDiagnosticInfoRef, message},
};

impl<'c> Module<'c> {
    /// Takes in another module's definitions. Those with `linkonce` linkage come only if they are used.
    #[inline]
    pub fn link(&self, other: Module<'c>) -> Result<(), String> {
        let raw = other.raw();
        // The linker destroys it.
        mem::forget(other);
        self.diagnosed(|| (ffi!(LLVMLinkModules2(self.raw(), raw)) == 0).then_some(()).ok_or("cannot link".into()))
    }

    /// Runs `passes`, given as to `opt`, with the costs of a processor such as `sm_80`.
    #[inline]
    pub fn optimize(&self, processor: &str, passes: &str) -> Result<(), String> {
        self.optimized(processor, "", passes, |_, _| Ok(()))
    }

    /// Runs `passes`, then `mend`, and generates PTX.
    #[inline]
    pub fn to_ptx(
        &self,
        processor: &str,
        features: &str,
        passes: &str,
        mend: impl FnOnce() -> Result<(), String>,
    ) -> Result<Vec<u8>, String> {
        self.optimized(processor, features, passes, |machine, module| {
            mend()?;
            let text =
                machine.write_to_memory_buffer(module, FileType::Assembly).map_err(|problem| problem.to_string())?;
            Ok(text.as_slice().iter().copied().take_while(|byte| *byte != 0).collect())
        })
    }

    #[inline]
    fn optimized<T>(
        &self,
        processor: &str,
        features: &str,
        passes: &str,
        then: impl FnOnce(&TargetMachine, &inkwell::module::Module<'c>) -> Result<T, String>,
    ) -> Result<T, String> {
        Target::initialize_nvptx(&InitializationConfig::default());
        // SAFETY: the module is live, and this second owner never drops it.
        let module = ManuallyDrop::new(unsafe { inkwell::module::Module::new(self.raw()) });
        let triple = module.get_triple();
        let target = Target::from_triple(&triple).map_err(|problem| problem.to_string())?;
        let level = OptimizationLevel::Aggressive;
        let machine =
            target.create_target_machine(&triple, processor, features, level, RelocMode::Default, CodeModel::Default);
        let machine = machine.ok_or_else(|| format!("there is no machine for {processor}"))?;
        self.diagnosed(|| {
            let optimised = module.run_passes(passes, &machine, PassBuilderOptions::create());
            optimised.map_err(|problem| problem.to_string()).and_then(|()| then(&machine, &module))
        })
    }

    /// Fails if `work` does, or if LLVM reports an error meanwhile, after which it carries on with wrong code.
    #[inline]
    fn diagnosed<T>(&self, work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
        #[inline]
        extern "C" fn collect(diagnostic: LLVMDiagnosticInfoRef, errors: *mut c_void) {
            if ffi!(LLVMGetDiagInfoSeverity(diagnostic)) == LLVMDSError {
                let text = message(ffi!(LLVMGetDiagInfoDescription(diagnostic)));
                // SAFETY: this is the vector below, which outlives the handler's installation.
                unsafe { (*errors.cast::<Vec<String>>()).push(text) }
            }
        }
        let (context, mut errors) = (self.context().raw(), Vec::<String>::new());
        let former = ffi!(LLVMContextGetDiagnosticHandler(context));
        ffi!(LLVMContextSetDiagnosticHandler(context, Some(collect), ptr::from_mut(&mut errors).cast()));
        let outcome = work();
        ffi!(LLVMContextSetDiagnosticHandler(context, former, ptr::null_mut()));
        if errors.is_empty() { outcome } else { Err(errors.join("\n")) }
    }
}
