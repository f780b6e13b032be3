//! Parsed flags, and the translation that they ask for.

use std::{
    ffi::{CStr, OsStr, OsString},
    io, iter,
    os::unix::ffi::OsStrExt,
};

use clap::{Parser, error::ContextKind};
use llvm_spirv_rs::{
    Error, ErrorKind, Linking, Result, Warnings,
    flags::{Output, Plan, PtxFlags, SpirvFlags, Task, spelling},
    ptx, to_ptx,
};

/// LLVM IR or PTX to SPIR-V, with the flags of `llvm-spirv-rs`.
pub const LLVM_SPIRV_RS_TO_SPIRV: u32 = 1;
/// SPIR-V to LLVM IR, with the flags of `llvm-spirv-rs -r`.
pub const LLVM_SPIRV_RS_TO_LLVM: u32 = 2;
/// LLVM IR or SPIR-V to PTX or a cubin, with the flags of `llvm-ptx-rs`. Its default is `--containment=helper`.
pub const LLVM_SPIRV_RS_TO_PTX: u32 = 3;
/// SPIR-V to the JSON that `llvm-spirv-rs --report` writes, with the flags of `llvm-spirv-rs -r`.
pub const LLVM_SPIRV_RS_TO_REPORT: u32 = 4;

/// Flags that have been parsed. It never changes.
pub struct Translator(Result<Work>);

enum Work {
    Spirv(Plan),
    Ptx(ptx::Options),
}

pub(crate) struct Module<'a> {
    pub bytes: &'a [u8],
    pub name: Option<String>,
}

impl Translator {
    pub(crate) fn new(direction: u32, words: Result<Vec<&CStr>>) -> Self {
        Self(crate::without_panic(|| Work::new(direction, &words?)))
    }

    pub(crate) fn translate(&self, modules: &[Module<'_>], warnings: &Warnings) -> Result<Output> {
        let work = self.0.as_ref().map_err(Error::clone)?;
        let (first, further) = modules.split_first().ok_or_else(|| invalid("there is no input"))?;
        match work {
            Work::Spirv(plan) => {
                let mut plan = plan.clone();
                add(further, &mut plan.options.linking);
                plan.options.warnings = Some(warnings.clone());
                plan.run(first.bytes)
            }
            Work::Ptx(options) => {
                let mut options = options.clone();
                add(further, &mut options.linking);
                options.warnings = Some(warnings.clone());
                to_ptx(first.bytes, &options).map(Output::Bytes)
            }
        }
    }
}

fn add(further: &[Module<'_>], linking: &mut Linking) {
    for (module, number) in further.iter().zip(2..) {
        linking.add(module.name.clone().unwrap_or_else(|| format!("input {number}")), module.bytes.to_vec());
    }
}

impl Work {
    fn new(direction: u32, words: &[&CStr]) -> Result<Self> {
        let plan = |is_reverse: bool| {
            let first: &[&CStr] = if is_reverse { &[c"-r"] } else { &[] };
            let plan = parse::<SpirvFlags>(&[first, words].concat())?.plan().map_err(bad_value)?;
            if matches!(plan.task, Task::ToLlvm(_)) != is_reverse {
                return Err(invalid("-r contradicts the direction").with_help("leave it out"));
            }
            Ok(plan)
        };
        Ok(match direction {
            LLVM_SPIRV_RS_TO_SPIRV => Self::Spirv(plan(false)?),
            LLVM_SPIRV_RS_TO_LLVM => Self::Spirv(plan(true)?),
            LLVM_SPIRV_RS_TO_PTX => {
                // The command's default forks, and a forked child can wait for a lock that another thread held.
                let flags = parse::<PtxFlags>(&[&[c"--containment=helper"], words].concat())?;
                Self::Ptx(flags.options().map_err(bad_value)?)
            }
            LLVM_SPIRV_RS_TO_REPORT => {
                let mut plan = plan(true)?;
                plan.task = Task::Report;
                Self::Spirv(plan)
            }
            _ => return Err(invalid(format!("there is no direction {direction}"))),
        })
    }
}

/// A word that starts with `@` names no response file here.
fn parse<Flags: Parser>(words: &[&CStr]) -> Result<Flags> {
    let words = words.iter().map(|word| OsStr::from_bytes(word.to_bytes()).to_owned());
    let words = iter::once(OsString::from("llvm_spirv_rs")).chain(words);
    spelling::parse(words, &|_| Err(io::ErrorKind::NotFound.into())).map_err(|error| {
        let text = error.to_string();
        // What follows the first paragraph is about a command line.
        let cause = text.strip_prefix("error: ").and_then(|text| text.split("\n\n").next());
        let cause = cause.unwrap_or("the library prints no help").split_whitespace().collect::<Vec<_>>().join(" ");
        let help = match error.get(ContextKind::SuggestedArg) {
            Some(similar) => format!("a similar flag is {similar}"),
            None => {
                "the command's --help lists the flags; the library takes none that names a file or prints a list".into()
            }
        };
        invalid(cause).with_help(help)
    })
}

fn bad_value(error: anyhow::Error) -> Error {
    error.downcast().unwrap_or_else(|error| invalid(format!("{error:#}")))
}

fn invalid(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidOption, cause)
}
