//! Compiles the C++ shim against the LLVM that llvm-sys found, and tells the crate which one that is.

use std::{env, error::Error, process::Command};

/// The majors whose objects `src/fields/in_place.rs` knows the layout of.
const KNOWN_LAYOUTS: [u32; 3] = [21, 22, 23];
/// Set, it makes a build use the fallback for unknown layouts.
const PORTABLE: &str = "LLVM_SPIRV_PORTABLE";

fn main() -> Result<(), Box<dyn Error>> {
    let bindings = match ["LLVM21", "LLVM23"].map(|feature| env::var_os(format!("CARGO_FEATURE_{feature}")).is_some()) {
        [true, true] => return Err("the features llvm21 and llvm23 exclude each other".into()),
        [true, false] => 21,
        [false, false] => 22,
        [false, true] => 23,
    };
    let config = env::var(format!("DEP_LLVM_{bindings}_CONFIG_PATH")).map_err(|_| {
        format!(
            "no LLVM {bindings} was found: install it, or set LLVM_SYS_{bindings}1_PREFIX to the folder that has it"
        )
    })?;
    let ask = |flag| -> Result<_, Box<dyn Error>> {
        Ok(String::from_utf8(Command::new(&config).arg(flag).output()?.stdout)?)
    };
    let major: u32 = ask("--version")?.split('.').next().unwrap_or_default().parse()?;
    // llvm-sys takes any later LLVM, but the C API's enumerators differ.
    if major != bindings && KNOWN_LAYOUTS.contains(&bindings.saturating_add(1)) {
        return Err(
            format!("{config} is of LLVM {major}, and this build is for {bindings}: see docs/install.md").into()
        );
    }
    let reads_in_place = KNOWN_LAYOUTS.contains(&major) && env::var_os(PORTABLE).is_none();
    println!("cargo::rustc-env=LLVM_MAJOR={major}");
    println!("cargo::rustc-check-cfg=cfg(reads_in_place)");
    println!("cargo::rerun-if-env-changed={PORTABLE}");
    println!("cargo::rerun-if-changed=shim");

    let mut build = cc::Build::new();
    if reads_in_place {
        println!("cargo::rustc-cfg=reads_in_place");
        build.define("READS_IN_PLACE", None);
    }
    for flag in ask("--cxxflags")?.split_whitespace() {
        build.flag(flag);
    }
    let files = [
        "recovery",
        "fields",
        "accessors",
        "properties",
        "debug",
        "reshape",
        "utilities",
        "versions",
        "jit",
        "optimizer",
    ];
    build
        .cpp(true)
        .warnings(false)
        .define("NDEBUG", None)
        .flags(["-fno-rtti", "-fno-access-control", "-fexceptions"])
        .files(files.map(|name| format!("shim/{name}.cpp")));
    build.try_compile("llvm_spirv_shim")?;

    // LLVM's zstd is the one library of ours that a system may lack, so it is taken in where that is possible.
    let archive = build.get_compiler().to_command().arg("-print-file-name=libzstd.a").output()?.stdout;
    if let Some((folder, _)) = String::from_utf8(archive)?.rsplit_once('/') {
        println!("cargo::rustc-link-search=native={folder}");
        println!("cargo::rustc-link-lib=static=zstd");
    }
    Ok(())
}
