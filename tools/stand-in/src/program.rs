//! A loaded module.

#![allow(unsafe_code)]

use std::{cell::Cell, ffi::c_void, mem};

use llvm::{CallingConvention, Context, Function, Linkage, Place};
use ptx_text::Version;
use rustc_hash::FxHashMap;

use crate::{
    device::{GlobalMemory, Persona, USUAL_SHARED_BYTES},
    fault::{Result, Status},
    lower::{self, Variables},
    stack::{CallGraph, StackNeed},
};

/// Takes the address of each argument.
pub type Entry = unsafe extern "C" fn(*const *const c_void);

pub struct Kernel {
    pub name: String,
    pub entry: Entry,
    pub stack: StackNeed,
    pub required_block: Option<Vec<u32>>,
    pub most_threads: Option<u32>,
    pub most_dynamic_shared: Cell<u32>,
}

pub struct Program {
    pub kernels: Vec<Kernel>,
    pub variables: Variables,
    /// The signature of the function at each address; see [`lower::signature_key`].
    pub signatures: FxHashMap<u64, u64>,
}

fn check_header(source: &ptx_text::Module<'_>, persona: &Persona) -> Result<()> {
    let newest = Version::of_cuda(persona.cuda);
    if source.version > newest {
        let detail = format!("Unsupported .version {}; current version is '{newest}'", source.version);
        return Err(Status::UnsupportedPtxVersion.because(detail));
    }
    let name = source.target.strip_prefix("sm_").unwrap_or_default();
    let fits = match name.trim_end_matches(['a', 'f']).parse::<u32>() {
        Ok(number) if name.ends_with('a') => number == persona.architecture,
        Ok(number) if name.ends_with('f') => number <= persona.architecture && number / 10 == persona.architecture / 10,
        Ok(number) => number <= persona.architecture,
        Err(_) => false,
    };
    match fits {
        true => Ok(()),
        false => {
            Err(Status::InvalidPtx.because(format!("{} does not run on sm_{}", source.target, persona.architecture)))
        }
    }
}

fn bounds(kernel: Function<'_>, attribute: &str) -> Option<Vec<u32>> {
    kernel.attribute(Place::Function, attribute)?.text()?.split(',').map(|number| number.parse().ok()).collect()
}

impl Program {
    pub fn load(text: &str, persona: &Persona, memory: &mut GlobalMemory) -> Result<Self> {
        let refused = |error: String| Status::InvalidPtx.because(error);
        let source = ptx_text::parse(text).map_err(|error| refused(error.to_string()))?;
        check_header(&source, persona)?;
        let context = Context::create();
        let module = from_ptx::translate(&source, &context).map_err(|error| refused(error.to_string()))?;

        let graph = CallGraph::of(&module);
        let is_kernel = |function: &Function<'_>| function.calling_convention() == CallingConvention::PTX_KERNEL;
        let kernels: Vec<_> = module.definitions().filter(is_kernel).map(|at| (at, at.name().into_owned())).collect();
        let functions: Vec<_> = module.definitions().collect();
        let keys: Vec<_> = functions.iter().map(|at| lower::signature_key(**at, at.signature())).collect();

        let (variables, initialiser) = lower::lower(&module, memory)?;
        let launchers = kernels.iter().map(|(kernel, _)| lower::launcher(&module, *kernel));
        let wanted: Vec<_> = [initialiser].into_iter().chain(launchers).chain(functions).collect();
        // No name may be taken for one of the C library's.
        let names: Vec<_> = (0..wanted.len()).map(|index| format!("ptx.function.{index}")).collect();
        for (function, name) in wanted.iter().zip(&names) {
            function.set_name(name);
            function.set_linkage(Linkage::External);
        }
        module.verify().map_err(refused)?;
        let addresses = module.compile_for_host(&names).map_err(refused)?;
        let (entries, function_addresses) = addresses[1..].split_at(kernels.len());

        // SAFETY: `lower` made this function, which takes nothing and writes only to the variables.
        unsafe { mem::transmute::<*const c_void, extern "C" fn()>(addresses[0])() };
        let describe = |((kernel, name), entry): ((Function<'_>, String), &*const c_void), stack| Kernel {
            name,
            // SAFETY: `lower::launcher` made this function, with this signature.
            entry: unsafe { mem::transmute::<*const c_void, Entry>(*entry) },
            stack,
            required_block: bounds(kernel, "nvvm.reqntid"),
            most_threads: bounds(kernel, "nvvm.maxntid").map(|sizes| sizes.iter().product()),
            most_dynamic_shared: Cell::new(USUAL_SHARED_BYTES),
        };
        let needs: Vec<_> = kernels.iter().map(|(kernel, _)| graph.need(*kernel)).collect();
        Ok(Self {
            kernels: kernels.into_iter().zip(entries).zip(needs).map(|(kernel, need)| describe(kernel, need)).collect(),
            variables,
            signatures: function_addresses.iter().map(|address| address.addr() as u64).zip(keys).collect(),
        })
    }
}
