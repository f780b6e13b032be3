//! The ways in which a check fails.

use std::fmt;

use clap::ValueEnum;

use crate::check::Target;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Class {
    /// The translation computes something else, or does not run.
    Difference,
    /// The translator reported an error.
    Refusal,
    /// The translator's output fails spirv-val, ptxas or LLVM's verifier.
    Invalid,
    /// The translator panicked, was killed or ran out of time.
    Crash,
    /// The translation calls a builtin that `builtins.rs` cannot define for the host.
    Builtin,
    /// Not the translator's fault: the host fails on the program, or disagrees with itself.
    Oracle,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub class: Class,
    pub target: Target,
    pub detail: String,
}

impl Failure {
    /// What stays the same while a program shrinks: all but the numbers and values in the first line.
    pub fn signature(&self) -> String {
        let first_line = self.detail.lines().next().unwrap_or_default();
        let words = first_line.split(' ').filter(|word| word.chars().all(|c| c.is_ascii_alphabetic() || c == ':'));
        format!("{} {} {}", crate::name(&self.class), crate::name(&self.target), words.collect::<Vec<_>>().join(" "))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}): {}", crate::name(&self.class), crate::name(&self.target), self.detail)
    }
}
