//! The kind of driver that SPIR-V is written for, and what its device has.

use serde::{Deserialize, Serialize};

use crate::{Error, ErrorKind, Result};

/// The kind of driver that will run the SPIR-V.
///
/// # Examples
///
/// ```
/// use llvm_spirv_rs::{Encoding, Options, Target, to_spirv};
///
/// let mut options = Options::default();
/// options.target = Target::Vulkan;
///
/// let ir = br#"target triple = "spir64"  define spir_kernel void @idle() { ret void }"#;
/// let assembly = to_spirv(ir, Encoding::Text, &options)?;
/// assert!(String::from_utf8_lossy(&assembly).contains("OpEntryPoint GLCompute"));
/// # Ok::<(), llvm_spirv_rs::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Target {
    /// OpenCL, with generic pointers and program-scope variables where the module needs them.
    #[default]
    OpenCl,
    /// OpenCL 3.0 without its optional parts.
    OpenClCore,
    /// Vulkan 1.3, as compute shaders.
    Vulkan,
}

/// Something that only some devices have. `docs/vulkan.md` and `docs/warps.md` say more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeviceFeature {
    /// `double`. Without it, a module that computes with one is refused.
    Float64,
    /// Atomic operations on 64 bits. Without them, each takes a lock.
    Int64Atomics,
    /// Atomic addition of `float`. Without it, each is a loop.
    FloatAtomics,
    /// A multiply-add that is truly fused. Without it, `fma` is computed in software.
    Fma,
    /// The device can be told to keep subnormal `half`s.
    Subnormals16,
    /// The device can be told to keep subnormal `float`s.
    Subnormals32,
    /// The device can be told to keep subnormal `double`s.
    Subnormals64,
    /// OpenCL's sub-groups of 32, which serve as warps wherever a whole work-group reaches the operation.
    SubGroups,
    /// Sub-groups that serve as warps in any code. Without them, warp operations go through shared memory.
    Warps,
    /// The device can be told to bring threads together again as soon as their paths join.
    Reconvergence,
    /// The driver does no load in a branch that no thread takes. Without it, loads take a detour for lavapipe's sake.
    MaskedLoads,
    /// Products of 16 by 16 matrices, in sub-groups of 32. It needs `Warps`. Without it, `wmma` is refused.
    CooperativeMatrix,
    /// A clock for each sub-group. Without it, a module that reads one is refused.
    Clock,
}

struct Row {
    feature: DeviceFeature,
    name: &'static str,
    is_default: bool,
    targets: &'static [Target],
}

const VULKAN: &[Target] = &[Target::Vulkan];

#[rustfmt::skip]
const ROWS: &[Row] = &[
    Row { feature: DeviceFeature::Float64, name: "float64", is_default: true, targets: VULKAN },
    Row { feature: DeviceFeature::Int64Atomics, name: "int64-atomics", is_default: false, targets: VULKAN },
    Row { feature: DeviceFeature::FloatAtomics, name: "float-atomics", is_default: false, targets: VULKAN },
    Row { feature: DeviceFeature::Fma, name: "fma", is_default: false, targets: VULKAN },
    Row { feature: DeviceFeature::Subnormals16, name: "subnormals16", is_default: false, targets: VULKAN },
    Row { feature: DeviceFeature::Subnormals32, name: "subnormals32", is_default: false, targets: VULKAN },
    Row { feature: DeviceFeature::Subnormals64, name: "subnormals64", is_default: false, targets: VULKAN },
    Row { feature: DeviceFeature::SubGroups, name: "sub-groups", is_default: true, targets: &[Target::OpenCl] },
    Row { feature: DeviceFeature::Warps, name: "warps", is_default: false, targets: &[Target::Vulkan, Target::OpenCl, Target::OpenClCore] },
    Row { feature: DeviceFeature::Reconvergence, name: "reconvergence", is_default: false, targets: VULKAN },
    Row { feature: DeviceFeature::MaskedLoads, name: "masked-loads", is_default: false, targets: VULKAN },
    Row { feature: DeviceFeature::CooperativeMatrix, name: "cooperative-matrix", is_default: false, targets: VULKAN },
    Row { feature: DeviceFeature::Clock, name: "clock", is_default: false, targets: VULKAN },
];

/// What the device has. The default suits every driver of the target, but that a module with `double` needs `double`.
///
/// # Examples
///
/// ```
/// use llvm_spirv_rs::{DeviceFeature, Options};
///
/// let mut options = Options::default();
/// options.device.apply("+warps,-float64")?;
/// options.device.set(DeviceFeature::Fma, true);
/// assert!(options.device.has(DeviceFeature::Warps) && !options.device.has(DeviceFeature::Float64));
/// # Ok::<(), llvm_spirv_rs::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Device {
    /// A bit for each feature that has been set, and among those, for each that the device has.
    stated: u32,
    present: u32,
}

impl DeviceFeature {
    fn bit(self) -> u32 {
        1 << self as u32
    }

    fn is_default(self) -> bool {
        ROWS.iter().any(|row| row.feature == self && row.is_default)
    }
}

impl Device {
    /// Whether the output may use the feature.
    pub fn has(self, feature: DeviceFeature) -> bool {
        if self.is_stated(feature) { self.present & feature.bit() != 0 } else { feature.is_default() }
    }

    /// Says that the device has the feature, or lacks it.
    pub fn set(&mut self, feature: DeviceFeature, is_present: bool) {
        self.stated |= feature.bit();
        self.present = self.present & !feature.bit() | if is_present { feature.bit() } else { 0 };
    }

    /// Applies a list such as `+warps,-float64`, from left to right.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidOption`] for an item with no sign or an unknown name. The items before it stay applied.
    pub fn apply(&mut self, list: &str) -> Result<()> {
        for item in list.split(',').filter(|item| !item.is_empty()) {
            let Some(row) = ROWS.iter().find(|row| item.strip_prefix(['+', '-']) == Some(row.name)) else {
                let names: Vec<_> = ROWS.iter().map(|row| row.name).collect();
                return Err(Error::new(
                    ErrorKind::InvalidOption,
                    format!("'{item}' is not a sign and a feature of a device"),
                )
                .with_help(format!("write + or -, then one of: {}", names.join(", "))));
            };
            self.set(row.feature, item.starts_with('+'));
        }
        Ok(())
    }

    /// Refuses a choice that the target would ignore, or that lacks another.
    #[doc(hidden)]
    pub fn check(self, target: Target) -> Result<()> {
        let Some(row) = ROWS.iter().find(|row| self.is_stated(row.feature) && !row.targets.contains(&target)) else {
            if self.has(DeviceFeature::CooperativeMatrix) && !self.has(DeviceFeature::Warps) {
                let error = Error::new(ErrorKind::InvalidOption, "the device feature cooperative-matrix needs warps");
                return Err(error.with_help("pass --device=+warps too"));
            }
            return Ok(());
        };
        let other = if row.targets.contains(&Target::Vulkan) { "vulkan" } else { "opencl" };
        Err(Error::new(
            ErrorKind::InvalidOption,
            format!("the device feature {} means nothing to this target", row.name),
        )
        .with_help(format!("leave it out, or pass --target={other}")))
    }

    fn is_stated(self, feature: DeviceFeature) -> bool {
        self.stated & feature.bit() != 0
    }
}
