//! The names and linkage of functions and variables.

use common::{Error, Result};
use llvm::Linkage;
use rustc_hash::FxHashSet;
use spirv::LinkageType;

use crate::source::{Id, Source};

/// The names that linkers and runtimes look for, which no internal symbol may take.
#[derive(Default)]
pub struct PublicNames {
    all: FxHashSet<Vec<u8>>,
    of_kernels: FxHashSet<Vec<u8>>,
}

impl PublicNames {
    /// Kernels come first: a function that is exported under a kernel's name gives way to it.
    pub(super) fn of(source: &Source) -> Result<Self> {
        let headers = || source.functions.iter().map(|function| &function.header);
        let mut of_kernels = FxHashSet::default();
        for name in headers().filter_map(|header| source.entry_points.get(&header.id)).flatten() {
            if !of_kernels.insert(name.clone()) {
                return Err(Error::invalid(format!("two kernels are named '{}'", String::from_utf8_lossy(name))));
            }
        }
        let mut all = of_kernels.clone();
        for inst in source.globals.iter().chain(headers()) {
            let linkage = source.decorations(inst.id).linkage().map_err(|error| source.locate(error, inst.raw))?;
            all.extend(linkage.map(|(name, _)| name));
        }
        Ok(Self { all, of_kernels })
    }

    /// The name and linkage of a function or a variable, other than a kernel.
    pub(super) fn symbol(&self, source: &Source, id: Id, is_defined: bool) -> Result<(Vec<u8>, Linkage)> {
        let public = source.decorations(id).linkage()?.filter(|(name, _)| !self.of_kernels.contains(name));
        let Some((name, kind)) = public else {
            let name = source.name(id).unwrap_or_default();
            return Ok(match is_defined {
                true => (self.internal_name(name), Linkage::Internal),
                false => (name, Linkage::External),
            });
        };
        let linkage = match kind {
            _ if !is_defined => Linkage::External,
            LinkageType::Export => Linkage::External,
            LinkageType::Import => Linkage::AvailableExternally,
            LinkageType::LinkOnceODR => Linkage::LinkOnceOdr,
        };
        Ok((name, linkage))
    }

    /// A debug name must not capture references to a public symbol, an intrinsic or a builtin.
    fn internal_name(&self, name: Vec<u8>) -> Vec<u8> {
        let is_builtin = str::from_utf8(&name).is_ok_and(|name| {
            let base = intrinsics::mangle::base_name(name);
            base.starts_with("__spirv_") || base.starts_with("llvm.") || base == "__translate_sampler_initializer"
        });
        if is_builtin || self.all.contains(&name) { [b"local.", &name[..]].concat() } else { name }
    }
}
