//! Mangled names, and the names of builtins and opaque types within them.
#![no_main]

use intrinsics::{
    friendly::Name,
    mangle::{Type, base_name, demangle, mangle},
    opaque::Opaque,
};

fn check_signature(symbol: &str) -> Option<()> {
    let signature = demangle(symbol)?;
    assert_eq!(signature.name, base_name(symbol));
    for parameter in &signature.parameters {
        check_opaque(Opaque::of_parameter(parameter));
    }
    // A leading digit would join the length before it, and a final `.1` would be taken for LLVM's counter.
    let is_identifier = |name: &str| name.starts_with(|c: char| !c.is_ascii_digit()) && !name.contains('.');
    let mut names = vec![signature.name];
    signature.parameters.iter().for_each(|parameter| collect_names(parameter, &mut names));
    let written = mangle(signature.name, &signature.parameters);
    if names.into_iter().all(is_identifier) {
        // Spelling out a back reference may pass the limit on nesting.
        let again = demangle(&written)?;
        assert_eq!(mangle(again.name, &again.parameters), written);
    }
    Some(())
}

fn collect_names<'t>(ty: &'t Type, names: &mut Vec<&'t str>) {
    match ty.innermost() {
        Type::Named(name) => names.push(name),
        Type::Block(function) => collect_names(function, names),
        Type::Function(types) => types.iter().for_each(|ty| collect_names(ty, names)),
        _ => {}
    }
}

fn check_opaque(opaque: Option<Opaque>) {
    let Some(opaque) = opaque else { return };
    let written = [Some(opaque.friendly_type()), opaque.opencl_type()];
    for again in written.iter().flatten().filter_map(Opaque::of_parameter) {
        assert_eq!(again.target_name(), opaque.target_name());
    }
    std::hint::black_box((opaque.opencl_name(), opaque.access(), opaque.address_space()));
}

libfuzzer_sys::fuzz_target!(|symbol: &str| {
    check_signature(symbol);
    check_opaque(Opaque::parse(symbol));
    if let Some(name) = Name::parse(base_name(symbol)) {
        std::hint::black_box(name.result_type());
        let plain = Name { result: None, ..name };
        assert_eq!(Name::parse(&plain.to_string()).map(|again| again.instruction), Some(plain.instruction));
    }
});
