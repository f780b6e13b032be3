//! The code generators, and the assembler after them.

pub mod built_in;
pub mod libnvvm;
pub mod ptxas;

use common::{Error, Result};

/// A generator declares what it does not know as a function to be linked, and reports success.
fn check_complete(ptx: Vec<u8>, who: &str, help: &str) -> Result<Vec<u8>> {
    let text = String::from_utf8_lossy(&ptx);
    let mut words = text.lines().filter(|line| line.starts_with(".extern")).flat_map(str::split_whitespace);
    match words.find(|word| ["llvm.", "__nv_", "__nvvm_"].iter().any(|prefix| word.starts_with(prefix))) {
        Some(name) => Err(Error::unsupported(format!("{who} does not know {name}")).with_help(help)),
        None => Ok(ptx),
    }
}
