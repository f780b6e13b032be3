//! Finds what a kit holds. There is no list: a file's place says what it is.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// `kernels/SUITE/CASE/GENERATOR.EXTENSION`, beside the case's `launches` and `expected`.
    Kernel,
    /// `programs/NAME/command`, which checks its own results, and runs through each API.
    Program,
    /// `benchmarks/NAME/command`, a program that runs alone and whose output is shown.
    Benchmark,
}

/// What a kernel's file holds, or the form of its bundle that a program runs.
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

    /// As `KERNELS_DEVICE` names it.
    fn api(self) -> &'static str {
        match self {
            Self::Ptx => "cuda",
            Self::Vulkan => "vulkan",
        }
    }
}

pub struct Item {
    pub kind: Kind,
    pub format: Format,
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
pub fn command(Item { path: folder, format, .. }: &Item) -> Result<Command> {
    let text = read(&folder.join("command"))?;
    let mut words = text.split_whitespace();
    let settings = words.clone().map_while(|word| word.split_once('='));
    let program = words.find(|word| !word.contains('=')).context("its command names no program")?;
    let mut command = Command::new(folder.join(program));
    command.args(words).env("KERNELS_DEVICE", format.api()).envs(settings).current_dir(folder);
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
    let item = |kind, format, group, path: PathBuf| {
        let name = path.strip_prefix(kit).unwrap_or(&path).display().to_string();
        Item { kind, format, path, name, group }
    };
    let mut items = Vec::new();
    for suite in entries(&kit.join("kernels"))? {
        for case in entries(&suite)? {
            for path in entries(&case)? {
                if let Some(format) = Format::of(&path) {
                    items.push(item(Kind::Kernel, format, format!("{}, {}", stem(&suite), stem(&path)), path));
                }
            }
        }
    }
    for path in entries(&kit.join("programs"))? {
        for format in [Format::Ptx, Format::Vulkan] {
            let mut program = item(Kind::Program, format, format!("programs, {}", format.api()), path.clone());
            program.name += &format!("/{}", format.api());
            items.push(program);
        }
    }
    for path in entries(&kit.join("benchmarks"))? {
        items.push(item(Kind::Benchmark, Format::Ptx, "benchmarks".into(), path));
    }
    Ok(items)
}
