//! Compiles kernels under plain `cargo build`, for `kernels_host::bundle!()` to include. It runs the installed
//! `cargo-kernels`, so a build never compiles or links LLVM.
//!
//! ```no_run
//! // In build.rs:
//! kernels_build::build();
//! ```
//!
//! `KERNELS_TARGET` and `KERNELS_ARCH` stand for `--target` and `--arch`. `CARGO_KERNELS` names the program.

use std::{env, process};

/// Compiles the kernels in this package's library, with the features that it is being built with.
pub fn build() {
    let features = env::var("CARGO_CFG_FEATURE").unwrap_or_default();
    run(&[
        "--package",
        &env::var("CARGO_PKG_NAME").unwrap_or_default(),
        "--no-default-features",
        "--features",
        &features,
    ]);
}

/// Compiles kernels with these arguments for `cargo kernels build`, such as `["--package", "my-kernels"]`.
pub fn run(arguments: &[&str]) {
    // Compiling the kernels runs this script again.
    if env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "nvptx64") {
        return println!("cargo::rerun-if-changed=Cargo.toml");
    }
    let program = env::var_os("CARGO_KERNELS").unwrap_or("cargo-kernels".into());
    println!("cargo::rerun-if-env-changed=CARGO_KERNELS");
    match process::Command::new(&program).args(["build", "--build-script", "--quiet"]).args(arguments).status() {
        Ok(status) if status.success() => return,
        Ok(_) => eprintln!("error: the kernels did not compile"),
        Err(error) => eprintln!("error: cannot run {}: {error}\nhelp: install cargo-kernels", program.display()),
    }
    process::exit(1);
}
