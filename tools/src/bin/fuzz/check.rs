//! Compares a module's translations with the module itself, and finds whose fault a difference is.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use crate::failure::{Class, Failure};
use crate::generate::Limits;
use crate::host::{self, Compiler};
use crate::launch::Launches;
use crate::process::{self, Fault};
use crate::{builtins, driver};

/// Processor time for each kernel. Csmith's programs need not end.
const ORIGINAL_SECONDS: f32 = 0.2;
const TRANSLATION_SECONDS: f32 = 5.0;

const VULKAN_RULES: &[&str] =
    &["--target-env", "vulkan1.3", "--scalar-block-layout", "--workgroup-scalar-block-layout"];

const SECOND_OPINIONS: [Compiler; 2] = [Compiler::Wide, Compiler::Optimised];

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Target {
    /// The legalised IR, on the host
    Legal,
    /// The IR that comes back from SPIR-V, on the host
    Roundtrip,
    /// The SPIR-V, on Intel's driver
    Intel,
    /// The SPIR-V, on PoCL
    Pocl,
    /// The SPIR-V of --target=opencl-core, on Intel's driver; programs then have no writable variables
    Core,
    /// The SPIR-V of --target=vulkan, on lavapipe; programs then avoid arithmetic on subnormal numbers
    Lavapipe,
    /// The PTX that libNVVM makes of the typed dialect, on the stand-in driver
    LibnvvmSm75,
    /// The PTX that libNVVM makes of the opaque dialect, on the stand-in driver
    LibnvvmSm120,
    /// The PTX of LLVM's own generator, on the stand-in driver
    LlvmSm80,
    /// The original, compiled in other ways: tests the generator and the host, without the translator
    Oracle,
}

pub struct Checker {
    pub targets: Vec<Target>,
    pub launches: usize,
    pub translator: PathBuf,
    pub translator_flags: Vec<String>,
    pub ptx_translator: PathBuf,
}

/// One module, with what the host makes of it.
#[derive(Clone)]
struct Subject<'a> {
    module: &'a str,
    launches: Launches,
    expected: Vec<u8>,
}

impl Target {
    fn failure(self, class: Class, detail: impl Display) -> Failure {
        Failure { class, target: self, detail: detail.to_string() }
    }

    fn translate(self, translator: &Path, flags: &[&str], input: &[u8]) -> Result<Vec<u8>, Failure> {
        process::pipe(process::tool(translator).args(flags).args(["-", "-o", "-"]), input)
            .map_err(|fault| self.failure(if fault.orderly { Class::Refusal } else { Class::Crash }, fault))
    }
}

impl Checker {
    pub fn limits(&self) -> Limits {
        Limits {
            no_subnormals: self.targets.contains(&Target::Lavapipe),
            no_writable_variables: self.targets.contains(&Target::Core),
        }
    }

    /// Finds any failure quickly, but may blame the translator for a fault of the host's.
    pub fn screen(&self, module: &str) -> Result<(), Failure> {
        self.compare(&self.subject(module)?, &[Compiler::Quick])
    }

    /// Like [`Self::screen`], but gives the host's other compilers a say in a difference. It stands if one of them
    /// confirms the original's outputs, and none gets the translation's from the original.
    pub fn judge(&self, module: &str) -> Result<(), Failure> {
        let subject = self.subject(module)?;
        let failure = match self.compare(&subject, &[Compiler::Quick, Compiler::Wide]) {
            Err(failure) if failure.class == Class::Difference => failure,
            outcome => return outcome,
        };
        let mut is_confirmed = false;
        for compiler in SECOND_OPINIONS {
            let Ok(expected) = subject.original(compiler) else { continue };
            if expected == subject.expected {
                is_confirmed = true;
            } else if self.compare(&Subject { expected, ..subject.clone() }, &[Compiler::Quick]).is_ok() {
                is_confirmed = false;
                break;
            }
        }
        if is_confirmed { Err(failure) } else { subject.agrees_with_itself().and(Err(failure)) }
    }

    pub fn is_stable(&self, module: &str) -> bool {
        self.subject(module).is_ok_and(|subject| subject.agrees_with_itself().is_ok())
    }

