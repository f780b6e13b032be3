//! `cargo kernels new`

use std::{fs, path::Path};

use anyhow::{Result, ensure};
use cargo_metadata::MetadataCommand;

use crate::{
    cargo::cargo,
    progress,
    sdk::{self, write},
    toolchain::output,
};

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
    // Cargo refuses two copies in one build, so a project within another shares that one's.
    let has_sdk = |folder: &&Path| folder.join("Cargo.toml").exists() && folder.join(sdk::FOLDER).is_dir();
    let root = root.ancestors().find(has_sdk).unwrap_or(&root);
    let sdk = root.join(sdk::FOLDER);
    if !sdk.exists() {
        sdk::copy_to(&sdk)?;
    }

    let relative = "../".repeat(project.strip_prefix(root)?.components().count()) + sdk::FOLDER;
    let dependencies = include_str!("../template/dependencies.toml").replace("SDK", &relative);
    let heading = "[dependencies]\n";
    write(&manifest, &fs::read_to_string(&manifest)?.replacen(heading, &format!("{heading}{dependencies}"), 1))?;
    // A new project starts as the first example.
    write(&project.join("build.rs"), include_str!("../../examples/build.rs"))?;
    write(&project.join("src/lib.rs"), include_str!("../../examples/vector-add/src/lib.rs"))?;
    // The workspace may have its SDK from the first release.
    let is_current = sdk.join("host/src/kernels.rs").exists();
    let main = match is_current {
        true => include_str!("../../examples/vector-add/src/main.rs"),
        false => include_str!("../template/first-release.rs"),
    };
    write(&project.join("src/main.rs"), &main.replace("vector_add", &crate_name))?;
    if is_current {
        let test = include_str!("../../examples/vector-add/tests/add.rs");
        write(&project.join("tests/add.rs"), &test.replace("vector_add", &crate_name))?;
    } else {
        eprintln!("warning: {} is from an earlier release; `cargo kernels update` replaces it", sdk.display());
    }
    progress("Created", format_args!("`{name}`; next: cd {} && cargo kernels run", path.display()));
    Ok(())
}
