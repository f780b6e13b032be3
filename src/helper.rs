//! What passes between a caller and its helper process. Both are of one release, so the format is free to change.

use std::{
    io::{self, BufWriter, Write},
    path::Path,
};

use common::{Containment, Error, ErrorKind, Options, Result, Warnings};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::{Encoding, OptLevel, optimize, output::Output, ptx, task::Task, to_ptx};

/// A call of the library, but for its input.
#[derive(Serialize, Deserialize)]
pub enum Job {
    Translate(Task, Options),
    Optimize(OptLevel, Encoding, Options),
    Compile(ptx::Options),
}

#[derive(Serialize, Deserialize)]
struct Request {
    job: Job,
    input: ByteBuf,
}

#[derive(Serialize, Deserialize)]
struct Answer {
    outcome: Result<ByteBuf>,
    warnings: Vec<Error>,
}

/// It comes before the request. A helper with another LLVM would write IR that the caller did not ask for.
fn release() -> String {
    format!("{} with LLVM {}", env!("CARGO_PKG_VERSION"), llvm::VERSION)
}

pub fn call(program: Option<&Path>, job: Job, input: &[u8]) -> Result<Vec<u8>> {
    let warnings = match &job {
        Job::Translate(_, options) | Job::Optimize(.., options) => options.warnings.clone(),
        Job::Compile(options) => options.warnings.clone(),
    };
    let mut request = Vec::new();
    ciborium::into_writer(&release(), &mut request)
        .and_then(|()| ciborium::into_writer(&Request { job, input: input.to_vec().into() }, &mut request))
        .map_err(|cause| Error::new(ErrorKind::InvalidOption, format!("cannot tell the helper: {cause}")))?;
    let answer: Answer = isolate::helper::call(program, &request, |bytes| ciborium::from_reader(bytes).ok())?;
    if let Some(warnings) = warnings {
        answer.warnings.into_iter().for_each(|warning| warnings.add(warning));
    }
    answer.outcome.map(ByteBuf::into_vec)
}

/// The helper's side: answers one request from the process `parent`, over the standard streams.
// Inlining keeps LLVM's optimiser and code generator out of the other programs.
#[inline]
pub fn serve(parent: u32) -> io::Result<()> {
    isolate::helper::attach(parent);
    let warnings = Warnings::default();
    let outcome = read_request().and_then(|Request { job, input }| match job {
        Job::Translate(task, options) => task.run(&input, &here(options, &warnings)).map(Output::into_bytes),
        Job::Optimize(level, encoding, options) => optimize(&input, level, encoding, &here(options, &warnings)),
        Job::Compile(mut options) => {
            (options.containment, options.warnings) = (Containment::InProcess, Some(warnings.clone()));
            to_ptx(&input, &options)
        }
    });
    write_answer(&Answer { outcome: outcome.map(ByteBuf::from), warnings: warnings.take() })
}

fn here(mut options: Options, warnings: &Warnings) -> Options {
    (options.containment, options.warnings) = (Containment::InProcess, Some(warnings.clone()));
    options
}

fn read_request() -> Result<Request> {
    let mismatch = |what: String| {
        Error::new(ErrorKind::Toolkit, format!("the helper llvm-ptx-rs is release {}, and {what}", release()))
            .with_help("install both from one build, or name the right one with --helper")
    };
    let unreadable = |cause| mismatch(format!("cannot read the request: {cause}"));
    let mut stream = io::stdin().lock();
    let callers: String = ciborium::from_reader(&mut stream).map_err(unreadable)?;
    if callers != release() {
        return Err(mismatch(format!("its caller {callers}")));
    }
    ciborium::from_reader(stream).map_err(unreadable)
}

fn write_answer(answer: &Answer) -> io::Result<()> {
    let mut stream = BufWriter::new(io::stdout().lock());
    ciborium::into_writer(answer, &mut stream).map_err(io::Error::other)?;
    stream.flush()
}
