//! SPIR-V assembly.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    std::hint::black_box(spv::is_assembly(text.as_bytes()));
    if let Ok(module) = spv::Module::assemble(text) {
        mutate::check_printers(&module).unwrap();
    }
});
