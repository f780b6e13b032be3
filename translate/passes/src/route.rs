//! Where a module comes from and where it goes, which is all that a shared pass is told.

use common::{Description, Error, Features, Result};
use llvm::{AddressSpace, CallingConvention, Function, Module};

#[derive(Clone)]
pub struct Route {
    pub source: Source,
    pub target: Description,
}

impl Route {
    /// The same route to a target that lacks these features.
    pub fn without(&self, features: Features) -> Self {
        let mut route = self.clone();
        route.target.features.remove(features);
        route
    }
}

/// What a module was compiled for. It is found before the first pass, since passes change the triple and the layout.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Source {
    /// Whether it follows NVPTX's conventions, as CUDA and rustc do, and not SPIR's.
    pub is_nvptx: bool,
    pub pointer_width: u32,
}

impl Source {
    pub fn of(module: &Module<'_>) -> Result<Self> {
        let triple = module.triple();
        // A SPIR-V version may follow, as in `spirv64v1.2`.
        let architecture = triple.split('-').next().unwrap_or_default();
        let architecture = architecture.split_once("v1.").map_or(architecture, |(name, _)| name);
        let (is_nvptx, pointer_width) = match architecture {
            "spir" | "spirv32" => (false, 32),
            "spir64" | "spirv64" => (false, 64),
            "nvptx" => (true, 32),
            "nvptx64" => (true, 64),
            // Triton states no triple.
            "" if module.functions().any(is_for_nvptx) => (true, module.layout().pointer_width(AddressSpace::DEFAULT)),
            "" | "spirv" => (false, module.layout().pointer_width(AddressSpace::DEFAULT)),
            _ => {
                return Err(Error::unsupported(format!(
                    "the module is for the target '{triple}', which is not supported"
                ))
                .with_help("compile for spir64, spir, spirv64, spirv32, nvptx64 or nvptx"));
            }
        };
        Ok(Self { is_nvptx, pointer_width })
    }
}

fn is_for_nvptx(function: Function<'_>) -> bool {
    function.calling_convention() == CallingConvention::PTX_KERNEL || function.name_bytes().starts_with(b"llvm.nvvm.")
}
