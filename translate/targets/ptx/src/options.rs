//! What a caller can choose.

use std::{fmt, path::PathBuf, str::FromStr, time::Duration};

use common::{Containment, Error, ErrorKind, FpContract, Linking, SpecConstant, Warnings};
use ptx_text::Version;
use serde::{Deserialize, Serialize};

/// The options of a compilation to PTX. Start from [`Options::new`] and set fields.
///
/// # Examples
///
/// ```
/// use llvm_spirv_rs::{ptx, to_ptx};
///
/// let mut options = ptx::Options::new("sm_80".parse()?);
/// options.emit = ptx::Emit::NvvmIr;
///
/// let ir = br#"target triple = "nvptx64-nvidia-cuda"  define ptx_kernel void @idle(ptr %out) { ret void }"#;
/// assert!(String::from_utf8_lossy(&to_ptx(ir, &options)?).contains("!nvvm.annotations"));
/// # Ok::<(), llvm_spirv_rs::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The GPUs to compile for.
    #[serde(with = "by_name")]
    pub architecture: Architecture,
    /// What to give back.
    pub emit: Emit,
    /// The code generator. The default is libNVVM if a toolkit has it, or if `toolkit` names one, and then LLVM's for
    /// a module that only that one compiles.
    pub backend: Option<Backend>,
    /// The dialect of NVVM IR. The default is the architecture's.
    pub dialect: Option<Dialect>,
    /// Whether floating-point operations may be fused.
    pub fp_contract: FpContract,
    /// Divide `float`s and take their square roots approximately, whatever the IR says.
    pub approximate: bool,
    /// Flush subnormal `float`s to zero, whatever the IR says.
    pub flush_subnormals: bool,
    /// The folder of a CUDA toolkit. The default is `CUDA_HOME`, `CUDA_PATH`, or one of the usual places.
    pub toolkit: Option<PathBuf>,
    /// How long a code generator or `ptxas` may run. Zero is no limit. A generator has none without containment.
    pub time_limit: Duration,
    /// Print the IR to standard error after the passes of these names, which may change in any release.
    pub print_after: Vec<String>,
    /// Values for specialisation constants. The others keep their defaults.
    pub spec_constants: Vec<SpecConstant>,
    /// Further inputs, and which kernels to keep.
    pub linking: Linking,
    /// Where warnings go, if they are wanted. One says so if LLVM's generator has stood in for libNVVM.
    #[serde(skip)]
    pub warnings: Option<Warnings>,
    /// Whether LLVM's verifier checks the input. Turn it off only for IR that is known to be valid:
    /// other IR can then crash the translator, or give a wrong result.
    pub verify: bool,
    /// How a crash is kept from the caller.
    pub containment: Containment,
}

impl Options {
    /// The defaults, which give PTX.
    pub fn new(architecture: Architecture) -> Self {
        Self {
            architecture,
            emit: Emit::Ptx,
            backend: None,
            dialect: None,
            fp_contract: FpContract::On,
            approximate: false,
            flush_subnormals: false,
            toolkit: None,
            time_limit: Duration::from_secs(600),
            print_after: Vec::new(),
            spec_constants: Vec::new(),
            linking: Linking::default(),
            warnings: None,
            verify: true,
            containment: Containment::default(),
        }
    }
}

/// The result of a compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Emit {
    /// The text that libNVVM reads. It needs no toolkit.
    NvvmIr,
    /// PTX, as text without a final NUL.
    Ptx,
    /// Machine code, from the toolkit's `ptxas`.
    Cubin,
}

/// A code generator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Backend {
    /// NVIDIA's, from a toolkit.
    LibNvvm,
    /// LLVM's NVPTX target, which is built in.
    Llvm,
}

/// A form of NVVM IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Dialect {
    /// LLVM 7's, with typed pointers.
    Typed,
    /// A later LLVM's, with opaque pointers.
    Opaque,
}

/// A generation of GPUs, such as `sm_80`. It is made by parsing that name.
///
/// # Examples
///
/// ```
/// use llvm_spirv_rs::ptx::{Architecture, Dialect};
///
/// let hopper: Architecture = "sm_90a".parse()?;
/// assert_eq!((hopper.number(), hopper.dialect()), (90, Dialect::Typed));
/// assert!(Architecture::all().contains(&hopper));
/// # Ok::<(), llvm_spirv_rs::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Architecture {
    /// What follows `sm_`.
    pub(crate) name: &'static str,
    /// The version of PTX that the built-in generator writes, times ten.
    pub(crate) ptx_version: u32,
}

/// By version of PTX. Any driver from CUDA 12.0 on reads the first.
const ARCHITECTURES: &[(u32, &[&str])] = &[
    (80, &["75", "80", "86", "87", "89", "90", "90a"]),
    (86, &["100", "100a", "101", "101a"]),
    (87, &["120", "120a"]),
    (88, &["100f", "101f", "103", "103a", "103f", "120f", "121", "121a", "121f"]),
    (90, &["88", "110", "110a", "110f"]),
];

/// The version of PTX that brought each architecture that is older than the built-in generator's version.
const EARLIER_VERSIONS: &[(&str, u32)] = &[("75", 63), ("80", 70), ("86", 71), ("87", 74), ("89", 78), ("90", 78)];

impl Architecture {
    /// Every known architecture, oldest first.
    pub fn all() -> Vec<Self> {
        let rows = ARCHITECTURES.iter();
        let mut all: Vec<_> =
            rows.flat_map(|&(ptx_version, names)| names.iter().map(move |name| Self { name, ptx_version })).collect();
        all.sort_by_key(|architecture| (architecture.number(), architecture.name));
        all
    }

    /// The compute capability times ten, such as 80.
    pub fn number(self) -> u32 {
        self.name.trim_end_matches(['a', 'f']).parse().unwrap_or_default()
    }

    /// The first version of PTX that can name it.
    pub(crate) fn first_ptx_version(self) -> Version {
        let tenths = EARLIER_VERSIONS.iter().find(|row| row.0 == self.name).map_or(self.ptx_version, |row| row.1);
        Version::new(tenths / 10, tenths % 10)
    }

    /// The dialect that libNVVM reads for it.
    pub fn dialect(self) -> Dialect {
        if self.number() < 100 { Dialect::Typed } else { Dialect::Opaque }
    }
}

impl FromStr for Architecture {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (all, name) = (Self::all(), text.strip_prefix("sm_").or(text.strip_prefix("compute_")));
        all.iter().copied().find(|known| Some(known.name) == name).ok_or_else(|| {
            let names: Vec<_> = all.iter().map(Self::to_string).collect();
            Error::new(ErrorKind::InvalidOption, format!("there is no architecture '{text}' from Turing to Blackwell"))
                .with_help(format!("use one of {}", names.join(" ")))
        })
    }
}

impl fmt::Display for Architecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sm_{}", self.name)
    }
}

mod by_name {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    use super::Architecture;

    pub fn serialize<S: Serializer>(architecture: &Architecture, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(architecture)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Architecture, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}
