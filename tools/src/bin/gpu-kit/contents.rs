//! Finds what a kit holds. There is no list: a file's place says what it is.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// `kernels/SUITE/CASE/GENERATOR.EXTENSION`, beside the case's `launches` and `expected`.
    Kernel,
    /// `programs/NAME/command`, which checks its own results.
    Program,
    /// `benchmarks/NAME/command`, a program that runs alone and whose output is shown.
    Benchmark,
}

/// What a kernel's file holds.
#[derive(Clone, Copy)]
pub enum Format {
    Ptx,
    Vulkan,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "ptx" => Some(Self::Ptx),
            "spv" => Some(Self::Vulkan),
            _ => None,
        }
    }
}

pub struct Item {
    pub kind: Kind,
    pub path: PathBuf,
    /// The path within the kit.
    pub name: String,
    /// Its row in the table.
    pub group: String,
}

pub fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// A program's `command` has words as for `env`: settings, a file of its folder, and arguments.
pub fn command(folder: &Path) -> Result<Command> {
    let text = read(&folder.join("command"))?;
    let mut words = text.split_whitespace();
    let settings = words.clone().map_while(|word| word.split_once('='));
    let program = words.find(|word| !word.contains('=')).context("its command names no program")?;
    let mut command = Command::new(folder.join(program));
    command.args(words).envs(settings).current_dir(folder);
    Ok(command)
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?;
    let mut paths = listing.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn list(kit: &Path) -> Result<Vec<Item>> {
    let item = |kind, group, path: PathBuf| {
        let name = path.strip_prefix(kit).unwrap_or(&path).display().to_string();
        Item { kind, path, name, group }
    };
    let mut items = Vec::new();
    for suite in entries(&kit.join("kernels"))? {
        for case in entries(&suite)? {
            let modules = entries(&case)?.into_iter().filter(|path| Format::of(path).is_some());
            items.extend(modules.map(|path| item(Kind::Kernel, format!("{}, {}", stem(&suite), stem(&path)), path)));
        }
    }
    for (kind, folder) in [(Kind::Program, "programs"), (Kind::Benchmark, "benchmarks")] {
        items.extend(entries(&kit.join(folder))?.into_iter().map(|path| item(kind, folder.into(), path)));
    }
    Ok(items)
}
