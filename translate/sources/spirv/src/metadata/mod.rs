//! What OpenCL runtimes, and a later translation back to SPIR-V, learn from metadata.

mod arguments;
mod decorations;
mod modes;

use common::Result;
use llvm::{AddressSpace, Linkage, Metadata, Value};
use spirv::{Capability, SourceLanguage};

use crate::{globals::Kernel, reader::Reader};

/// The OpenCL extensions and optional features that capabilities stand for.
const EXTENSIONS: [(Capability, &str); 8] = [
    (Capability::Float16, "cl_khr_fp16"),
    (Capability::Int64Atomics, "cl_khr_int64_base_atomics"),
    (Capability::Int64Atomics, "cl_khr_int64_extended_atomics"),
    (Capability::ImageMipmap, "cl_khr_mipmap_image"),
    (Capability::ImageMipmap, "cl_khr_mipmap_image_writes"),
    (Capability::Groups, "cl_khr_subgroups"),
    (Capability::SubgroupDispatch, "cl_khr_subgroups"),
    (Capability::BitInstructions, "cl_khr_extended_bit_ops"),
];
const FEATURES: [(Capability, &str); 2] = [(Capability::Float64, "cl_doubles"), (Capability::ImageBasic, "cl_images")];

impl<'c> Reader<'_, 'c> {
    pub fn describe_module(&mut self) -> Result<()> {
        let source = self.source;
        for function in &source.functions {
            let llvm = self.function(function.header.id)?;
            if function.parameters.iter().any(|parameter| !source.decorations(parameter.id).0.is_empty()) {
                self.attach_parameter_decorations(llvm, function)?;
            }
        }
        for Kernel { id, llvm: kernel } in self.kernels.all().to_vec() {
            let Some(function) = source.function(id) else { continue };
            self.describe_arguments(kernel, function)
                .and_then(|()| self.attach_parameter_decorations(kernel, function))
                .map_err(|error| source.locate(error, function.header.raw).in_function(kernel.name()))?;
        }
        self.describe_execution_modes()?;
        self.list_annotations()?;
        self.describe_source();
        Ok(())
    }

    fn describe_source(&self) {
        let (source, context) = (self.source, self.context);
        let add = |name, node| self.module.add_named_metadata(name, &[node]);
        add("spirv.MemoryModel", self.numbers(source.models.as_ref().map_or(&[], |models| models)));
        // A module that does not say is taken for the oldest OpenCL C that has SPIR-V.
        let [language, version] = source.language.unwrap_or([SourceLanguage::OpenCL_C as u32, 102_000]);
        add("spirv.Source", self.numbers(&[language, version]));
        add("opencl.spir.version", self.numbers(if version >= 200_000 { &[2, 0] } else { &[1, 2] }));
        let dotted = self.numbers(&[version / 100_000, version % 100_000 / 1000]);
        match SourceLanguage::from_u32(language) {
            Some(SourceLanguage::OpenCL_C) => add("opencl.ocl.version", dotted),
            // Its two versions, 1.0 and 2021, build on OpenCL C 2.0 and 3.0.
            Some(SourceLanguage::CPP_for_OpenCL) => {
                let is_first = version < 200_000;
                add("opencl.cxx.version", if is_first { dotted } else { self.numbers(&[version / 100, 0]) });
                add("opencl.ocl.version", self.numbers(if is_first { &[2, 0] } else { &[3, 0] }));
            }
            _ => {}
        }
        let list = |table: &[(Capability, &'static str)], stated: &[Vec<u8>]| {
            let implied = table.iter().filter(|row| source.capabilities.contains(&row.0)).map(|row| row.1.as_bytes());
            let names: std::collections::BTreeSet<_> = implied.chain(stated.iter().map(Vec::as_slice)).collect();
            context.md_node(&names.into_iter().map(|name| context.md_string(name)).collect::<Vec<_>>())
        };
        add("opencl.used.extensions", list(&EXTENSIONS, &source.source_extensions));
        add("opencl.used.optional.core.features", list(&FEATURES, &[]));
        let generator = source.module.generator();
        let halves = [generator >> 16, generator].map(|half| context.int(16).const_int(half.into()).to_metadata());
        add("spirv.Generator", context.md_node(&halves));
    }

    pub fn numbers(&self, words: &[u32]) -> Metadata<'c> {
        self.context.md_node(&words.iter().map(|&word| self.context.md_i32(word)).collect::<Vec<_>>())
    }

    /// Makes one of LLVM's lists, such as `llvm.global_ctors`, unless it is empty or the module brought its own.
    fn add_list(&self, name: &str, rows: &[Vec<Value<'c>>]) -> Option<llvm::Global<'c>> {
        let fields: Vec<_> =
            rows.first().filter(|_| self.module.global(name).is_none())?.iter().map(|field| field.ty()).collect();
        let row_type = self.context.structure(&fields, false);
        let rows: Vec<_> = rows.iter().map(|row| row_type.const_composite(row)).collect();
        let list = self.module.add_global(name, row_type.array(rows.len() as u64), AddressSpace::DEFAULT);
        list.set_linkage(Linkage::Appending);
        list.set_initializer(list.value_type().const_composite(&rows));
        Some(list)
    }
}
