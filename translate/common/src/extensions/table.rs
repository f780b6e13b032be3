//! Every extension that the translator knows.

use std::{collections::HashMap, fmt::Write, sync::LazyLock};

/// What needs no code of its own, since the grammar describes it.
const CALLS: &str = "`__spirv_*` calls";
const STATED: &str = "what `!spirv.Decorations` and `!spirv.ExecutionMode` state";

/// Names without `SPV_`, and the LLVM IR that each carries.
const GENERAL: &[(&str, &str)] = &[
    ("KHR_bfloat16", "`bfloat`"),
    ("KHR_bit_instructions", "`llvm.bitreverse`, `bitfield_*`, `bit_reverse`"),
    ("KHR_cooperative_matrix", "`target(\"spirv.CooperativeMatrixKHR\", ...)` and its `__spirv_*` calls"),
    ("KHR_expect_assume", "`llvm.expect`, `llvm.assume`"),
    ("KHR_float_controls", STATED),
    ("KHR_float_controls2", STATED),
    ("KHR_fma", "`llvm.fma`, `fma`"),
    ("KHR_integer_dot_product", "`dot` and `dot_acc_sat` on integers"),
    ("KHR_linkonce_odr", "`linkonce_odr`"),
    ("KHR_no_integer_wrap_decoration", "`nsw` and `nuw` before SPIR-V 1.4"),
    ("KHR_non_semantic_info", "non-semantic debug info before SPIR-V 1.6, and `--spirv-preserve-auxdata`"),
    ("KHR_relaxed_extended_instruction", "with `-r`, non-semantic debug info that refers forwards"),
    ("KHR_shader_ballot", CALLS),
    ("KHR_shader_clock", "`clock_read_*`"),
    ("KHR_subgroup_rotate", "`sub_group_rotate`, `sub_group_clustered_rotate`"),
    ("KHR_subgroup_vote", CALLS),
    ("KHR_uniform_group_instructions", "products, and bitwise and logical reductions, over a work-group"),
    ("KHR_untyped_pointers", "`ptr`, without a chosen pointee"),
    ("EXT_arithmetic_fence", "`llvm.arithmetic.fence`"),
    ("EXT_float8", "`__builtin_spirv_Convert*` of `E4M3` and `E5M2`"),
    ("EXT_image_raw10_raw12", "the raw results of `get_image_channel_data_type`"),
    ("EXT_long_vector", "vectors of any length"),
    ("EXT_ocp_microscaling_types", "`__builtin_spirv_Convert*` of `E2M1`"),
    ("EXT_optnone", "`optnone`"),
    ("EXT_relaxed_printf_string_address_space", "`printf` formats outside the constant address space"),
    ("EXT_shader_atomic_float16_add", "`atomicrmw fadd` and `fsub` on `half`"),
    ("EXT_shader_atomic_float_add", "`atomicrmw fadd` and `fsub`"),
    ("EXT_shader_atomic_float_min_max", "`atomicrmw fmin` and `fmax`"),
    ("INTEL_2d_block_io", CALLS),
    ("INTEL_bfloat16_conversion", "`intel_convert_*bfloat16*`"),
    ("INTEL_bindless_images", CALLS),
    ("INTEL_cache_controls", "`!spirv.DecorationCacheControlINTEL`, and stated decorations"),
    ("INTEL_debug_module", "`DIModule`"),
    ("INTEL_device_side_avc_motion_estimation", "`intel_sub_group_avc_*`"),
    ("INTEL_float_controls2", "`\"VCFloatControl\"`, and stated modes"),
    ("INTEL_fp_fast_math_mode", "`contract` and `reassoc` on an instruction"),
    ("INTEL_fp_max_error", "`!fpmath`, and `llvm.fpbuiltin.*` with `\"fpbuiltin-max-error\"`"),
    ("INTEL_function_pointers", "addresses of functions, indirect calls, `\"referenced-indirectly\"`"),
    ("INTEL_global_variable_host_access", STATED),
    ("INTEL_inline_assembly", "`asm`"),
    ("INTEL_int4", "`i4`, and `__builtin_spirv_Convert*` of `Int4`"),
    ("INTEL_kernel_attributes", "`!max_work_group_size`, `!ip_interface` and their like"),
    ("INTEL_long_composites", "structs and constants of more than 65,532 members"),
    ("INTEL_masked_gather_scatter", "vectors of pointers, `llvm.masked.gather`, `llvm.masked.scatter`"),
    ("INTEL_maximum_registers", "`!RegisterAllocMode`, and stated modes"),
    ("INTEL_media_block_io", "`intel_sub_group_media_block_*`"),
    ("INTEL_memory_access_aliasing", "`!alias.scope`, `!noalias`"),
    ("INTEL_optnone", "`optnone`"),
    ("INTEL_rounded_divide_sqrt", "constrained `fdiv` and `sqrt` with a rounding mode"),
    ("INTEL_split_barrier", "`intel_work_group_barrier_arrive` and `_wait`"),
    ("INTEL_subgroup_buffer_prefetch", "`intel_sub_group_block_prefetch_*`"),
    ("INTEL_subgroup_matrix_multiply_accumulate", CALLS),
    ("INTEL_subgroups", "`intel_sub_group_shuffle*`, `intel_sub_group_block_*`"),
    ("INTEL_tensor_float32_conversion", CALLS),
    ("INTEL_ternary_bitwise_function", CALLS),
    ("INTEL_unstructured_loop_controls", "the hints of a loop that has no exit of its own"),
    ("INTEL_variable_length_array", "`alloca` of a run-time size, `llvm.stacksave`, `llvm.stackrestore`"),
    ("INTEL_vector_compute", "the `\"VC*\"` attributes, and vectors of any length"),
];

