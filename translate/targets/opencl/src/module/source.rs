//! The source language and its extensions.

use llvm::Metadata;
use spirv::{Op, SourceLanguage};
use spirv_builder::{Section, is_text};

use crate::writer::Writer;

impl Writer<'_, '_> {
    pub fn source(&mut self) {
        let pair = |name: &str| {
            let node = *self.module.named_metadata(name).first()?;
            Some([node.operand(0)?.as_u32()?, node.operand(1)?.as_u32()?])
        };
        // OpenCL C 2.1 does not exist; that number and the next were OpenCL C++'s.
        let opencl = pair("opencl.ocl.version").map(|version| match version {
            [2, 1 | 2] => (SourceLanguage::OpenCL_CPP, version),
            _ => (SourceLanguage::OpenCL_C, version),
        });
        let cxx = pair("opencl.cxx.version").map(|version| (SourceLanguage::CPP_for_OpenCL, version));
        let implied = cxx.or(opencl).map(|(language, [major, minor])| {
            let scale = if major >= 2021 { 100 } else { 100_000 };
            [language as u32, major.saturating_mul(scale).saturating_add(minor.saturating_mul(1000))]
        });
        let stated = pair("spirv.Source").filter(|[language, _]| SourceLanguage::from_u32(*language).is_some());

        let lists = ["opencl.used.extensions", "opencl.used.optional.core.features"];
        let nodes = lists.into_iter().flat_map(|name| self.module.named_metadata(name));
        let mut extensions: Vec<_> = nodes.flat_map(Metadata::operands).filter_map(Metadata::bytes).collect();
        extensions.retain(|name| name.starts_with(b"cl_khr"));
        let listed = self.module.named_metadata("spirv.SourceExtension").into_iter().flat_map(Metadata::operands);
        extensions.extend(listed.filter_map(Metadata::bytes));
        extensions.sort_unstable();
        extensions.dedup();
        for name in extensions.into_iter().filter(|name| is_text(name)) {
            self.spirv.section(Section::Strings).push_text(Op::SourceExtension, &[], name);
        }
        self.spirv
            .section(Section::Strings)
            .push(Op::Source, &stated.or(implied).unwrap_or([SourceLanguage::Unknown as u32, 0]));
    }
}
