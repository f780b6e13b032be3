//! LLVM's own NVPTX target.

use common::Result;
use llvm::{Linkage, Module, Opcode, Value};

use crate::{
    Options,
    lower::{Legal, flushes_subnormals, mend_optimised},
    toolkit::Toolkit,
};

const WHO: &str = "LLVM's NVPTX target";
const HELP: &str = "try --backend libnvvm, and please report this, with the input";

/// Without containment, this leaves the module optimised and lowered.
#[inline]
pub fn generate(legal: &Legal<'_>, toolkit: &Toolkit, options: &Options) -> Result<String> {
    let (module, architecture) = (legal.module(), options.architecture);
    let libdevice = toolkit.libdevice_for(module)?;
    let ptx = super::run(WHO, options, || {
        let flushes = flushes_subnormals(module);
        libdevice.iter().try_for_each(|bitcode| link(module, bitcode))?;
        reflect(module, flushes, options);
        let features = format!("+ptx{}", architecture.ptx_version);
        module.to_ptx(&architecture.to_string(), &features, "default<O3>", || {
            mend_optimised(module).map_err(|error| error.to_string())
        })
    });
    super::finish(ptx, module, WHO, HELP, architecture)
}

#[inline]
fn link(module: &Module<'_>, bitcode: &[u8]) -> std::result::Result<(), String> {
    let library = Module::parse(module.context(), bitcode).map_err(|error| format!("libdevice: {}", error.message))?;
    library.set_triple(&module.triple());
    library.set_layout(crate::lower::BUILT_IN_LAYOUT);
    let mut names = Vec::new();
    for function in library.definitions().filter(|function| !function.linkage().is_local()) {
        function.set_linkage(Linkage::LinkOnceOdr);
        let is_own = module.function(function.name_bytes()).is_some_and(|own| !own.is_declaration());
        names.extend((!is_own).then(|| function.name_bytes().to_vec()));
    }
    module.link(library)?;
    names.iter().filter_map(|name| module.function(name)).for_each(|function| function.set_linkage(Linkage::Internal));
    Ok(())
}

/// Answers the questions that libdevice asks. LLVM would answer 0 to those on precision; the rest are left to it.
fn reflect(module: &Module<'_>, flushes: bool, options: &Options) {
    let askers = ["__nvvm_reflect", "llvm.nvvm.reflect"].into_iter().filter_map(|name| module.function(name));
    for call in askers.flat_map(llvm::Function::calls).filter(|call| call.ty().is_int()) {
        let is_cast = |value: &Value<'_>| value.is(Opcode::AddrSpaceCast) || value.is(Opcode::GetElementPtr);
        let mut trail = std::iter::successors(call.arguments().next(), |at| is_cast(at).then(|| at.operand(0)));
        let answer = match trail.find_map(Value::as_global).and_then(|variable| variable.initializer()?.data()) {
            Some(b"__CUDA_FTZ\0") => flushes,
            Some(b"__CUDA_PREC_SQRT\0" | b"__CUDA_PREC_DIV\0") => !options.approximate,
            _ => continue,
        };
        call.replace_and_erase(call.ty().const_int(answer.into()));
    }
}
