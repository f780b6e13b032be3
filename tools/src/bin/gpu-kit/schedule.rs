//! Runs every item within the time limit, and judges it.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{num::NonZero, panic, thread};

use anyhow::{Result, ensure};

use crate::child::Child;
use crate::contents::{self, Item, Kind, read};
use crate::worker::Worker;
use crate::{compare, machine::Machine};

#[derive(Clone, Copy)]
pub struct Limits {
    pub end: Instant,
    pub each: Duration,
}

pub enum Outcome {
    Passed { output: String },
    Failed { reason: String },
    Skipped { reason: String },
}

pub struct Record<'a> {
    pub item: &'a Item,
    pub outcome: Outcome,
    pub time: Duration,
}

struct Run<'a> {
    runner: &'a Path,
    machine: &'a Machine,
    limits: Limits,
}

impl Run<'_> {
    fn judge(&self, item: &Item, worker: &mut Worker<'_>) -> Result<Outcome> {
        if let Some(reason) = self.machine.obstacle(item)? {
            return Ok(Outcome::Skipped { reason });
        }
        ensure!(Instant::now() < self.limits.end, "the time limit passed before its turn");
        let deadline = self.limits.end.min(Instant::now() + self.limits.each);
        if item.kind == Kind::Kernel {
            let output = worker.run(&item.path, deadline)?;
            compare::check(&output, &read(&item.path.with_file_name("expected"))?)?;
            return Ok(Outcome::Passed { output });
        }
        Ok(Outcome::Passed { output: Child::start(contents::command(item)?)?.read(None, deadline)? })
    }

    fn all<'i>(&self, items: &[&'i Item], jobs: usize) -> Vec<Record<'i>> {
        let next = AtomicUsize::new(0);
        let work = || {
            let (mut worker, mut records) = (Worker::new(self.runner), Vec::new());
            while let Some(&item) = items.get(next.fetch_add(1, Ordering::Relaxed)) {
                let (started, failed) = (Instant::now(), |error| Outcome::Failed { reason: format!("{error:#}") });
                let outcome = self.judge(item, &mut worker).unwrap_or_else(failed);
                records.push(Record { item, outcome, time: started.elapsed() });
            }
            records
        };
        thread::scope(|scope| {
            let threads: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
            threads.into_iter().flat_map(|it| it.join().unwrap_or_else(|cause| panic::resume_unwind(cause))).collect()
        })
    }
}

pub fn run<'i>(
    items: &'i [Item],
    runner: &Path,
    machine: &Machine,
    jobs: NonZero<usize>,
    limits: Limits,
) -> Vec<Record<'i>> {
    let (run, mut records) = (Run { runner, machine, limits }, Vec::new());
    for (kind, jobs) in [(Kind::Kernel, jobs.get()), (Kind::Program, jobs.get()), (Kind::Benchmark, 1)] {
        records.extend(run.all(&items.iter().filter(|item| item.kind == kind).collect::<Vec<_>>(), jobs));
    }
    records.sort_by_key(|record| &record.item.name);
    records
}