    fn subject<'a>(&self, module: &'a str) -> Result<Subject<'a>, Failure> {
        let launches = Launches::new(module, self.launches);
        if launches.kernels.is_empty() {
            return Err(Target::Oracle.failure(Class::Oracle, "the module has no kernel"));
        }
        let expected = host::run(module, &launches, Compiler::Quick, ORIGINAL_SECONDS)
            .map_err(|fault| Target::Oracle.failure(Class::Oracle, fault))?;
        Ok(Subject { module, launches, expected })
    }

    fn compare(&self, subject: &Subject, compilers: &[Compiler]) -> Result<(), Failure> {
        let original = subject.module.as_bytes();
        let mut made = None;
        let mut spirv = |target| made.get_or_insert_with(|| self.valid_spirv(target, &[], &[], original)).clone();
        for &target in &self.targets {
            let judge = |outputs| subject.matches(outputs).map_err(|detail| target.failure(Class::Difference, detail));
            let on_stand_in =
                |flags| judge(driver::stand_in(&self.valid_ptx(target, flags, original)?, &subject.launches));
            let on_host = |flags: &[&str], input: &[u8]| {
                subject.on_host(target, &target.translate(&self.translator, flags, input)?, compilers)
            };
            match target {
                Target::Legal => on_host(&self.forward_flags(&["--emit", "legal-ir"]), original),
                Target::Roundtrip => on_host(&["-r", "-S", "--spirv-target-env=SPV-IR"], &spirv(target)?),
                Target::Intel | Target::Pocl => {
                    judge(driver::opencl(&crate::name(&target), &spirv(target)?, &subject.launches))
                }
                Target::Core => {
                    let spirv = self.valid_spirv(target, &["--target=opencl-core"], &[], original)?;
                    judge(driver::opencl("intel", &spirv, &subject.launches))
                }
                Target::Lavapipe => {
                    let spirv = self.valid_spirv(target, &["--target=vulkan"], VULKAN_RULES, original)?;
                    judge(driver::lavapipe(&spirv, &subject.launches))
                }
                Target::LibnvvmSm75 => on_stand_in(&["--backend=libnvvm", "--arch=sm_75"]),
                Target::LibnvvmSm120 => on_stand_in(&["--backend=libnvvm", "--arch=sm_120"]),
                Target::LlvmSm80 => on_stand_in(&["--backend=llvm", "--arch=sm_80"]),
                Target::Oracle => subject.agrees_with_itself(),
            }?;
        }
        Ok(())
    }

    fn forward_flags<'a>(&'a self, flags: &[&'a str]) -> Vec<&'a str> {
        flags.iter().copied().chain(self.translator_flags.iter().map(String::as_str)).collect()
    }

    fn valid_spirv(&self, target: Target, flags: &[&str], rules: &[&str], module: &[u8]) -> Result<Vec<u8>, Failure> {
        let spirv = target.translate(&self.translator, &self.forward_flags(flags), module)?;
        process::pipe(process::tool("spirv-val").args(rules).arg("-"), &spirv)
            .map_err(|fault| target.failure(Class::Invalid, fault))?;
        Ok(spirv)
    }

    fn valid_ptx(&self, target: Target, flags: &[&str], module: &[u8]) -> Result<Vec<u8>, Failure> {
        let ptx = target.translate(&self.ptx_translator, flags, module)?;
        assemble(&ptx).map_err(|fault| target.failure(Class::Invalid, fault))?;
        Ok(ptx)
    }
}

/// Checks that `ptxas` takes the text, and reads its initialisers as the stand-in does.
fn assemble(ptx: &[u8]) -> anyhow::Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, ptx)?;
    process::pipe(process::tool("assemble-ptx").arg(file.path()).args(["--", "-O0"]), &[])?;
    Ok(())
}

impl Subject<'_> {
    fn matches(&self, outputs: Result<Vec<u8>, impl Display>) -> Result<(), String> {
        let outputs = outputs.map_err(|fault| format!("the run fails: {fault}"))?;
        self.launches.difference(&self.expected, &outputs).map_or(Ok(()), Err)
    }

    fn original(&self, compiler: Compiler) -> Result<Vec<u8>, Fault> {
        host::run(self.module, &self.launches, compiler, ORIGINAL_SECONDS)
    }

    fn agrees_with_itself(&self) -> Result<(), Failure> {
        SECOND_OPINIONS.into_iter().try_for_each(|compiler| {
            self.matches(self.original(compiler)).map_err(|detail| {
                Target::Oracle.failure(Class::Oracle, format!("the host's {compiler:?} compiler disagrees: {detail}"))
            })
        })
    }

    /// Runs `translation` with the first of `compilers`; if that fails and another succeeds, the host is at fault.
    fn on_host(&self, target: Target, translation: &[u8], compilers: &[Compiler]) -> Result<(), Failure> {
        process::pipe(process::tool("opt").args(["-passes=verify", "-disable-output"]), translation)
            .map_err(|fault| target.failure(Class::Invalid, fault))?;
        let text = String::from_utf8_lossy(translation);
        let program = builtins::define(&text).map_err(|declaration| target.failure(Class::Builtin, declaration))?;
        let mut runs =
            compilers.iter().map(|&how| self.matches(host::run(&program, &self.launches, how, TRANSLATION_SECONDS)));
        let Some(Err(detail)) = runs.next() else { return Ok(()) };
        if runs.any(|run| run.is_ok()) {
            return Err(
                target.failure(Class::Oracle, format!("the host disagrees with itself on the translation: {detail}"))
            );
        }
        Err(target.failure(Class::Difference, detail))
    }
}
