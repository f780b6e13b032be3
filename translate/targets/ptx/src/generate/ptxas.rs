//! NVIDIA's assembler.

use std::{
    io::{self, Write},
    path::Path,
    process::Command,
};

use common::{Containment, Error, ErrorKind, Result};
use isolate::child::{self, Fate, contents, indented};

use crate::{Options, toolkit::Toolkit};

/// Its files have no names, so that none is left if we are killed.
const INPUT: &str = "/proc/self/fd/0";
const OUTPUT: &str = "/proc/self/fd/1";

/// How far `ptxas` goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Syntax, types, and what the version and the target allow. This takes milliseconds.
    Parse,
    /// Also the sizes of parameters. Functions may be left to the linker.
    Object,
    /// Also the sizes of memories.
    Cubin,
}

/// What `ptxas` said of text that it did not take.
pub struct Rejection {
    pub log: String,
}

pub fn assemble(ptx: &str, toolkit: &Toolkit, options: &Options) -> Result<Vec<u8>> {
    run(&toolkit.ptxas()?, ptx, Stage::Cubin, options)?.map_err(|rejection| rejection.into_error(ptx))
}

/// The outer error is for a `ptxas` that gave no verdict.
pub fn run(
    ptxas: &Path,
    ptx: &str,
    stage: Stage,
    options: &Options,
) -> Result<std::result::Result<Vec<u8>, Rejection>> {
    let target = options.architecture.name;
    let flags = match stage {
        Stage::Parse => vec![format!("--gpu-name=compute_{target}")],
        Stage::Object => vec![format!("--gpu-name=sm_{target}"), "--compile-only".into()],
        Stage::Cubin => vec![format!("--gpu-name=sm_{target}")],
    };
    let attempt = || -> io::Result<_> {
        let (mut input, output, log) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
        input.write_all(ptx.as_bytes())?;
        let mut command = Command::new(ptxas);
        command
            .args(&flags)
            .args([INPUT, "-o", OUTPUT])
            .stdin(input)
            .stdout(output.try_clone()?)
            .stderr(log.try_clone()?);
        // This takes a fork. Without it, `ptxas` finishes its work if we are killed.
        if options.containment != Containment::None {
            child::bound_to_us(&mut command);
        }
        let child = command.spawn()?;
        let fate = child::wait(child.id() as i32, options.time_limit);
        Ok((fate, contents(output)?, String::from_utf8_lossy(&contents(log)?).replace(INPUT, "the PTX")))
    };
    let error = |cause| Error::new(ErrorKind::Toolkit, cause);
    match attempt().map_err(|cause| error(format!("cannot run {}: {cause}", ptxas.display())))? {
        (Fate::Ended(status), output, _) if status.success() => Ok(Ok(output)),
        (Fate::Ended(status), _, log) if status.code().is_some() => Ok(Err(Rejection { log })),
        // Without a status, what it wrote must tell. Only parsing writes nothing when it succeeds.
        (Fate::Unknown, _, log) if log.contains("fatal   :") => Ok(Err(Rejection { log })),
        (Fate::Unknown, output, _) if stage == Stage::Parse || !output.is_empty() => Ok(Ok(output)),
        (Fate::Unknown, _, log) => {
            Err(error(format!("ptxas crashed{}", indented(log.as_bytes()))).with_help("try another toolkit"))
        }
        (Fate::Ended(status), _, log) => {
            Err(error(format!("ptxas crashed ({status}){}", indented(log.as_bytes()))).with_help("try another toolkit"))
        }
        (Fate::TimedOut, ..) => {
            Err(error(format!("ptxas ran past the time limit of {} s", options.time_limit.as_secs_f64()))
                .with_help("raise --time-limit"))
        }
    }
}

impl Rejection {
    /// Whether the fault is with this `ptxas`, which is older than the target or than the text.
    pub fn is_from_older_toolkit(&self) -> bool {
        ["is not defined for option 'gpu-name'", "Unsupported .version"].iter().any(|words| self.log.contains(words))
    }

    pub fn needs_linking(&self) -> bool {
        self.log.contains("Unresolved extern")
    }

    /// Names the function and the instruction at the first line that the log complains of.
    pub fn into_error(self, ptx: &str) -> Error {
        let help = if self.is_from_older_toolkit() {
            "use a later toolkit; `llvm-ptx-rs doctor` says what this one takes"
        } else if self.log.contains(".target") {
            "pass an --arch that has this instruction"
        } else if self.needs_linking() {
            "link its definition into the module first, or pass --emit ptx and link that"
        } else if self.log.contains("too much") || self.log.contains("overflowed") {
            "make the data smaller, or pass it in global memory; dynamic shared memory can be larger than static"
        } else {
            "mend the inline PTX, if this is some; otherwise please report this as a bug, with the input"
        };
        let mut error = Error::new(ErrorKind::Toolkit, format!("ptxas failed{}", indented(self.log.as_bytes())));
        let complaints = self.log.lines().filter(|line| !line.contains("; warning"));
        let mut numbers = complaints.filter_map(|line| line.split_once(", line ")?.1.split_once(';')?.0.parse().ok());
        let lines: Vec<_> = ptx.lines().take(numbers.next().unwrap_or(0)).collect();
        if let Some(line) = lines.last() {
            error = error.at(line.split_whitespace().collect::<Vec<_>>().join(" "));
        }
        let body = lines.iter().rev().take_while(|line| !line.starts_with('}') || line.contains("callseq"));
        if let Some(name) = body.copied().find_map(function_name) {
            error = error.in_function(name);
        }
        error.with_help(help)
    }
}

/// The name in the first line of a kernel or a function. A result's declaration stands before it, in parentheses.
fn function_name(line: &str) -> Option<&str> {
    let rest = line.split_once(".entry ").or(line.split_once(".func "))?.1.trim_start();
    let rest = if rest.starts_with('(') { rest.split_once(')')?.1 } else { rest };
    rest.split(['(', ' ', '\t']).find(|word| !word.is_empty())
}
