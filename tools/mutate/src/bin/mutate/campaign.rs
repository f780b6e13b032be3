//! Runs the cases in child processes, and starts another whenever one dies.

use std::{
    env,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

use crate::{Arguments, cases::Cases};

/// As a worker prints them.
const OUTCOMES: [&str; 3] = ["Refused", "Translated", "Returned"];

struct Campaign<'a> {
    arguments: &'a Arguments,
    cases: Cases,
    next: u64,
    outcomes: [u64; OUTCOMES.len()],
    failures: u64,
}

/// Gives the number of failures.
pub fn run(arguments: &Arguments) -> Result<u64> {
    let cases = Cases::new(arguments)?;
    let numbers = cases.numbers();
    let mut campaign = Campaign { arguments, cases, next: numbers.start, outcomes: [0; _], failures: 0 };
    while !campaign.is_over() {
        campaign.run_worker()?;
    }
    let Campaign { next, outcomes: [refused, translated, returned], failures, .. } = campaign;
    let (count, translated) = (next - numbers.start, translated + returned);
    println!("{count} cases: {refused} refused, {translated} translated ({returned} also back), {failures} failed");
    Ok(failures)
}

impl Campaign<'_> {
    fn is_over(&self) -> bool {
        self.next == self.cases.numbers().end || self.failures >= self.arguments.max_failures
    }

    fn run_worker(&mut self) -> Result<()> {
        let mut command = Command::new(env::current_exe()?);
        command.arg(format!("--work-from={}", self.next)).args(env::args_os().skip(1));
        let mut worker = command.stdout(Stdio::piped()).spawn()?;
        let mut lines = BufReader::new(worker.stdout.take().context("the worker has no output")?).lines();
        ensure!(lines.next().transpose()?.as_deref() == Some("Ready"), "the worker did not start");
        while !self.is_over() {
            let Some(line) = lines.next().transpose()? else { return self.fail(&worker.wait()?.to_string()) };
            match OUTCOMES.iter().position(|outcome| *outcome == line) {
                Some(index) => (self.outcomes[index], self.next) = (self.outcomes[index] + 1, self.next + 1),
                None => self.fail(&line)?,
            }
        }
        worker.kill()?;
        worker.wait()?;
        Ok(())
    }

    fn fail(&mut self, fault: &str) -> Result<()> {
        let path = self.cases.save(self.next, &self.arguments.out)?;
        println!("{}: {fault}\n  flags: {}", path.display(), mutate::flags(&self.cases.binary(self.next)?));
        (self.failures, self.next) = (self.failures + 1, self.next + 1);
        Ok(())
    }
}
