//! `public-crates launches` prints the arguments for run-kernel, and `public-crates` what it should then print.

use public_crates::{CASES, WORDS, Words};

const THREADS: usize = 4;

fn main() {
    let mut state = 1u32;
    let mut random = || {
        state = state.wrapping_mul(0x2c92_77b5).wrapping_add(0xac56_4b05);
        state ^ state >> 15
    };
    let inputs: [Words; THREADS] = std::array::from_fn(|_| std::array::from_fn(|_| random()));
    let join = |rows: [Words; THREADS], separator| {
        rows.as_flattened().iter().map(u32::to_string).collect::<Vec<_>>().join(separator)
    };
    if std::env::args().any(|argument| argument == "launches") {
        let rest =
            format!("--global {THREADS} --local {THREADS} in:u32[]={} u32[{}]", join(inputs, ","), THREADS * WORDS);
        println!("{}", CASES.iter().map(|(name, _)| format!("{name} {rest}")).collect::<Vec<_>>().join(" + "));
    } else {
        CASES.iter().for_each(|(name, case)| println!("{name}.1: {}", join(inputs.each_ref().map(case), " ")));
    }
}
