//! `cargo kernels new`

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use cargo_metadata::MetadataCommand;

use crate::{cargo::cargo, progress, toolchain::output};

/// Our crates are on no registry, so a workspace gets a copy, which keeps it whole on any machine.
const SDK: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sdk.rs"));
const SDK_FOLDER: &str = "kernels-sdk";

fn write(path: &Path, text: &str) -> Result<()> {
    let made = path.parent().map_or(Ok(()), fs::create_dir_all);
    made.and_then(|()| fs::write(path, text)).with_context(|| format!("cannot write {}", path.display()))
}

pub fn create(path: &Path) -> Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let crate_name = name.replace('-', "_");
    let ours = ["kernels_build", "kernels_device", "kernels_drivers", "kernels_host", "kernels_macros"];
    ensure!(!ours.contains(&&*crate_name), "`{name}` is the name of a crate that the project will depend on");
    // Cargo checks the name, joins a workspace and starts version control, as the user is used to.
    output(cargo().args(["new", "--lib", "--quiet", "--edition=2024", "--"]).arg(path))?;
    let project = fs::canonicalize(path)?;
    let manifest = project.join("Cargo.toml");
    let root = MetadataCommand::new().manifest_path(&manifest).no_deps().exec()?.workspace_root.into_std_path_buf();
    let sdk = root.join(SDK_FOLDER);
    if !sdk.exists() {
        SDK.iter().try_for_each(|(file, text)| write(&sdk.join(file), text))?;
    }

    let relative = "../".repeat(project.strip_prefix(&root)?.components().count()) + SDK_FOLDER;
    let dependencies = include_str!("../template/dependencies.toml").replace("SDK", &relative);
    let heading = "[dependencies]\n";
    write(&manifest, &fs::read_to_string(&manifest)?.replacen(heading, &format!("{heading}{dependencies}"), 1))?;
    // A new project starts as the first example.
    write(&project.join("build.rs"), include_str!("../../examples/build.rs"))?;
    write(&project.join("src/lib.rs"), include_str!("../../examples/vector-add/src/lib.rs"))?;
    let mut main = include_str!("../../examples/vector-add/src/main.rs").replace("vector_add", &crate_name);
    // The workspace may have its SDK from a release that could not choose a device by the bundle.
    if !fs::read_to_string(sdk.join("host/src/device.rs")).is_ok_and(|source| source.contains("fn best_for")) {
        main = main.replace("best_for(bundle)", "best()");
    }
    write(&project.join("src/main.rs"), &main)?;
    progress("Created", format_args!("`{name}`; next: cd {} && cargo kernels run", path.display()));
    Ok(())
}