/// These passed from Intel to Altera, and go by both names.
const FPGA: &[(&str, &str)] = &[
    ("arbitrary_precision_fixed_point", CALLS),
    ("arbitrary_precision_floating_point", CALLS),
    ("arbitrary_precision_integers", "integers of any width"),
    ("blocking_pipes", CALLS),
    ("fpga_argument_interfaces", STATED),
    ("fpga_buffer_location", "`!kernel_arg_buffer_location`"),
    ("fpga_cluster_attributes", "`!stall_enable`, `!stall_free`"),
    ("fpga_dsp_control", "`!prefer_dsp`"),
    ("fpga_invocation_pipelining_attributes", "`!initiation_interval`, `!max_concurrency`, `!pipeline_kernel`"),
    ("fpga_latency_control", "annotations"),
    ("fpga_loop_controls", "`llvm.loop.ii.count` and its like"),
    ("fpga_memory_accesses", "annotations such as `{params:3}{cache-size:64}`"),
    ("fpga_memory_attributes", "annotations such as `{memory:MLAB}{numbanks:4}`"),
    ("fpga_reg", CALLS),
    ("global_variable_fpga_decorations", STATED),
    ("io_pipes", "`!io_pipe_id`"),
    ("loop_fuse", "`!loop_fuse`"),
    ("runtime_aligned", "`!kernel_arg_runtime_aligned`"),
    ("task_sequence", CALLS),
    ("usm_storage_classes", "the address spaces 5 and 6"),
];

/// Names that build scripts pass, and that are never used: retired, never published, or not for kernels.
const ACCEPTED: &[&str] = &[
    "AMD_weak_linkage",
    "EXT_replicated_composites",
    "INTEL_16bit_atomics",
    "INTEL_bfloat16_arithmetic",
    "INTEL_complex_float_mul_div",
    "INTEL_device_barrier",
    "INTEL_fast_composite",
    "INTEL_float4",
    "INTEL_fp_conversions",
    "INTEL_function_variants",
    "INTEL_global_variable_decorations",
    "INTEL_hw_thread_queries",
    "INTEL_joint_matrix",
    "INTEL_long_constant_composite",
    "INTEL_non_constant_addrspace_printf",
    "INTEL_predicated_io",
    "INTEL_shader_atomic_bfloat16",
    "INTEL_sigmoid",
    "INTEL_subgroup_requirements",
    "INTEL_tensor_float32_rounding",
    "INTEL_token_type",
    "KHR_abort",
    "KHR_poison_freeze",
    "NV_shader_atomic_fp16_vector",
];

/// `None` for an unknown name.
pub fn is_translated(name: &str) -> Option<bool> {
    static NAMES: LazyLock<HashMap<&str, bool>> = LazyLock::new(|| {
        GENERAL.iter().map(|row| (row.0, true)).chain(ACCEPTED.iter().map(|name| (*name, false))).collect()
    });
    NAMES.get(name.strip_prefix("SPV_")?).copied().or_else(|| other_name(name).map(|_| true))
}

/// Altera's name for one of Intel's FPGA extensions, and the reverse.
pub fn other_name(name: &str) -> Option<String> {
    let (stem, vendor) = match name.strip_prefix("SPV_INTEL_") {
        Some(stem) => (stem, "ALTERA"),
        None => (name.strip_prefix("SPV_ALTERA_")?, "INTEL"),
    };
    FPGA.iter().any(|row| row.0 == stem).then(|| format!("SPV_{vendor}_{stem}"))
}

pub fn markdown() -> String {
    let general = GENERAL.iter().map(|(name, what)| (format!("`SPV_{name}`"), *what));
    let fpga = FPGA.iter().map(|(stem, what)| (format!("`SPV_INTEL_{stem}`, `SPV_ALTERA_{stem}`"), *what));
    let accepted = ACCEPTED.iter().map(|name| (format!("`SPV_{name}`"), "nothing: the name is only accepted"));
    let mut table = String::from("| Extension | Carries |\n|---|---|\n");
    for (name, what) in general.chain(fpga).chain(accepted) {
        let _ = writeln!(table, "| {name} | {what} |");
    }
    table
}
