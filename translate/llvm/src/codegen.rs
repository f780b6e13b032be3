//! LLVM's linker, optimiser and NVPTX code generator. They may end the process on input that they cannot handle.
//!
//! Everything here is `#[inline]`, so that this crate's own object files name none of them. Their static constructors
//! would otherwise be linked into every program, and run at its start.

use std::{ffi::c_void, mem, ptr, slice};

use inkwell::llvm_sys::LLVMDiagnosticSeverity::LLVMDSError;

use crate::{
    Module,
    shim::{
        LLVMCodeGenFileType::LLVMAssemblyFile, LLVMCodeGenOptLevel::LLVMCodeGenLevelAggressive,
        LLVMCodeModel::LLVMCodeModelDefault, LLVMDiagnosticInfoRef, LLVMRelocMode::LLVMRelocDefault, copied, message,
        terminated,
    },
};

impl<'c> Module<'c> {
    /// Takes in another module's definitions. Those with `linkonce` linkage come only if they are used.
    #[inline]
    pub fn link(&self, other: Module<'c>) -> Result<(), String> {
        let raw = other.raw();
        // The linker destroys it.
        mem::forget(other);
        self.diagnosed(|| ffi!(LLVMLinkModules2(self.raw(), raw)) == 0)
    }

    /// Runs `passes`, given as to `opt`, and generates PTX for a processor such as `sm_80`.
    #[inline]
    pub fn to_ptx(&self, processor: &str, features: &str, passes: &str) -> Result<Vec<u8>, String> {
        ffi!(LLVMInitializeNVPTXTargetInfo());
        ffi!(LLVMInitializeNVPTXTarget());
        ffi!(LLVMInitializeNVPTXTargetMC());
        ffi!(LLVMInitializeNVPTXAsmPrinter());
        let [triple, processor, features, passes] = [&self.triple(), processor, features, passes].map(terminated);
        let (mut target, mut problem, mut buffer) = (ptr::null_mut(), ptr::null_mut(), ptr::null_mut());
        if ffi!(LLVMGetTargetFromTriple(triple.as_ptr(), &mut target, &mut problem)) != 0 {
            return Err(message(problem));
        }
        let machine = ffi!(LLVMCreateTargetMachine(
            target,
            triple.as_ptr(),
            processor.as_ptr(),
            features.as_ptr(),
            LLVMCodeGenLevelAggressive,
            LLVMRelocDefault,
            LLVMCodeModelDefault
        ));
        let (options, mut failure) = (ffi!(LLVMCreatePassBuilderOptions()), None);
        let outcome = self.diagnosed(|| {
            let error = ffi!(LLVMRunPasses(self.raw(), passes.as_ptr(), machine, options));
            if !error.is_null() {
                let text = ffi!(LLVMGetErrorMessage(error));
                failure = Some(copied(text));
                ffi!(LLVMDisposeErrorMessage(text));
            } else if ffi!(LLVMTargetMachineEmitToMemoryBuffer(
                machine,
                self.raw(),
                LLVMAssemblyFile,
                &mut problem,
                &mut buffer
            )) != 0
            {
                failure = Some(message(problem));
            }
            failure.is_none()
        });
        ffi!(LLVMDisposePassBuilderOptions(options));
        ffi!(LLVMDisposeTargetMachine(machine));
        if let Some(failure) = failure {
            return Err(failure);
        }
        let (start, size) = (ffi!(LLVMGetBufferStart(buffer)), ffi!(LLVMGetBufferSize(buffer)));
        // SAFETY: the buffer is ours, and has this start and size until it is disposed of.
        let text = unsafe { slice::from_raw_parts(start.cast::<u8>(), size) }.to_vec();
        ffi!(LLVMDisposeMemoryBuffer(buffer));
        outcome.map(|()| text)
    }

    /// Fails if `work` does, or if LLVM reports an error meanwhile, after which it carries on with wrong code.
    #[inline]
    fn diagnosed(&self, work: impl FnOnce() -> bool) -> Result<(), String> {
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
        let succeeded = work();
        ffi!(LLVMContextSetDiagnosticHandler(context, former, ptr::null_mut()));
        if succeeded && errors.is_empty() { Ok(()) } else { Err(errors.join("\n")) }
    }
}
