//! The command line. The input's first line has the words, between spaces; line N is the response file `@N`.
#![no_main]

use std::{ffi::OsString, io, os::unix::ffi::OsStringExt, path::Path};

use llvm_spirv_rs::flags::{SpirvFlags, spelling};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let lines: Vec<&[u8]> = input.split(|&byte| byte == b'\n').collect();
    let words = lines[0].split(|&byte| byte == b' ').map(|word| OsString::from_vec(word.to_vec()));
    let line = |name: &Path| Some(lines.get(name.to_str()?.parse::<usize>().ok()?)?.to_vec());
    let read = |name: &Path| line(name).ok_or(io::ErrorKind::NotFound.into());
    let parsed = spelling::parse::<SpirvFlags>(["llvm-spirv-rs".into()].into_iter().chain(words), &read);
    match parsed.map_err(anyhow::Error::from).and_then(|flags| flags.plan()) {
        Ok(plan) => {
            assert!(plan.options.spec_constants.iter().all(|given| u128::from(given.bits) >> given.width == 0));
        }
        Err(error) => assert!(!format!("{error:#}").trim().is_empty()),
    }
});
