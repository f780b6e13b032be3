//! What OpenCL's SPIR-V has, under the options of one translation.

use common::{CarryForm, Description, DeviceFeature, Error, Faults, Features, Need, Options, Target, Version};
use passes::Source;

const FUNCTION_POINTERS: &str = "SPV_INTEL_function_pointers";
const INLINE_ASSEMBLY: &str = "SPV_INTEL_inline_assembly";

/// Each extension that spares a pass some work, and what it brings.
const EXTENSIONS: &[(&str, Features)] = &[
    ("SPV_INTEL_arbitrary_precision_integers", Features::ANY_INTEGER_WIDTH),
    ("SPV_ALTERA_arbitrary_precision_integers", Features::ANY_INTEGER_WIDTH),
    ("SPV_INTEL_int4", Features::INT4),
    ("SPV_INTEL_vector_compute", Features::ANY_VECTOR_LENGTH),
    ("SPV_EXT_long_vector", Features::ANY_VECTOR_LENGTH),
    ("SPV_INTEL_masked_gather_scatter", Features::POINTER_VECTORS),
    ("SPV_KHR_bfloat16", Features::BFLOAT),
    ("SPV_INTEL_long_composites", Features::LONG_CONSTANTS),
    ("SPV_KHR_fma", Features::FMA),
    ("SPV_INTEL_rounded_divide_sqrt", Features::ROUNDED_DIVIDE_SQRT),
    ("SPV_KHR_bit_instructions", Features::BIT_INSTRUCTIONS),
    ("SPV_KHR_integer_dot_product", Features::INTEGER_DOT_PRODUCT),
    ("SPV_EXT_shader_atomic_float16_add", Features::ATOMIC_HALF_ADD),
    ("SPV_EXT_shader_atomic_float_add", Features::ATOMIC_FLOAT_ADD.union(Features::ATOMIC_DOUBLE_ADD)),
    ("SPV_EXT_shader_atomic_float_min_max", Features::ATOMIC_FLOAT_MIN_MAX),
    ("SPV_KHR_expect_assume", Features::EXPECT_ASSUME),
    ("SPV_EXT_arithmetic_fence", Features::ARITHMETIC_FENCE),
    ("SPV_INTEL_variable_length_array", Features::DYNAMIC_ALLOCAS),
    (FUNCTION_POINTERS, Features::FUNCTION_POINTERS),
    (INLINE_ASSEMBLY, Features::INLINE_ASSEMBLY),
];

const FAULTS: Faults = Faults::empty()
    // Intel's driver cannot link `OpFRem`, and saturates a NaN to all ones.
    .union(Faults::FREM)
    .union(Faults::SATURATED_NAN)
    // PoCL reads a conversion of vectors as a library call, and has none for `half`.
    .union(Faults::HALF_VECTOR_CASTS)
    // PoCL moves writable variables when it loads a module, and fills them with aligned stores.
    .union(Faults::MOVED_VARIABLES)
    .union(Faults::UNDERALIGNED_VECTORS)
    // PoCL 7.1 loads again what it could have kept across a barrier.
    .union(Faults::REPEATED_LOADS)
    // Intel's CPU driver runs only thread 0 of `x = shuffle(x); if (id == 0) *p = x;`.
    .union(Faults::SKIPPED_THREADS)
    // Its vectoriser crashes on some loops of rounds, and gets others wrong.
    .union(Faults::VECTORISED_ROUNDS);

pub fn describe(options: &Options, source: Source) -> Description {
    let allowed = EXTENSIONS.iter().filter(|(name, _)| options.extensions.allows(name));
    let mut features: Features = allowed.map(|(_, features)| *features).collect();
    features.insert(Features::LONG_VECTORS);
    features.set(Features::WARPS, options.device.has(DeviceFeature::Warps));
    features
        .set(Features::SUB_GROUPS, options.target == Target::OpenCl && options.device.has(DeviceFeature::SubGroups));
    features.set(Features::MATHS_LIBRARY, options.use_opencl_std);
    features.set(Features::MAD, options.fmuladd_as_mad);
    features.set(Features::CARRIES, options.carry_form != CarryForm::Compare && options.target == Target::OpenCl);

    let version_limit = options.exact_version.or(options.max_version);
    features.set(
        Features::SIGNED_TEXELS,
        version_limit.map_or(options.target == Target::OpenCl, |limit| limit >= Version::V1_4),
    );
    // These are core in SPIR-V 1.6, but few drivers read that version, so it must have been asked for.
    if version_limit >= Some(Version::V1_6) {
        features.insert(Features::INTEGER_DOT_PRODUCT);
    }
    // Intel's CPU driver has no such conversion for the 32 lanes that a warp makes it vectorise for.
    let faults = if source.is_nvptx { FAULTS | Faults::SATURATION } else { FAULTS };
    let imported_intrinsics = options.unknown_intrinsic_prefixes.clone();
    Description { name: "SPIR-V", features, faults, stack_size: options.stack_size, imported_intrinsics, advise }
}

fn advise(need: Need<'_>, error: Error) -> Error {
    match need {
        Need::InlineAssembly => error.with_help(format!(
            "use a builtin or plain code instead; for Intel's vISA, pass --spirv-ext=+{INLINE_ASSEMBLY}"
        )),
        Need::MathsLibrary => error.with_help("pass --spirv-ext-inst=OpenCL.std"),
        Need::FunctionPointers(action) => Error::needs_extension(action, FUNCTION_POINTERS),
        Need::StackBeyond(bytes) => error.with_help(format!("pass a --spirv-stack-size larger than {bytes}")),
        Need::Import(name) => {
            error.with_help(format!("if the consumer defines it, pass --spirv-allow-unknown-intrinsics={name}"))
        }
    }
}

/// The treatment of every target-independent intrinsic, as a Markdown table.
pub fn intrinsic_table() -> String {
    passes::operations::intrinsic_table(|feature| EXTENSIONS.iter().find(|row| row.1 == feature).map(|row| row.0))
}
