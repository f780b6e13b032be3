//! The options that a module is translated with. They are bits of its header's reserved word, so a file is a whole case.

use llvm_spirv_rs::{BuiltinFormat, CarryForm, DebugSet, Encoding, Options, TargetEnv};

pub(crate) struct Settings {
    pub options: Options,
    pub encoding: Encoding,
    /// Whether the result is translated to SPIR-V again.
    pub returns: bool,
    /// Whether the module is also printed in both text formats.
    pub prints: bool,
}

/// Bits that must all be set, the same in words, and their effect.
type Switch = (u32, &'static str, fn(&mut Settings));

const SWITCHES: &[Switch] = &[
    (1 << 0, "--spirv-target-env=CL2.0", |it| it.options.target_env = TargetEnv::OpenCl20),
    (3 << 1, "--spirv-target-env=SPV-IR", |it| it.options.target_env = TargetEnv::SpirvIr),
    (1 << 3, "--spirv-builtin-format=global", |it| it.options.builtin_format = BuiltinFormat::Global),
    (1 << 4, "--spirv-carry-form=call", |it| it.options.carry_form = CarryForm::Call),
    (1 << 5, "--spirv-gen-kernel-arg-name-md", |it| it.options.kernel_arg_names = true),
    (1 << 6, "--spirv-preserve-auxdata", |it| it.options.auxiliary_data = true),
    (3 << 7, "--spirv-emit-function-ptr-addr-space", |it| it.options.code_address_space = true),
    (1 << 9, "--preserve-ocl-kernel-arg-type-metadata-through-string", |it| it.options.kernel_arg_type_strings = true),
    (1 << 10, "--spirv-ext=+all", |it| it.options.extensions.apply("+all").expect("the list is sound")),
    (1 << 11, "--spirv-debug-info-version=nonsemantic-shader-200", |it| it.options.debug_set = DebugSet::Shader200),
    (3 << 12, "-S", |it| it.encoding = Encoding::Text),
    (3 << 14, "", |it| it.returns = true),
    (7 << 16, "", |it| it.prints = true),
];

fn switches(binary: &[u8]) -> impl Iterator<Item = &'static Switch> {
    let word = binary.as_chunks().0.get(4).copied().map_or(0, u32::from_le_bytes);
    SWITCHES.iter().filter(move |switch| word & switch.0 == switch.0)
}

impl Settings {
    pub fn of(binary: &[u8]) -> Self {
        let mut this = Self { options: Options::default(), encoding: Encoding::Binary, returns: false, prints: false };
        switches(binary).for_each(|switch| switch.2(&mut this));
        this
    }
}

/// The flags that make `llvm-spirv-rs` treat the module as [`check`](crate::check) does.
pub fn flags(binary: &[u8]) -> String {
    let words = switches(binary).map(|switch| switch.1).filter(|flag| !flag.is_empty());
    words.fold("-r".to_owned(), |line, flag| format!("{line} {flag}"))
}
