//! Writes a legal module as SPIR-V of the Shader flavour. A pointer is a 64-bit integer, but in the instant of an access.

mod arithmetic;
mod calls;
mod control;
mod entry_points;
mod function;
mod inputs;
mod matrices;
mod memory;
mod reflection;
mod types;

use common::{DeviceFeature, Error, ErrorKind, Extensions, Options, Result, Version};
use llvm::{Function, Module, Value};
use rustc_hash::FxHashMap;
use spirv::{AddressingModel, Capability, MemoryModel};
use spirv_builder::{Allowed, Builder, Features, Id};

use self::{inputs::Inputs, types::Types};
use crate::{Legal, interface::Interface, lower::convergent_functions, structure::Rules};

/// lavapipe computes wrong results past 80 nested constructs, and it counts them after it has inlined every call.
const DEEPEST: usize = 56;

/// The state that lasts as long as the module.
struct Writer<'m, 'c> {
    module: &'m Module<'c>,
    interface: &'m Interface,
    options: &'m Options,
    spirv: Builder<'m>,
    types: Types<'c>,
    inputs: Inputs<'c>,
    /// Of functions and variables.
    symbols: FxHashMap<Value<'c>, Id>,
}

pub fn translate(legal: &Legal<'_>, options: &Options) -> Result<spv::Module> {
    let (module, none, version) = (legal.module(), Extensions::default(), version(options)?);
    let allowed = Allowed { extensions: &none, earliest: version, latest: version, latest_for_hints: version };
    let flavour = [Capability::Shader, Capability::VulkanMemoryModel, Capability::PhysicalStorageBufferAddresses];
    let spirv =
        Builder::new(Features::new(allowed, &flavour), AddressingModel::PhysicalStorageBuffer64, MemoryModel::Vulkan);
    let (types, inputs, symbols) = (Types::default(), Inputs::new(module), FxHashMap::default());
    let mut writer = Writer { module, interface: &legal.interface, options, spirv, types, inputs, symbols };

    for function in module.definitions() {
        let id = writer.spirv.fresh();
        writer.spirv.references.mark_special(id);
        writer.symbols.insert(*function, id);
    }
    // This capability tells the host that the module relies on wide sub-groups.
    if legal.interface.has_one_row {
        [Capability::GroupNonUniform, Capability::GroupNonUniformBallot]
            .into_iter()
            .for_each(|at| writer.spirv.features.assume(at));
    }
    writer.arrays()?;
    writer.functions()?;
    writer.entry_points()?;
    writer.reflection()?;
    spv::Module::from_words(writer.spirv.assemble()?)
}

fn version(options: &Options) -> Result<Version> {
    let version = options.exact_version.or(options.max_version).unwrap_or(Version::V1_6);
    if version >= Version::V1_5 && options.max_version.is_none_or(|ceiling| version <= ceiling) {
        return Ok(version);
    }
    Err(Error::new(ErrorKind::NeedsVersion, "the Vulkan target needs SPIR-V 1.5 or 1.6")
        .with_help("leave out --spirv-version and --spirv-max-version"))
}

impl<'c> Writer<'_, 'c> {
    fn has(&self, feature: DeviceFeature) -> bool {
        self.options.device.has(feature)
    }

    /// Callers go first, since the depth at which they call is lost to their callees.
    fn functions(&mut self) -> Result<()> {
        let order = analysis::callers_first(self.module);
        let mut heights = FxHashMap::<Function<'c>, usize>::default();
        for &callee in order.iter().rev() {
            let above = heights.get(&callee).map_or(1, |height| height + 1);
            for caller in callee.calls().into_iter().filter_map(Value::parent_function) {
                heights.entry(caller).and_modify(|height| *height = above.max(*height)).or_insert(above);
            }
        }
        let convergent = convergent_functions(self.module);
        let mut depths = FxHashMap::default();
        for function in order {
            let (start, height) =
                (depths.get(&function).copied().unwrap_or(0), heights.get(&function).copied().unwrap_or(0));
            let room = DEEPEST.saturating_sub(start + 2 * height);
            let rules = Rules {
                deepest: if height == 0 { room } else { room / 2 },
                guards_cases: convergent.contains(&function),
            };
            for (callee, depth) in
                function::define(self, function, rules).map_err(|error| error.in_function(function.name()))?
            {
                let deepest = depths.entry(callee).or_default();
                *deepest = (start + depth).max(*deepest);
            }
        }
        Ok(())
    }
}

/// The error for what the passes left in place and that has no form in a shader.
fn not_legal(what: impl std::fmt::Display) -> Error {
    Error::unsupported(format!("{what} has no form in Vulkan's SPIR-V"))
        .with_help("rewrite the source without it; --emit legal-ir shows what the passes left")
}

pub(crate) fn no_doubles() -> Error {
    Error::unsupported("this computes with double, which the device lacks")
        .with_help("use float; in C, a literal such as 0.5 needs an f")
}
