//! Translates the kernels to each form that a bundle has: PTX, and SPIR-V for OpenCL and for Vulkan.

use anyhow::{Context, Result, ensure};
use from_rust::{Api, Finished, Form};
use kernels_host::bundle::{Bundle, FIRST_ABI};
use llvm_spirv_rs::{
    DeviceFeature::{self, *},
    Encoding, ErrorKind, Options, Version, ptx, to_ptx, to_spirv,
};

use crate::{
    build::{Common, Target},
    toolchain::PROCESSOR,
};

/// What a Vulkan module may use, from the most to the least. A device takes the first module whose needs it meets, and
/// modules that come out the same are written once.
const VULKAN_TIERS: [&[&[DeviceFeature]]; 7] = [
    &[ANY_GPU, DESKTOP, WIDE_SUBNORMALS, &[CooperativeMatrix, Fma]],
    &[ANY_GPU, DESKTOP, &[CooperativeMatrix, Fma]],
    &[ANY_GPU, DESKTOP, &[CooperativeMatrix]],
    &[ANY_GPU, DESKTOP, WIDE_SUBNORMALS],
    &[ANY_GPU, DESKTOP],
    &[ANY_GPU],
    &[],
];
const ANY_GPU: &[DeviceFeature] = &[Warps, Subnormals16];
const DESKTOP: &[DeviceFeature] = &[Reconvergence, Int64Atomics, FloatAtomics, Clock];
const WIDE_SUBNORMALS: &[DeviceFeature] = &[Subnormals32, Subnormals64];

#[derive(Clone)]
enum Output {
    Ptx(ptx::Architecture),
    OpenCl,
    /// For a device that lacks what the other needs.
    OpenClCore,
    Vulkan(Vec<DeviceFeature>),
}

impl Output {
    fn form(&self) -> Form {
        let plain =
            Form { api: Api::OpenCl, architecture: 0, has_halves: false, has_matrices: false, has_clock: false };
        match self {
            Self::Ptx(architecture) => {
                let architecture = architecture.number();
                Form { api: Api::Cuda, architecture, has_halves: true, has_matrices: true, has_clock: true }
            }
            Self::OpenCl => Form { has_halves: true, ..plain },
            Self::OpenClCore => plain,
            Self::Vulkan(features) => {
                let [has_halves, has_matrices, has_clock] =
                    [Subnormals16, CooperativeMatrix, Clock].map(|at| features.contains(&at));
                Form { api: Api::Vulkan, architecture: 0, has_halves, has_matrices, has_clock }
            }
        }
    }
}

fn wanted(options: &Common) -> Result<Vec<Output>> {
    let wants = |target| options.target.is_empty() || options.target.contains(&target);
    let mut outputs = if wants(Target::Spirv) { vec![Output::OpenCl, Output::OpenClCore] } else { Vec::new() };
    let architectures = if options.arch.is_empty() { &vec![PROCESSOR.parse()?] } else { &options.arch };
    for &architecture in architectures.iter().filter(|_| wants(Target::Ptx)) {
        let plain = format!("sm_{}", architecture.number());
        ensure!(architecture.to_string() == plain, "{architecture} runs on no later GPU: use {plain}");
        outputs.push(Output::Ptx(architecture));
    }
    outputs.extend(VULKAN_TIERS.iter().filter(|_| wants(Target::Vulkan)).map(|tier| Output::Vulkan(tier.concat())));
    Ok(outputs)
}

