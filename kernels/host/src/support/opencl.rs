//! The optional parts of OpenCL. A module needs a set of them, and a device has one.

use std::{borrow::Cow, collections::BTreeSet};

use super::{Version, blocks::LargestBlock};
use crate::spirv;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    WorkItem,
    WorkGroup,
    Device,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Order {
    Relaxed,
    /// Acquire, release, or both.
    AcqRel,
    SeqCst,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    GenericPointers,
    ProgramScopeVariables,
    WorkGroupFunctions,
    Int64,
    Float16,
    Float64,
    Int64Atomics,
    Atomics(Scope, Order),
    Fences(Scope, Order),
    SubGroups,
    SubGroupSize(usize),
    Extension(Cow<'static, str>),
    /// A capability or an extension of SPIR-V that no device is asked about, and so none has.
    Unknown(String),
}

impl Feature {
    pub const fn extension(name: &'static str) -> Self {
        Self::Extension(Cow::Borrowed(name))
    }

    /// OpenCL's name for it, and what in a kernel uses it.
    fn description(&self) -> String {
        match self {
            Self::GenericPointers => "generic pointers, for panics, printing and references kept in memory".into(),
            Self::ProgramScopeVariables => "program-scope variables, for panics, printing, statics and tables".into(),
            Self::WorkGroupFunctions => "work-group functions, for a panic before a barrier".into(),
            Self::Int64 => "64-bit integers".into(),
            Self::Float16 => "`f16`".into(),
            Self::Float64 => "`f64`".into(),
            Self::Int64Atomics => "64-bit atomics".into(),
            Self::Atomics(scope, order) => format!("{order:?} atomics of {scope:?} scope"),
            Self::Fences(scope, order) => format!("{order:?} fences of {scope:?} scope"),
            Self::SubGroups => "sub-groups, for warps".into(),
            Self::SubGroupSize(size) => format!("a way to ask for sub-groups of {size}, for warps"),
            Self::Extension(name) => format!("the extension {name}"),
            Self::Unknown(name) => format!("known support for SPIR-V's {name}: try a later kernels-host"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Abilities {
    /// The version of OpenCL that the driver's functions have.
    pub platform: Version,
    /// The version of OpenCL that the device has, which may be earlier.
    pub version: Version,
    /// The latest that it reads. Some drivers name no other, but all read the earlier ones.
    pub spirv: Option<Version>,
    pub address_bits: u32,
    pub features: BTreeSet<Feature>,
    pub has_exact_division: bool,
    pub largest_block: LargestBlock,
}

impl Abilities {
    pub fn obstacle_to_all(&self) -> Option<String> {
        if self.spirv.is_none() {
            Some("its driver does not take SPIR-V".into())
        } else if self.platform < Version::new(2, 1) {
            Some(format!("its driver has OpenCL {}, and loading SPIR-V needs 2.1", self.platform))
        } else if self.address_bits != 64 {
            Some(format!("its addresses have {} bits, and kernels need 64", self.address_bits))
        } else {
            None
        }
    }

    pub fn obstacles(&self, needs: Option<&spirv::Needs>) -> Vec<String> {
        if let Some(obstacle) = self.obstacle_to_all() {
            return vec![obstacle];
        }
        let Some(needs) = needs else {
            return vec!["it takes SPIR-V, and the bundle has none: build with `--target spirv,ptx`".into()];
        };
        let mut obstacles = Vec::new();
        if let Some(latest) = self.spirv.filter(|latest| *latest < needs.version) {
            obstacles.push(format!("it reads SPIR-V up to {latest}, and the bundle has {}", needs.version));
        }
        let missing = needs.features.difference(&self.features);
        obstacles.extend(missing.map(|feature| format!("it lacks {}", feature.description())));
        obstacles
    }

    /// A driver fails the build for an option that its device lacks.
    pub fn build_options(&self) -> String {
        // Without a language version, a driver may assume 1.2, even for SPIR-V.
        let language = match self.version.major {
            0 | 1 => None,
            2 => Some("-cl-std=CL2.0"),
            _ => Some("-cl-std=CL3.0"),
        };
        let division = self.has_exact_division.then_some("-cl-fp32-correctly-rounded-divide-sqrt");
        [language, division].into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}
