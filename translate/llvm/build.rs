//! Compiles the C++ shim against the LLVM that llvm-sys found.

use std::{env, error::Error, process::Command};

fn main() -> Result<(), Box<dyn Error>> {
    let config = Command::new(env::var("DEP_LLVM_22_CONFIG_PATH")?).arg("--cxxflags").output()?;
    let mut build = cc::Build::new();
    for flag in String::from_utf8(config.stdout)?.split_whitespace() {
        build.flag(flag);
    }
    build
        .cpp(true)
        .warnings(false)
        .define("NDEBUG", None)
        .flags(["-fno-rtti", "-fno-access-control", "-fexceptions"])
        .files([
            "shim/recovery.cpp",
            "shim/fields.cpp",
            "shim/accessors.cpp",
            "shim/properties.cpp",
            "shim/debug.cpp",
            "shim/reshape.cpp",
            "shim/utilities.cpp",
        ]);
    build.try_compile("llvm_spirv_shim")?;
    println!("cargo::rerun-if-changed=shim");
    Ok(())
}
