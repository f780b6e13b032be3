//! Writes a command's man pages and shell completions.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use clap::Command;
use clap_complete::Shell;

/// Writes them where `man` and the shells look within `share`, a folder such as `/usr/local/share`.
pub fn write(command: Command, share: &Path) -> Result<()> {
    // A second line, such as LLVM's version, would break the title of a man page.
    let mut command = command.version(env!("CARGO_PKG_VERSION"));
    let name = command.get_name().to_owned();
    let pages = share.join("man/man1");
    fs::create_dir_all(&pages)
        .and_then(|()| clap_mangen::generate_to(command.clone(), &pages))
        .with_context(|| format!("cannot write to {}", pages.display()))?;

    for (shell, folder, file) in [
        (Shell::Bash, "bash-completion/completions", name.clone()),
        (Shell::Zsh, "zsh/site-functions", format!("_{name}")),
        (Shell::Fish, "fish/vendor_completions.d", format!("{name}.fish")),
    ] {
        let (folder, mut script) = (share.join(folder), Vec::new());
        clap_complete::generate(shell, &mut command, &name, &mut script);
        fs::create_dir_all(&folder)
            .and_then(|()| fs::write(folder.join(file), script))
            .with_context(|| format!("cannot write to {}", folder.display()))?;
    }
    Ok(())
}
