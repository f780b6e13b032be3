//! The steps that the flags of `llvm-spirv-rs` ask for.

use std::{borrow::Cow, path::PathBuf};

use common::{Error, ErrorKind, Linking, Options, Result};

use crate::{
    Encoding, OptLevel,
    helper::{self, Job},
    optimize,
    output::Output,
    task::Task,
};

#[derive(Clone)]
pub struct Plan {
    pub task: Task,
    pub options: Options,
    pub(super) level: Option<OptLevel>,
    pub(super) helper: Option<PathBuf>,
    pub(super) verifies_passes: bool,
}

impl Plan {
    /// For a program that may have LLVM's optimiser in it. Inlining keeps that out of the others.
    #[inline]
    pub fn run(self, input: &[u8]) -> Result<Output> {
        let optimized = self.level.map(|level| optimize(input, level, Encoding::Binary, &self.options));
        self.translate(input, optimized.transpose()?)
    }

    /// For a program that must start quickly. Only a run that optimises then pays for loading LLVM's passes.
    pub fn run_with_optimizer_in_helper(self, input: &[u8]) -> Result<Output> {
        let job = self.level.map(|level| Job::Optimize(level, Encoding::Binary, self.options.clone()));
        let optimized = job.map(|job| helper::call(self.helper.as_deref(), job, input));
        self.translate(input, optimized.transpose()?)
    }

    fn translate(mut self, input: &[u8], optimized: Option<Vec<u8>>) -> Result<Output> {
        let reads_program = matches!(self.task, Task::ToSpirv(_) | Task::Regularize(_) | Task::LegalIr { .. });
        if !reads_program && !self.options.linking.modules().is_empty() {
            return Err(Error::new(
                ErrorKind::InvalidOption,
                "-r, --to-text, --to-binary and a report take one module, whole",
            )
            .with_help("link modules with spirv-link first"));
        }
        if optimized.is_some() {
            self.options.linking = Linking::default();
        }
        let input = optimized.map_or(Cow::Borrowed(input), Cow::Owned);
        if self.verifies_passes && reads_program {
            Task::LegalIr { stop_after: None }.run(&input, &self.options)?;
            self.options.print_after.clear();
        }
        self.task.run(&input, &self.options)
    }
}
