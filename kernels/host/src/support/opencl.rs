//! Which SPIR-V an OpenCL device can take. A module needs a set of optional features, and a device has one.

use kernels_drivers::opencl::Properties;
pub use kernels_drivers::opencl::{Feature, Order, Scope};

use super::{Version, blocks::LargestBlock};
use crate::spirv;

/// OpenCL's name for it, and what in a kernel uses it.
fn description(feature: &Feature) -> String {
    match feature {
        Feature::GenericPointers => "generic pointers".into(),
        Feature::ProgramScopeVariables => "program-scope variables, for statics that can be written".into(),
        Feature::WorkGroupFunctions => "work-group functions, for a panic before a barrier".into(),
        Feature::Int64 => "64-bit integers".into(),
        Feature::Float16 => "`f16`".into(),
        Feature::Float64 => "`f64`".into(),
        Feature::Int64Atomics => "64-bit atomics".into(),
        Feature::Atomics(scope, order) => format!("{order:?} atomics of {scope:?} scope"),
        Feature::Fences(scope, order) => format!("{order:?} fences of {scope:?} scope"),
        Feature::SubGroups => "sub-groups, for warps".into(),
        Feature::SubGroupSize(size) => format!("a way to ask for sub-groups of {size}, for warps"),
        Feature::Extension(name) => format!("the extension {name}"),
        Feature::Unknown(name) => format!("known support for SPIR-V's {name}: try a later kernels-host"),
    }
}

#[derive(Clone, Debug)]
pub struct Abilities(Properties);

impl Abilities {
    pub fn new(mut device: Properties) -> Self {
        // PoCL makes sub-groups of whatever size a kernel asks for, and lists none.
        let lists_sizes = device.features.iter().any(|feature| matches!(feature, Feature::SubGroupSize(_)));
        if !lists_sizes && device.features.contains(&Feature::extension("cl_intel_required_subgroup_size")) {
            device.features.insert(Feature::SubGroupSize(kernels_device::warp::SIZE));
        }
        Self(device)
    }

    pub fn largest_block(&self) -> LargestBlock {
        LargestBlock { threads: self.0.max_work_group_size, sizes: self.0.max_work_item_sizes }
    }

    pub fn obstacle_to_all(&self) -> Option<String> {
        if self.0.spirv.is_none() {
            Some("its driver does not take SPIR-V".into())
        } else if self.0.platform < Version::new(2, 1) {
            Some(format!("its driver has OpenCL {}, and loading SPIR-V needs 2.1", self.0.platform))
        } else if self.0.address_bits != 64 {
            Some(format!("its addresses have {} bits, and kernels need 64", self.0.address_bits))
        } else {
            None
        }
    }

    /// The position of the first module that it can take, or else the obstacles to the last, which asks for the least.
    pub fn choose(&self, modules: &[spirv::Needs]) -> Result<usize, Vec<String>> {
        if let Some(obstacle) = self.obstacle_to_all() {
            return Err(vec![obstacle]);
        }
        let Some(last) = modules.last() else {
            return Err(vec!["it takes SPIR-V, and the bundle has none: build with `--target spirv,ptx`".into()]);
        };
        modules.iter().position(|needs| self.obstacles(needs).is_empty()).ok_or_else(|| self.obstacles(last))
    }

    fn obstacles(&self, needs: &spirv::Needs) -> Vec<String> {
        let mut obstacles = Vec::new();
        if let Some(latest) = self.0.spirv.filter(|latest| *latest < needs.version) {
            obstacles.push(format!("it reads SPIR-V up to {latest}, and the bundle has {}", needs.version));
        }
        let missing = needs.features.difference(&self.0.features);
        obstacles.extend(missing.map(|feature| format!("it lacks {}", description(feature))));
        obstacles
    }

    /// A driver fails the build for an option that its device lacks.
    pub fn build_options(&self) -> String {
        // Without a language version, a driver may assume 1.2, even for SPIR-V.
        let language = match self.0.version.major {
            0 | 1 => None,
            2 => Some("-cl-std=CL2.0"),
            _ => Some("-cl-std=CL3.0"),
        };
        let division = self.0.has_exact_division.then_some("-cl-fp32-correctly-rounded-divide-sqrt");
        [language, division].into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}
