//! SPIR-V binaries, through the translator and both printers.
#![no_main]

use libfuzzer_sys::{fuzz_crossover, fuzz_mutator, fuzz_target, fuzzer_mutate};
use mutate::Draft;

fuzz_target!(|binary: &[u8]| {
    // Text has targets of its own.
    if spv::is_binary(binary) {
        mutate::check(binary).unwrap();
    }
});

fn mutant(binary: &[u8], donor: &[u8], seed: u32) -> Option<Vec<u8>> {
    let [draft, donor] = [binary, donor].map(|bytes| spv::Module::from_bytes(bytes).ok().as_ref().map(Draft::new));
    let mut draft = draft?;
    mutate::mutate(&mut draft, &donor?, &mut fastrand::Rng::with_seed(seed.into()));
    Some(draft.to_bytes())
}

fn put(bytes: &[u8], buffer: &mut [u8]) -> Option<usize> {
    buffer.get_mut(..bytes.len())?.copy_from_slice(bytes);
    Some(bytes.len())
}

// One change in four is libFuzzer's own, which also breaks the framing.
fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    let mutant = (!seed.is_multiple_of(4)).then(|| mutant(&buffer[..size], &buffer[..size], seed)).flatten();
    mutant.and_then(|bytes| put(&bytes, &mut buffer[..most])).unwrap_or_else(|| fuzzer_mutate(buffer, size, most))
});

fuzz_crossover!(|binary: &[u8], donor: &[u8], buffer: &mut [u8], seed: u32| {
    mutant(binary, donor, seed).and_then(|bytes| put(&bytes, buffer)).unwrap_or(0)
});
