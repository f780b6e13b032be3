//! Which targets' modules are accepted.

use common::{Error, Options, Result};
use llvm::{CallingConvention, Module};

/// What a module was compiled for.
#[derive(Clone, Copy)]
pub(crate) struct Source {
    pub is_nvptx: bool,
    pub pointer_width: u32,
}

impl Source {
    pub(crate) fn of(module: &Module<'_>) -> Result<Self> {
        let triple = module.triple();
        // A SPIR-V version may follow, as in `spirv64v1.2`.
        let architecture = triple.split('-').next().unwrap_or_default();
        let architecture = architecture.split_once("v1.").map_or(architecture, |(name, _)| name);
        let (is_nvptx, pointer_width) = match architecture {
            "spir" | "spirv32" => (false, 32),
            "spir64" | "spirv64" => (false, 64),
            "nvptx" => (true, 32),
            "nvptx64" => (true, 64),
            "" | "spirv" => (false, module.layout().pointer_width(0)),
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

pub fn check_target(module: &Module<'_>, _: &Options) -> Result<()> {
    let source = Source::of(module)?;
    if !module.is_little_endian() || !matches!(source.pointer_width, 32 | 64) {
        return Err(Error::unsupported(format!("the data layout '{}' is not supported", module.layout_text()))
            .with_help("use a little-endian layout with pointers of 32 or 64 bits"));
    }
    if source.is_nvptx {
        super::drop_unused(module);
        for kernel in module.functions().filter(|at| at.calling_convention() == CallingConvention::PTX_KERNEL) {
            for value in kernel.calls().into_iter().chain([*kernel]) {
                value.set_calling_convention(CallingConvention::SPIR_KERNEL);
            }
        }
    }
    Ok(())
}