pub struct Written {
    /// Each with the extension of its file.
    pub outputs: Vec<(String, Vec<u8>)>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
struct Modules {
    opencl: Vec<Vec<u8>>,
    vulkan: Vec<Vec<u8>>,
    ptx: Vec<(ptx::Architecture, Vec<u8>)>,
    stack_margin: Option<u64>,
    warnings: Vec<String>,
}

/// `None` if the module has no kernels.
pub fn write(bitcode: &[u8], options: &Common) -> Result<Option<Written>> {
    let wanted = wanted(options)?;
    let forms: Vec<_> = wanted.iter().map(Output::form).collect();
    let Some(compiled) = from_rust::compile(bitcode, &forms, &options.print_after)? else { return Ok(None) };
    let is_first_abi = compiled.abi == FIRST_ABI;
    ensure!(
        !is_first_abi || !options.target.contains(&Target::Vulkan),
        "the project's copy of kernels-sdk is from before Vulkan was supported\n  help: run `cargo kernels update`"
    );
    let mut modules = Modules { warnings: compiled.warnings, ..Modules::default() };
    // With only generic kernels there is nothing to translate, and a launch says which instance it lacks.
    for (output, module) in wanted.iter().zip(&compiled.modules).filter(|_| !compiled.kernels.is_empty()) {
        if !(is_first_abi && matches!(output, Output::OpenClCore)) {
            modules.add(output, module, options)?;
        }
    }
    let Modules { opencl, vulkan, ptx, stack_margin, mut warnings } = modules;
    if compiled.kernels.is_empty() {
        warnings.push("every kernel is generic, and none is compiled: name some instances with `instances!`".into());
    }
    let bundle = Bundle {
        abi: compiled.abi,
        kernels: compiled.kernels,
        spirv: opencl.iter().map(Vec::as_slice).collect(),
        vulkan: vulkan.iter().map(Vec::as_slice).collect(),
        ptx: ptx.iter().map(|(architecture, text)| (architecture.number().into(), &text[..])).collect(),
        stack_margin,
        texts: compiled.texts,
    };
    let mut outputs = Vec::from_iter(compiled.modules.first().map(|module| ("bc".to_owned(), module.bitcode.clone())));
    outputs.extend(opencl.first().map(|spirv| ("spv".to_owned(), spirv.clone())));
    outputs.extend(ptx.iter().map(|(architecture, text)| (format!("{architecture}.ptx"), text.clone())));
    outputs.extend(vulkan.last().map(|spirv| ("vulkan.spv".to_owned(), spirv.clone())));
    outputs.push(("kernels".to_owned(), bundle.to_bytes()));
    Ok(Some(Written { outputs, warnings }))
}

impl Modules {
    fn add(&mut self, output: &Output, module: &Finished, options: &Common) -> Result<()> {
        match output {
            Output::OpenCl => {
                let spirv = lowest_spirv(&module.bitcode, llvm_spirv_rs::Target::OpenCl);
                self.opencl.push(spirv.context("cannot translate to SPIR-V")?);
            }
            // It fails for a static that can be written. A device is then told what the first module needs.
            Output::OpenClCore => {
                let spirv = lowest_spirv(&module.bitcode, llvm_spirv_rs::Target::OpenClCore).ok();
                self.opencl.extend(spirv.filter(|spirv| *spirv != self.opencl[0]));
            }
            Output::Ptx(architecture) => match to_ptx(&module.bitcode, &ptx::Options::new(*architecture)) {
                Ok(text) => {
                    self.ptx.push((*architecture, text));
                    self.stack_margin = self.stack_margin.max(module.stack_margin);
                }
                Err(error)
                    if error.kind() == ErrorKind::Toolkit && options.target.is_empty() && options.arch.is_empty() =>
                {
                    self.warn("PTX", "CUDA", &error);
                }
                Err(error) => return Err(error).context("cannot compile to PTX"),
            },
            Output::Vulkan(features) => match vulkan_spirv(module, features) {
                Ok(spirv) => {
                    self.vulkan.retain(|earlier| *earlier != spirv || !features.is_empty());
                    self.vulkan.extend((!self.vulkan.contains(&spirv)).then_some(spirv));
                }
                // The last tier serves for any that fails.
                Err(_) if !features.is_empty() => {}
                Err(error) if options.target.is_empty() => self.warn("Vulkan module", "Vulkan", &error),
                Err(error) => return Err(error).context("cannot translate for Vulkan"),
            },
        }
        Ok(())
    }

    fn warn(&mut self, form: &str, api: &str, error: &llvm_spirv_rs::Error) {
        let cause = error.to_string().replace("\n ", ";");
        self.warnings.push(format!("no {form} was written, so these kernels will not run through {api}: {cause}"));
    }
}

/// SPIR-V of the lowest version that has the kernels' operations. Left alone, the translator would raise it for hints.
fn lowest_spirv(bitcode: &[u8], target: llvm_spirv_rs::Target) -> llvm_spirv_rs::Result<Vec<u8>> {
    let mut options = Options::default();
    options.target = target;
    for version in [Version::V1_0, Version::V1_1, Version::V1_2, Version::V1_3] {
        options.max_version = Some(version);
        match to_spirv(bitcode, Encoding::Binary, &options) {
            Err(error) if error.kind() == ErrorKind::NeedsVersion => {}
            outcome => return outcome,
        }
    }
    options.max_version = None;
    to_spirv(bitcode, Encoding::Binary, &options)
}

fn vulkan_spirv(module: &Finished, features: &[DeviceFeature]) -> llvm_spirv_rs::Result<Vec<u8>> {
    let mut options = Options::default();
    options.target = llvm_spirv_rs::Target::Vulkan;
    let is_of_use = |feature: &&DeviceFeature| {
        module.suits_sub_groups || ![Warps, Reconvergence, CooperativeMatrix].contains(feature)
    };
    features.iter().filter(is_of_use).for_each(|feature| options.device.set(*feature, true));
    to_spirv(&module.bitcode, Encoding::Binary, &options)
}
