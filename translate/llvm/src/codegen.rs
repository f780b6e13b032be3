//! LLVM's linker, optimiser and NVPTX code generator. They may end the process on input that they cannot handle.
//!
//! Everything here is `#[inline]`, so that this crate's own object files name none of them. Their static constructors
//! would otherwise be linked into every program, and run at its start.

use std::{ffi::c_void, mem, ptr, sync::Once};

use crate::{
    AddressSpace, Module,
    llvm_sys::LLVMDiagnosticSeverity::LLVMDSError,
    shim::{
        LLVMCodeGenFileType::LLVMAssemblyFile, LLVMCodeGenOptLevel::LLVMCodeGenLevelAggressive,
        LLVMCodeModel::LLVMCodeModelDefault, LLVMDiagnosticInfoRef, LLVMRelocMode::LLVMRelocDefault,
        LLVMTargetMachineRef, contents, copied, message, terminated,
    },
};

/// The NVPTX code generator, for one processor.
struct Machine(LLVMTargetMachineRef);

impl Machine {
    #[inline]
    fn new(triple: &str, processor: &str, features: &str) -> Result<Self, String> {
        // LLVM's registry of targets has no lock.
        static REGISTRATION: Once = Once::new();
        REGISTRATION.call_once(|| {
            ffi!(LLVMInitializeNVPTXTargetInfo());
            ffi!(LLVMInitializeNVPTXTarget());
            ffi!(LLVMInitializeNVPTXTargetMC());
            ffi!(LLVMInitializeNVPTXAsmPrinter());
        });
        let [triple, name, features] = [triple, processor, features].map(terminated);
        let (mut target, mut problem) = (ptr::null_mut(), ptr::null_mut());
        if ffi!(LLVMGetTargetFromTriple(triple.as_ptr(), &mut target, &mut problem)) != 0 {
            return Err(message(problem));
        }
        let raw = ffi!(LLVMCreateTargetMachine(
            target,
            triple.as_ptr(),
            name.as_ptr(),
            features.as_ptr(),
            LLVMCodeGenLevelAggressive,
            LLVMRelocDefault,
            LLVMCodeModelDefault,
        ));
        if raw.is_null() { Err(format!("there is no machine for {processor}")) } else { Ok(Self(raw)) }
    }

    #[inline]
    fn generate(&self, module: &Module<'_>) -> Result<Vec<u8>, String> {
        let (mut problem, mut text) = (ptr::null_mut(), ptr::null_mut());
        match ffi!(LLVMTargetMachineEmitToMemoryBuffer(self.0, module.raw(), LLVMAssemblyFile, &mut problem, &mut text))
        {
            0 => Ok(contents(text)),
            _ => Err(message(problem)),
        }
    }
}

/// The machine may be null.
#[inline]
fn run_passes(module: &Module<'_>, passes: &str, machine: LLVMTargetMachineRef) -> Result<(), String> {
    let options = ffi!(LLVMCreatePassBuilderOptions());
    let error = ffi!(LLVMRunPasses(module.raw(), terminated(passes).as_ptr(), machine, options));
    ffi!(LLVMDisposePassBuilderOptions(options));
    if error.is_null() {
        return Ok(());
    }
    let raw = ffi!(LLVMGetErrorMessage(error));
    let problem = copied(raw);
    ffi!(LLVMDisposeErrorMessage(raw));
    Err(problem)
}

impl Drop for Machine {
    #[inline]
    fn drop(&mut self) {
        ffi!(LLVMDisposeTargetMachine(self.0));
    }
}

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
        let machine = Machine::new(&self.triple(), processor, "")?;
        self.diagnosed(|| run_passes(self, passes, machine.0))
    }

    /// The same, as for a processor of which nothing is known. Its threads are not taken to diverge.
    #[inline]
    pub fn optimize_for_any(&self, passes: &str) -> Result<(), String> {
        self.diagnosed(|| run_passes(self, passes, ptr::null_mut()))
    }

    /// Runs LLVM's pipeline of this level, from 1 to 3, as for any GPU. Pointers leave `generic` where they can.
    #[inline]
    pub fn optimize_for_gpu(&self, level: u32, generic: Option<AddressSpace>) {
        ffi!(ShimOptimizeForGpu(self.raw(), level.clamp(1, 3), generic.map_or(-1, |space| space.number() as i32)));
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
        let machine = Machine::new(&self.triple(), processor, features)?;
        self.diagnosed(|| {
            run_passes(self, passes, machine.0)?;
            mend()?;
            machine.generate(self)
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
