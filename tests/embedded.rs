//! The library inside a long-lived program. This file has one test, since memory is counted for the whole process.

use std::{env, fs, process::Command, thread};

use llvm_spirv_rs::{Encoding, Options, to_llvm, to_spirv};

const KERNEL: &str = include_str!("../examples/saxpy.ll");
const THREADS: usize = 4;

fn resident_kibibytes() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
    line.trim().trim_end_matches(" kB").parse().unwrap()
}

/// Five translations: there and back, and a refusal by the parser, the legaliser and the reader.
fn round(expected: &[u8]) {
    let options = Options::default();
    let spirv = to_spirv(KERNEL.as_bytes(), Encoding::Binary, &options).unwrap();
    assert_eq!(spirv, expected);
    to_llvm(&spirv, Encoding::Binary, &options).unwrap();
    for ending in ["nonsense", "define void @refused() { call void asm \"nop\", \"\"() ret void }"] {
        to_spirv(format!("{KERNEL}\n{ending}").as_bytes(), Encoding::Binary, &options).unwrap_err();
    }
    to_llvm(&spirv[..spirv.len() - 8], Encoding::Binary, &options).unwrap_err();
}

fn translate(count: usize) {
    let expected = to_spirv(KERNEL.as_bytes(), Encoding::Binary, &Options::default()).unwrap();
    thread::scope(|scope| {
        for _ in 0..THREADS {
            scope.spawn(|| (0..count / THREADS / 5).for_each(|_| round(&expected)));
        }
    });
}

#[test]
fn ten_thousand_translations_keep_memory_flat_and_print_nothing() {
    // The work is done in a child, since the test harness does not see what C++ prints.
    if env::var_os("IS_CHILD").is_some() {
        translate(2_000);
        let before = resident_kibibytes();
        translate(10_000);
        let after = resident_kibibytes();
        return assert!(after < before + 1024, "{before} KiB grew to {after} KiB");
    }
    let child = Command::new(env::current_exe().unwrap()).arg("--no-capture").env("IS_CHILD", "").output().unwrap();
    assert_eq!(String::from_utf8_lossy(&child.stderr), "");
    assert!(child.status.success());
}
