//! Compares standard input with a golden file.

use std::path::PathBuf;
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use similar::TextDiff;

/// Compares standard input with a golden file, and shows a diff if they differ.
#[derive(Parser)]
struct Arguments {
    golden: PathBuf,
    /// Rewrite the golden file instead.
    #[arg(long, env = "BLESS")]
    bless: bool,
}

fn main() -> Result<()> {
    let Arguments { golden, bless } = Arguments::parse();
    let name = golden.display().to_string();
    let actual = io::read_to_string(io::stdin())?;
    // A command that fails earlier in the pipe prints nothing, and must not erase the golden file.
    ensure!(!actual.is_empty(), "there is no input to compare with {name}");
    if bless {
        return fs::write(&golden, actual).with_context(|| format!("cannot write {name}"));
    }
    let expected = fs::read_to_string(&golden).with_context(|| format!("cannot read {name}; -Dbless creates it"))?;
    if actual != expected {
        print!("{}", TextDiff::from_lines(&expected, &actual).unified_diff().header(&name, "actual"));
        bail!("the output differs from {name}; if it is right, run lit with -Dbless");
    }
    Ok(())
}
