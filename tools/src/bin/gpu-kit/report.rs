//! The text that a user pastes into a bug report.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::contents::Kind;
use crate::schedule::{Outcome, Record};

/// A driver that refuses everything would otherwise fill pages.
const MOST_FAILURES: usize = 20;

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
    skipped: usize,
    time: Duration,
}

fn tally<'a>(records: impl IntoIterator<Item = &'a Record<'a>>) -> Tally {
    let mut tally = Tally::default();
    for record in records {
        tally.time += record.time;
        match record.outcome {
            Outcome::Passed { .. } => tally.passed += 1,
            Outcome::Failed { .. } => tally.failed += 1,
            Outcome::Skipped { .. } => tally.skipped += 1,
        }
    }
    tally
}

pub fn is_success(records: &[Record<'_>]) -> bool {
    let Tally { passed, failed, .. } = tally(records);
    passed > 0 && failed == 0
}

fn table(records: &[Record<'_>]) -> String {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for record in records {
        groups.entry((record.item.kind, &record.item.group)).or_default().push(record);
    }
    let width = groups.keys().map(|(_, name)| name.len()).max().unwrap_or(0);
    let mut text = format!("{:width$}  passed  failed  skipped  seconds\n", "");
    for ((_, name), members) in groups {
        let Tally { passed, failed, skipped, time } = tally(members);
        text += &format!("{name:width$}  {passed:6}  {failed:6}  {skipped:7}  {:7.1}\n", time.as_secs_f64());
    }
    text
}

/// The details of each outcome, indented under a heading.
fn details(records: &[Record<'_>]) -> Vec<String> {
    let (mut skips, mut failures, mut benchmarks) = (BTreeMap::<_, usize>::new(), Vec::new(), Vec::new());
    let indented = |text: &str| text.trim_end().replace('\n', "\n    ");
    for Record { item, outcome, .. } in records {
        match outcome {
            Outcome::Skipped { reason } => *skips.entry((&item.group, reason)).or_default() += 1,
            Outcome::Failed { reason } => failures.push(format!("{}: {}", item.name, indented(reason))),
            Outcome::Passed { output } if item.kind == Kind::Benchmark => {
                benchmarks.push(format!("{}: {}", item.name, indented(output)));
            }
            Outcome::Passed { .. } => {}
        }
    }
    if failures.len() > MOST_FAILURES {
        let rest = failures.split_off(MOST_FAILURES).len();
        failures.push(format!("and {rest} more; --only shows them"));
    }
    let skips = skips.into_iter().map(|((group, reason), count)| format!("{count} of {group}: {reason}")).collect();
    let slowest = records.iter().max_by_key(|record| record.time);
    let slowest = slowest.map(|it| format!("{}: {:.1} s", it.item.name, it.time.as_secs_f64())).into_iter().collect();
    let sections = [("Skipped", skips), ("Failed", failures), ("Benchmarks", benchmarks), ("Slowest", slowest)];
    let sections = sections.into_iter().filter(|(_, lines)| !lines.is_empty());
    sections.map(|(heading, lines)| format!("{heading}\n  {}\n", lines.join("\n  "))).collect()
}

pub fn text(records: &[Record<'_>], elapsed: Duration) -> String {
    let Tally { passed, failed, skipped, .. } = tally(records);
    let (verdict, seconds) = (if is_success(records) { "PASS" } else { "FAIL" }, elapsed.as_secs());
    let last = format!("{verdict}: {passed} passed, {failed} failed and {skipped} skipped in {seconds} s\n");
    [vec![table(records)], details(records), vec![last]].concat().join("\n")
}
