//! The names and linkage of functions and variables.

use common::{Error, Result};
use llvm::Linkage;
use spirv::LinkageType;

use crate::{reader::Reader, source::Id};

impl Reader<'_, '_> {
    /// Kernels come first: a function that is exported under a kernel's name gives way to it.
    pub(super) fn reserve_public_names(&mut self) -> Result<()> {
        let source = self.source;
        let headers = || source.functions.iter().map(|function| &function.header);
        for name in headers().filter_map(|header| source.entry_points.get(&header.id)).flatten() {
            if !self.public_names.insert(name.clone()) {
                return Err(Error::invalid(format!("two kernels are named '{}'", String::from_utf8_lossy(name))));
            }
        }
        self.kernel_names = self.public_names.clone();
        for inst in source.globals.iter().chain(headers()) {
            let linkage = source.decorations(inst.id).linkage().map_err(|error| source.locate(error, inst.raw))?;
            self.public_names.extend(linkage.map(|(name, _)| name));
        }
        Ok(())
    }

    /// The name and linkage of a function or a variable, other than a kernel.
    pub(super) fn symbol(&self, id: Id, is_defined: bool) -> Result<(Vec<u8>, Linkage)> {
        let public = self.source.decorations(id).linkage()?.filter(|(name, _)| !self.kernel_names.contains(name));
        let Some((name, kind)) = public else {
            return Ok(match is_defined {
                true => (self.internal_name(id), Linkage::Internal),
                false => (self.source.name(id).unwrap_or_default(), Linkage::External),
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
    fn internal_name(&self, id: Id) -> Vec<u8> {
        let name = self.source.name(id).unwrap_or_default();
        let is_builtin = str::from_utf8(&name).is_ok_and(|name| {
            let base = intrinsics::mangle::base_name(name);
            base.starts_with("__spirv_") || base.starts_with("llvm.") || base == "__translate_sampler_initializer"
        });
        if is_builtin || self.public_names.contains(&name) { [b"local.", &name[..]].concat() } else { name }
    }
}
