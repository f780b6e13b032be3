//! The child process that translates, and that a fault may kill.

use std::io::{self, Write};

use anyhow::Result;
use rustix::{
    process::{Resource, Rlimit, getrlimit, setrlimit},
    time::{ClockId, clock_gettime},
};

use crate::{Arguments, cases::Cases};

fn cap(resource: Resource, amount: u64) -> Result<()> {
    Ok(setrlimit(resource, Rlimit { current: Some(amount), ..getrlimit(resource) })?)
}

/// Prints `Ready`, and then a line for each case: its outcome, or a fault.
pub fn run(arguments: &Arguments, first: u64) -> Result<()> {
    let cases = Cases::new(arguments)?;
    cap(Resource::Core, 0)?;
    cap(Resource::As, arguments.mebibytes << 20)?;
    writeln!(io::stdout(), "Ready")?;
    for number in first..cases.numbers().end {
        // Processor time does not depend on what else the machine is doing.
        cap(Resource::Cpu, clock_gettime(ClockId::ProcessCPUTime).tv_sec as u64 + 1 + arguments.seconds)?;
        match mutate::check(&cases.binary(number)?) {
            Ok(outcome) => writeln!(io::stdout(), "{outcome:?}")?,
            Err(fault) => writeln!(io::stdout(), "{}", format!("{fault:#}").replace('\n', " "))?,
        }
    }
    Ok(())
}
