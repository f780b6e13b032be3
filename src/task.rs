//! The translations that need neither LLVM's optimiser nor its code generator, as a value that can be sent to a helper.

use common::{Containment, Error, Keep, Options, Result, Target, TargetEnv};
use llvm::{Context, Module};
use serde::{Deserialize, Serialize};

use crate::{
    Encoding,
    helper::{self, Job},
    input,
    output::Output,
    program, report,
};

/// One for each of the library's functions of that name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Task {
    ToSpirv(Encoding),
    ToLlvm(Encoding),
    RecodeSpirv(Encoding),
    Regularize(Encoding),
    LegalIr { stop_after: Option<String> },
    Report,
}

impl Task {
    pub fn run(&self, input: &[u8], options: &Options) -> Result<Output> {
        match &options.containment {
            Containment::Helper(program) => {
                helper::call(program.as_deref(), Job::Translate(self.clone(), options.clone()), input)
                    .map(Output::Bytes)
            }
            containment => contain(containment, |context| self.perform(context, input, options)),
        }
    }

    fn perform(&self, context: &Context, input: &[u8], options: &Options) -> Result<Output> {
        let (source, is_vulkan) = (|| read_source(context, input, options), options.target == Target::Vulkan);
        match *self {
            Self::ToSpirv(encoding) if is_vulkan => {
                encode_spirv(to_vulkan::translate(&to_vulkan::legalize(source()?, options)?, options)?, encoding)
            }
            Self::ToSpirv(encoding) => {
                encode_spirv(to_opencl::translate(&to_opencl::legalize(source()?, options)?, options)?, encoding)
            }
            Self::ToLlvm(encoding) => Ok(encode_llvm(&from_spirv(context, input, options)?, encoding)),
            Self::RecodeSpirv(encoding) => encode_spirv(input::read_spirv(input)?, encoding),
            Self::Regularize(encoding) if is_vulkan => {
                Ok(encode_llvm(to_vulkan::legalize(source()?, options)?.module(), encoding))
            }
            Self::Regularize(encoding) => Ok(encode_llvm(to_opencl::legalize(source()?, options)?.module(), encoding)),
            Self::LegalIr { ref stop_after } => {
                let (module, run) =
                    (source()?, if is_vulkan { to_vulkan::run_verified } else { to_opencl::run_verified });
                run(&module, options, stop_after.as_deref())?;
                Ok(encode_llvm(&module, Encoding::Text))
            }
            Self::Report => {
                let module = input::read_spirv(input)?;
                let kernels = match report::kernels_of_vulkan(&module) {
                    Some(kernels) => kernels,
                    None => report::kernels_of_opencl(&from_spirv::translate(&module, context, &friendly(options))?),
                };
                let json = serde_json::to_string_pretty(&report::Report::new(&module, kernels)?);
                Ok((json.expect("a report has only numbers and strings") + "\n").into())
            }
        }
    }
}

/// Runs `work` in this process, with a context of its own.
pub fn contain<T>(containment: &Containment, work: impl FnOnce(&Context) -> Result<T>) -> Result<T> {
    if *containment == Containment::None { isolate::unguarded(work) } else { isolate::guarded(work) }
}

/// Only a target that is not OpenCL's own has anything to make of SPIR-V.
pub fn read_source<'c>(context: &'c Context, input: &[u8], options: &Options) -> Result<Module<'c>> {
    options.device.check(options.target)?;
    program::assemble(input, options, |input, keep| match options.target {
        Target::OpenCl => input::read_llvm(context, input, keep, options.verify),
        _ => read_either(context, input, keep, options),
    })
}

pub fn read_either<'c>(context: &'c Context, input: &[u8], keep: &Keep, options: &Options) -> Result<Module<'c>> {
    if input::is_spirv(input) {
        from_spirv(context, input, &friendly(options))
    } else {
        input::read_llvm(context, input, keep, options.verify)
    }
}

/// The options for reading SPIR-V that our own passes will see.
fn friendly(given: &Options) -> Options {
    let mut options = Options::default();
    options.target_env = TargetEnv::SpirvIr;
    options.spec_constants.clone_from(&given.spec_constants);
    options.verify = given.verify;
    options
}

/// The words are freed before the IR is verified, which lowers the peak of memory.
fn from_spirv<'c>(context: &'c Context, input: &[u8], options: &Options) -> Result<Module<'c>> {
    let module = from_spirv::translate(&input::read_spirv(input)?, context, options)?;
    opencl::to_opencl_form(&module, options.target_env)?;
    if options.verify {
        module.verify().map_err(|problem| {
            Error::invalid(format!("the module does not give valid LLVM IR: {problem}"))
                .with_help("check it with spirv-val; if that accepts it, please report this as a bug")
        })?;
    }
    Ok(module)
}

fn encode_spirv(module: spv::Module, encoding: Encoding) -> Result<Output> {
    Ok(match encoding {
        Encoding::Binary => Output::of_spirv(module),
        Encoding::Text => module.disassemble()?.into(),
        Encoding::Spt => module.to_spt()?.into(),
    })
}

pub fn encode_llvm(module: &Module<'_>, encoding: Encoding) -> Output {
    if encoding == Encoding::Binary { Output::Bytes(module.to_bitcode()) } else { module.to_string().into() }
}
