//! Lists the files of the crates that `cargo kernels new` copies into a project, since they are on no registry.

use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    let root = fs::canonicalize("..")?;
    let crates = ["build", "device", "drivers", "host", "macros"].iter().map(|name| root.join(name));
    let mut pending: Vec<_> = crates.flat_map(|folder| [folder.join("Cargo.toml"), folder.join("src")]).collect();
    pending.iter().for_each(|path| println!("cargo::rerun-if-changed={}", path.display()));
    let mut rows = Vec::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            for entry in fs::read_dir(path)? {
                pending.push(entry?.path());
            }
        } else {
            rows.push(format!("({:?}, include_str!({path:?}))", path.strip_prefix(&root)?));
        }
    }
    rows.sort();
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("sdk.rs"), format!("&[{}]", rows.join(",")))?)
}
