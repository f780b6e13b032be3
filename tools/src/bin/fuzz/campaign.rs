//! Checks many programs, a module of them at a time, and reports the failures.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::check::{Checker, Target};
use crate::failure::{Class, Failure};
use crate::source::Source;
use crate::{Arguments, process, reduce};

/// The host fails on a few programs. If it fails on more than one in this many, too little was tested to pass.
const ORACLE_TOLERANCE: usize = 4;

struct Campaign<'a> {
    arguments: &'a Arguments,
    checker: Checker,
    passed: AtomicUsize,
    failed: Mutex<BTreeMap<Class, usize>>,
}

/// Does what the command line asks, and returns whether all was well.
pub fn run(arguments: &Arguments) -> Result<bool> {
    let Arguments { programs, checks, .. } = arguments;
    let launches = checks.launches.unwrap_or(match programs.source {
        Source::Ir => 8,
        Source::Threads => 4,
        Source::Csmith | Source::Exhaustive => 1,
    });
    let checker = Checker {
        targets: checks.against.clone(),
        launches,
        translator: checks.translator.clone(),
        translator_flags: checks.translator_flags.clone(),
        ptx_translator: checks.ptx_translator.clone(),
    };
    if arguments.print {
        print!("{}", programs.module(&[arguments.seed], checker.limits())?);
        return Ok(true);
    }
    for &target in &checker.targets {
        ensure!(
            can_run(target, programs.source),
            "--against {} cannot run the programs of --source {}",
            crate::name(&target),
            crate::name(&programs.source)
        );
    }
    let read = |path: &Path| fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()));
    if let (Some(path), Some(signature)) = (&arguments.replay, &arguments.fails_with) {
        return Ok(reduce::is_interesting(&read(path)?, signature, &checker));
    }
    process::pipe(process::tool("opt").arg("--version"), &[])
        .context("LLVM's tools must be on PATH; use scripts/fuzz")?;
    let campaign = Campaign { arguments, checker, passed: 0.into(), failed: Mutex::default() };
    let start = Instant::now();
    match &arguments.replay {
        Some(path) => match campaign.checker.judge(&read(path)?) {
            Ok(()) => campaign.pass(1),
            Err(failure) => campaign.report(path, &failure)?,
        },
        None => campaign.check_all()?,
    }
    let (passed, failed) = (campaign.passed.load(Relaxed), campaign.failed().clone());
    let counts: String = failed.iter().map(|(class, count)| format!(", {count} {}", crate::name(class))).collect();
    println!("{passed} passed{counts}, in {:.1} s", start.elapsed().as_secs_f32());
    let unjudged = failed.get(&Class::Oracle).copied().unwrap_or(0);
    Ok(campaign.faults() == 0 && unjudged * ORACLE_TOLERANCE <= passed + unjudged)
}

fn can_run(target: Target, source: Source) -> bool {
    match source {
        // The host has no threads for OpenCL's builtins, and sm_75 has no `redux`.
        Source::Threads => !matches!(target, Target::Legal | Target::Roundtrip | Target::LibnvvmSm75),
        // Its programs all have writable variables.
        Source::Csmith => target != Target::Core,
        Source::Ir | Source::Exhaustive => true,
    }
}

impl Campaign<'_> {
    fn failed(&self) -> MutexGuard<'_, BTreeMap<Class, usize>> {
        self.failed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many failures are the translator's.
    fn faults(&self) -> usize {
        self.failed().iter().filter(|(class, _)| **class != Class::Oracle).map(|(_, count)| count).sum()
    }

    fn pass(&self, programs: usize) {
        self.passed.fetch_add(programs, Relaxed);
    }

    /// The seeds, in groups that can share a module.
    fn batches(&self) -> Vec<Vec<u64>> {
        let Arguments { programs, seed, count, batch, .. } = self.arguments;
        let count = count.unwrap_or(if programs.source == Source::Exhaustive { u64::MAX } else { 100 });
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for seed in (*seed..seed.saturating_add(count)).take_while(|&seed| programs.exists(seed)) {
            groups.entry(programs.setting(seed)).or_default().push(seed);
        }
        let size = if programs.source == Source::Csmith { 1 } else { usize::from(*batch) };
        let mut batches: Vec<_> = groups.values().flat_map(|seeds| seeds.chunks(size)).map(<[_]>::to_vec).collect();
        batches.sort();
        batches
    }

    fn check_all(&self) -> Result<()> {
        let (batches, next) = (self.batches(), AtomicUsize::new(0));
        let work = || {
            while let Some(seeds) = batches.get(next.fetch_add(1, Relaxed)) {
                self.bisect(seeds)?;
            }
            Ok(())
        };
        thread::scope(|scope| {
            let workers: Vec<_> = (0..self.arguments.jobs).map(|_| scope.spawn(work)).collect();
            workers.into_iter().try_for_each(|worker| worker.join().expect("a worker panicked"))
        })
    }

    /// Checks the programs of `seeds`, and returns whether all passed.
    fn bisect(&self, seeds: &[u64]) -> Result<bool> {
        if self.faults() >= self.arguments.max_failures {
            return Ok(false);
        }
        if seeds.len() == 1 {
            let passed = self.judge(seeds)?;
            self.pass(passed.into());
            return Ok(passed);
        }
        if self
            .arguments
            .programs
            .module(seeds, self.checker.limits())
            .is_ok_and(|module| self.checker.screen(&module).is_ok())
        {
            self.pass(seeds.len());
            return Ok(true);
        }
        let (left, right) = seeds.split_at(seeds.len() / 2);
        // If both halves pass, the failure needs them together.
        Ok(self.bisect(left)? & self.bisect(right)? && self.judge(seeds)?)
    }

    /// Checks one module with care, and saves it if it fails.
    fn judge(&self, seeds: &[u64]) -> Result<bool> {
        let (module, outcome) = match self.arguments.programs.module(seeds, self.checker.limits()) {
            Ok(module) => {
                let outcome = self.checker.judge(&module);
                (module, outcome)
            }
            Err(fault) => {
                (String::new(), Err(Failure { class: Class::Oracle, target: Target::Oracle, detail: fault.message }))
            }
        };
        let Err(failure) = outcome else { return Ok(true) };
        let path = self.arguments.out.join(format!("{}-{}.ll", crate::name(&failure.class), seeds[0]));
        let comment: String = failure.to_string().lines().map(|line| format!("; {line}\n")).collect();
        fs::create_dir_all(&self.arguments.out)
            .and_then(|()| fs::write(&path, comment + &module))
            .with_context(|| format!("cannot write {}", path.display()))?;
        self.report(&path, &failure)?;
        Ok(false)
    }

    fn report(&self, path: &Path, failure: &Failure) -> Result<()> {
        *self.failed().entry(failure.class).or_default() += 1;
        println!("{}: {}", path.display(), failure.to_string().replace('\n', "\n    "));
        if self.arguments.reduce && (failure.class != Class::Oracle || self.checker.targets.contains(&Target::Oracle)) {
            match reduce::reduce(path, failure, &self.checker) {
                Ok(reduced) => println!("    reduced to {}", reduced.display()),
                Err(error) => println!("    not reduced: {error}"),
            }
        }
        Ok(())
    }
}
