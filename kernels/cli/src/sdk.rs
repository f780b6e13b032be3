//! Our crates are on no registry, so a workspace gets a copy, which keeps it whole on any machine.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use cargo_metadata::MetadataCommand;

use crate::{cargo::cargo, progress, toolchain::output};

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sdk.rs"));
pub const FOLDER: &str = "kernels-sdk";

pub fn write(path: &Path, text: &str) -> Result<()> {
    let made = path.parent().map_or(Ok(()), fs::create_dir_all);
    made.and_then(|()| fs::write(path, text)).with_context(|| format!("cannot write {}", path.display()))
}

pub fn copy_to(folder: &Path) -> Result<()> {
    FILES.iter().try_for_each(|(file, text)| write(&folder.join(file), text))
}

/// `cargo kernels update`
pub fn update(manifest: Option<&Path>) -> Result<()> {
    let mut query = MetadataCommand::new();
    query.no_deps().other_options(Vec::from_iter(manifest.map(|path| format!("--manifest-path={}", path.display()))));
    let root = PathBuf::from(query.exec()?.workspace_root);
    let sdk = root.join(FOLDER);
    ensure!(sdk.is_dir(), "{} has no {FOLDER} folder to update", root.display());
    if FILES.iter().all(|(file, text)| fs::read_to_string(sdk.join(file)).is_ok_and(|own| own == *text)) {
        progress("Fresh", sdk.display());
        return Ok(());
    }
    // The old copy may have the user's own changes, so it is kept.
    let unused = (1..).map(|number| root.join(format!("{FOLDER}.old{number}"))).find(|path| !path.exists());
    let (old, work) = (unused.context("there is no free name")?, tempfile::tempdir_in(&root)?);
    copy_to(&work.path().join(FOLDER))?;
    fs::rename(&sdk, &old).with_context(|| format!("cannot move {}", sdk.display()))?;
    fs::rename(work.path().join(FOLDER), &sdk).with_context(|| format!("cannot write {}", sdk.display()))?;
    progress("Updated", format_args!("{}; the old copy is {}, which can be deleted", sdk.display(), old.display()));
    // The new crates have other dependencies, which a build with `--locked` would refuse to add.
    output(cargo().args(["update", "--workspace", "--quiet"]).current_dir(root)).map(drop)
}
