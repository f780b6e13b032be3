//! What a build leaves, so that the next can tell whether anything changed.

use std::{
    fs,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    path::Path,
};

use anyhow::Result;
use llvm_spirv_rs::ptx;

#[derive(Default)]
pub struct Stamp {
    hash: String,
    /// The extension of each file that was written.
    pub outputs: Vec<String>,
    /// They are shown again while the build is fresh, as cargo does. Each is one line.
    pub warnings: Vec<String>,
}

impl Stamp {
    pub fn new(inputs: impl Hash, outputs: Vec<String>, warnings: Vec<String>) -> Self {
        let mut stamp = Self { hash: String::new(), outputs, warnings };
        stamp.hash = stamp.hash_of(inputs);
        stamp
    }

    /// A file that is missing or damaged gives a stamp that matches nothing.
    pub fn read(path: &Path) -> Self {
        let text = fs::read_to_string(path).unwrap_or_default();
        let mut lines = text.lines().map(str::to_owned);
        let (hash, outputs) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
        Self { hash, outputs: outputs.split_whitespace().map(str::to_owned).collect(), warnings: lines.collect() }
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        Ok(fs::write(path, format!("{}\n{}\n{}", self.hash, self.outputs.join(" "), self.warnings.join("\n")))?)
    }

    pub fn matches(&self, inputs: impl Hash) -> bool {
        self.hash == self.hash_of(inputs)
    }

    /// A build that warned, and has no PTX, is stale once a toolkit is installed.
    fn hash_of(&self, inputs: impl Hash) -> String {
        let lacks_toolkit = !self.warnings.is_empty() && !self.outputs.iter().any(|output| output.ends_with(".ptx"));
        let toolkit = lacks_toolkit.then(|| ptx::doctor(None).report);
        format!("{:016x}", BuildHasherDefault::<DefaultHasher>::default().hash_one((inputs, toolkit)))
    }
}
