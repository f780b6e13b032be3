//! Csmith's programs, as kernels.

use crate::generate::Flavour;
use crate::process::{self, Fault};

const OPTIONS: &[&str] =
    &["--no-argc", "--concise", "--max-funcs", "4", "--max-block-depth", "3", "--max-array-dim", "2"];

/// Our header takes the place of Csmith's. In OpenCL C, `long long` has 128 bits, and addresses in different spaces
/// compare only as generic pointers.
const EDITS: &[(&str, &str)] = &[
    ("LL", "L"),
    ("&g_", "(void *)&g_"),
    ("&l_", "(void *)&l_"),
    ("&p_", "(void *)&p_"),
    ("#include \"csmith.h\"", include_str!("csmith.h")),
];

pub fn module(seed: u64, flavour: Flavour, level: u8) -> Result<String, Fault> {
    let (options, flags): (&[_], &[_]) = match flavour {
        Flavour::Spir64 => (&["--no-bitfields"], &["--target=spir64", "-xcl", "-cl-std=CL2.0", "-cl-no-stdinc"]),
        Flavour::Nvptx64 => (&[], &["--target=nvptx64-nvidia-cuda", "-xc"]),
    };
    // Csmith leaves a file in its working folder.
    let folder = tempfile::tempdir().map_err(|error| Fault { orderly: false, message: error.to_string() })?;
    let mut csmith = process::tool("csmith");
    csmith.current_dir(&folder).args(OPTIONS).args(options).args(["--seed", &seed.to_string()]);
    let source = process::pipe_text(&mut csmith, &[])?;
    let source = EDITS.iter().fold(source, |source, (from, to)| source.replace(from, to));
    let mut clang = process::tool("clang");
    clang.args(["-ffreestanding", "-nostdlibinc"]).args(flags).args([
        &format!("-O{level}"),
        "-w",
        "-I/usr/include/csmith",
        "-emit-llvm",
        "-S",
        "-",
        "-o",
        "-",
    ]);
    process::pipe_text(&mut clang, source.as_bytes())
}
