//! The text format `.spt`.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    std::hint::black_box(spv::is_spt(text));
    if let Ok(module) = spv::Module::from_spt(text) {
        mutate::check_printers(&module).unwrap();
    }
});
