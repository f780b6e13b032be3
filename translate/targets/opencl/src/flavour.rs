//! What makes a module one of the Kernel flavour, for OpenCL.

use common::{Error, ErrorKind, Options, Result, Target, Version};
use llvm::{AddressSpace, Metadata, Module};
use spirv::{AddressingModel, Capability, MemoryModel};
use spirv_builder::{Allowed, Builder, Features};

/// Drivers in common use stop at this version, so nothing that is only a hint goes past it unasked.
const LATEST_FOR_HINTS: Version = Version::V1_4;

/// An empty module.
pub fn begin<'o>(module: &Module, options: &'o Options) -> Result<Builder<'o>> {
    let mut features = Features::new(allowed(options, &module.triple())?, &[Capability::Addresses, Capability::Kernel]);
    declare_stated(module, &mut features);
    let is_narrow = module.layout().pointer_width(AddressSpace::DEFAULT) == 32;
    let addressing = if is_narrow { AddressingModel::Physical32 } else { AddressingModel::Physical64 };
    let memory = if options.target == Target::OpenCl { memory_model(module)? } else { MemoryModel::OpenCL };
    Ok(Builder::new(features, addressing, memory))
}

/// The second operand of `!spirv.MemoryModel`. The first is passed over, since the data layout decides the addressing.
fn memory_model(module: &Module) -> Result<MemoryModel> {
    let stated = module.named_metadata("spirv.MemoryModel").first().and_then(|node| node.operand(1)?.as_u32());
    let Some(number) = stated else { return Ok(MemoryModel::OpenCL) };
    MemoryModel::from_u32(number).filter(|model| *model != MemoryModel::Vulkan).ok_or_else(|| {
        Error::unsupported(format!("!spirv.MemoryModel states the memory model {number}, which kernels do not have"))
            .with_help("state 2, for OpenCL, or remove the metadata")
    })
}

/// Declares what `!spirv.Capability` and `!spirv.Extension` list, as far as the options allow.
fn declare_stated(module: &Module, features: &mut Features) {
    // LLVM's C API gives the constant itself for a node that holds nothing else.
    let firsts = |name| module.named_metadata(name).into_iter().map(|node| node.operand(0).unwrap_or(node));
    for capability in firsts("spirv.Capability").filter_map(|number| Capability::from_u32(number.as_u32()?)) {
        features.try_capability(capability);
    }
    for name in firsts("spirv.Extension").filter_map(Metadata::text) {
        features.try_extension(name.into_owned());
    }
}

/// The words of the whole module.
pub fn finish(mut spirv: Builder) -> Result<Vec<u32>> {
    // The one implies the other.
    if spirv.features.has(Capability::Float16) {
        spirv.features.withdraw(Capability::Float16Buffer);
    }
    spirv.assemble()
}

/// A triple such as `spirv64v1.3` asks for an exact version, unless the options do.
fn allowed<'o>(options: &'o Options, triple: &str) -> Result<Allowed<'o>> {
    let architecture = triple.split('-').next().unwrap_or_default();
    let in_triple = architecture.find("1.").and_then(|start| architecture[start..].parse().ok());
    let exact = options.exact_version.or(in_triple);
    if let (Some(exact), Some(ceiling)) = (exact, options.max_version)
        && exact > ceiling
    {
        let cause = format!("SPIR-V {exact} is asked for, but the latest allowed is {ceiling}");
        return Err(Error::new(ErrorKind::InvalidOption, cause).with_help("raise or leave out --spirv-max-version"));
    }
    let stated = exact.or(options.max_version);
    Ok(Allowed {
        extensions: &options.extensions,
        earliest: exact.unwrap_or(Version::V1_0),
        latest: stated.unwrap_or(Version::LATEST),
        latest_for_hints: stated.unwrap_or(if options.target == Target::OpenClCore {
            Version::V1_0
        } else {
            LATEST_FOR_HINTS
        }),
    })
}
