//! Shrinks a failing module with llvm-reduce, which calls this program back to test each candidate.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::{env, path};

use anyhow::{Result, ensure};

use crate::check::Checker;
use crate::failure::{Class, Failure};
use crate::process;

/// Those that keep kernels' signatures and bring in no poison.
const PASSES: &str = "functions,simplify-conditionals-true,simplify-conditionals-false,unreachable-basic-blocks,\
    basic-blocks,simplify-cfg,instructions,global-variables,operands-zero,operands-one,operands-skip,attributes,\
    metadata,instruction-flags,volatile";

/// Returns the path of the reduced module.
pub fn reduce(module: &Path, failure: &Failure, checker: &Checker) -> Result<PathBuf> {
    let reduced = module.with_extension("reduced.ll");
    let located = |tool: &Path| if tool.components().count() == 1 { Ok(tool.to_owned()) } else { path::absolute(tool) };
    let flags = checker.translator_flags.iter().map(|flag| format!("--translator-flag={flag}"));
    let test_arguments = [
        format!("--translator={}", located(&checker.translator)?.display()),
        format!("--ptx-translator={}", located(&checker.ptx_translator)?.display()),
        format!("--against={}", crate::name(&failure.target)),
        format!("--launches={}", checker.launches),
        format!("--fails-with={}", failure.signature()),
        "--replay".to_owned(),
    ];
    let mut command = process::unlimited("llvm-reduce");
    command
        .arg("--test")
        .arg(env::current_exe()?)
        .args(flags.chain(test_arguments).map(|argument| format!("--test-arg={argument}")));
    command
        .args([format!("--delta-passes={PASSES}"), "--max-pass-iterations=2".into()])
        .arg(module)
        .arg("-o")
        .arg(&reduced);
    ensure!(
        command.stdout(Stdio::null()).stderr(Stdio::null()).status()?.success(),
        "the host's compilers disagree on it, or it does not always fail"
    );
    Ok(reduced)
}

/// Whether a candidate still fails in the same way.
///
/// A difference counts only while the host's compilers agree on the original and LLVM's lint finds
/// nothing undefined in it. That catches most undefined behaviour that a reduction brings in, but not all.
pub fn is_interesting(module: &str, signature: &str, checker: &Checker) -> bool {
    checker.screen(module).is_err_and(|failure| {
        failure.signature() == signature
            && (failure.class != Class::Difference || passes_lint(module) && checker.is_stable(module))
    })
}

/// Promoting variables first turns a read of one that was never written into an `undef` operand.
fn passes_lint(module: &str) -> bool {
    let mut lint = process::tool("sh");
    lint.args(["-c", "opt -passes='function(sroa,lint)' -disable-output 2>&1"]);
    process::pipe_text(&mut lint, module.as_bytes()).is_ok_and(|report| !report.contains("Undefined"))
}
