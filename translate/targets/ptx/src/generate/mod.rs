//! The code generators, and what follows them: mending their text, choosing its version, and the assembler.

pub mod built_in;
pub mod libnvvm;
pub mod ptxas;
pub mod version;

use common::{Containment, Error, Result};
use isolate::child;
use llvm::Module;

use crate::{Architecture, Options};

/// Runs a generator: in a child process, unless the caller wants no containment.
fn run(who: &str, options: &Options, work: impl FnOnce() -> std::result::Result<Vec<u8>, String>) -> Result<Vec<u8>> {
    match options.containment {
        Containment::None => work().map_err(|message| child::failure(who, message.as_bytes())),
        _ => child::run(who, options.time_limit, work),
    }
}

/// A generator declares what it does not know as a function to be linked, and reports success.
fn check_complete(ptx: &str, who: &str) -> Result<()> {
    let mut words = ptx.lines().filter(|line| line.starts_with(".extern")).flat_map(str::split_whitespace);
    match words.find(|word| ["llvm.", "__nv_", "__nvvm_"].iter().any(|prefix| word.starts_with(prefix))) {
        Some(name) => Err(Error::unsupported(format!("{who} does not know {name}"))),
        None => Ok(()),
    }
}

/// The text that a generator gave, or its error with the call to blame. `help` is for an error that blames none.
fn finish(
    outcome: Result<Vec<u8>>,
    module: &Module<'_>,
    who: &str,
    help: &str,
    target: Architecture,
) -> Result<String> {
    let ptx = outcome.map(|bytes| mend(&String::from_utf8_lossy(&bytes)));
    ptx.and_then(|ptx| check_complete(&ptx, who).map(|()| ptx)).map_err(|error| {
        let is_named = |name: &str| name.starts_with("llvm.nvvm.") && error.cause().contains(name);
        let named = module.functions().filter(|at| is_named(at.intrinsic_name().unwrap_or(&at.name())));
        match named.max_by_key(|at| at.name_bytes().len()).and_then(|at| at.calls().pop()) {
            Some(call) => error
                .with_help(format!("write this instruction as inline PTX, pass a later --arch if {target} lacks it, or try the other --backend"))
                .in_function(call.block().function().name())
                .at(call),
            None => error.with_help(help),
        }
    })
}

fn mend(ptx: &str) -> String {
    let mut mended = String::with_capacity(ptx.len());
    for line in ptx.split_inclusive('\n') {
        if line.starts_with('.') && line.contains(" = ") && line.contains('-') && !line.contains('"') {
            // An offset from an address must follow a `+`, even if it is negative. An exponent's sign must not.
            for (index, part) in line.split('-').enumerate() {
                if index > 0 {
                    mended.push_str(if ends_with_address(&mended) { "+-" } else { "-" });
                }
                mended.push_str(part);
            }
        } else if !line.trim_start().starts_with(".pragma \"used_bytes_mask") {
            // That hint is newer than the version that LLVM states.
            mended.push_str(line);
        }
    }
    mended
}

fn ends_with_address(text: &str) -> bool {
    let word = text.rsplit(|letter: char| !letter.is_ascii_alphanumeric() && !"_$.".contains(letter)).next();
    text.ends_with(')') || word.is_some_and(|word| word.starts_with(|first: char| !first.is_ascii_digit()))
}
