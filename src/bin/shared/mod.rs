//! What the commands share.

#[cfg(feature = "mimalloc")]
mod allocator;
pub mod files;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use llvm_spirv_rs::Warnings;

/// Runs a command, and reports its error.
pub fn main(run: impl FnOnce() -> anyhow::Result<()>) -> ExitCode {
    llvm::skip_teardown();
    #[cfg(feature = "mimalloc")]
    {
        allocator::report_failures();
        allocator::return_memory_soon();
    }
    // The library reports a panic as an error, which is printed below.
    std::panic::set_hook(Box::new(|panic| {
        if std::env::var_os("RUST_BACKTRACE").is_some() {
            eprintln!("{panic}\n{}", std::backtrace::Backtrace::capture());
        }
    }));
    let Err(error) = run() else { return ExitCode::SUCCESS };
    // There is nowhere to report that standard error is closed.
    let _ = writeln!(io::stderr(), "{}: error: {}", env!("CARGO_BIN_NAME"), printable(&format!("{error:#}")));
    ExitCode::FAILURE
}

pub fn print_warnings(warnings: &Warnings, input: &str) {
    for warning in warnings.take() {
        // There is nowhere to report that standard error is closed.
        let _ = writeln!(
            io::stderr(),
            "{}: warning: {}",
            env!("CARGO_BIN_NAME"),
            printable(&format!("{input}: {warning}"))
        );
    }
}

/// Errors quote the input, whose invisible characters could be the fault, or could drive a terminal.
fn printable(message: &str) -> String {
    let is_plain = |c: char| matches!(c, ' ' | '\t' | '\n') || !(c.is_control() || c.is_whitespace());
    message.chars().map(|c| if is_plain(c) { c.to_string() } else { c.escape_default().to_string() }).collect()
}

/// Ours, and on a second line that of the LLVM that is linked in.
pub fn version() -> &'static str {
    format!("{}\nLLVM version {}", env!("CARGO_PKG_VERSION"), llvm::VERSION).leak()
}
