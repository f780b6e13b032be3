//! Intel's motion estimation. Few programs use it, so its rows are not among the others.

use std::sync::LazyLock;

use spirv::Op;

use super::{Row, signature::Class};
use crate::friendly::op_named;

const PREFIX: &str = "intel_sub_group_avc_";

/// The functions whose instruction has the same name, by signature.
#[rustfmt::skip]
const REGULAR: &[(&str, &[&str])] = &[
    ("uchar(uchar, uchar)", &[
        "mce_get_default_inter_base_multi_reference_penalty", "mce_get_default_inter_direction_penalty",
        "mce_get_default_intra_luma_mode_penalty",
    ]),
    ("ulong(uchar, uchar)", &["mce_get_default_inter_shape_penalty"]),
    ("uint(uchar, uchar)", &["mce_get_default_intra_luma_shape_penalty"]),
    ("uint2(uchar, uchar)", &["mce_get_default_inter_motion_vector_cost_table"]),
    ("uint2()", &[
        "mce_get_default_high_penalty_cost_table", "mce_get_default_medium_penalty_cost_table",
        "mce_get_default_low_penalty_cost_table",
    ]),
    ("uint()", &["mce_get_default_non_dc_luma_intra_penalty"]),
    ("uchar()", &["mce_get_default_intra_chroma_mode_base_penalty"]),
    ("mce_payload(mce_payload)", &["mce_set_ac_only_haar"]),
    ("mce_payload(uchar, mce_payload)", &[
        "mce_set_inter_base_multi_reference_penalty", "mce_set_inter_direction_penalty",
        "mce_set_source_interlaced_field_polarity", "mce_set_single_reference_interlaced_field_polarity",
    ]),
    ("mce_payload(ulong, mce_payload)", &["mce_set_inter_shape_penalty"]),
    ("mce_payload(ulong, uint2, uchar, mce_payload)", &["mce_set_motion_vector_cost_function"]),
    ("mce_payload(uchar, uchar, mce_payload)", &["mce_set_dual_reference_interlaced_field_polarities"]),
    ("uchar(mce_result)", &[
        "mce_get_inter_major_shape", "mce_get_inter_directions", "mce_get_inter_motion_vector_count",
    ]),
    ("ushort(mce_result)", &["mce_get_inter_distortions"]),
    ("uint(mce_result)", &["mce_get_inter_reference_ids"]),
    ("ulong(mce_result)", &["mce_get_motion_vectors"]),
    ("uchar(uint, uint, mce_result)", &["mce_get_inter_reference_interlaced_field_polarities"]),

    ("ime_payload(ushort2, uchar, uchar)", &["ime_initialize"]),
    ("ime_payload(short2, uchar, ime_payload)", &["ime_set_single_reference"]),
    ("ime_payload(short2, short2, uchar, ime_payload)", &["ime_set_dual_reference"]),
    ("ime_payload(ime_payload)", &["ime_set_unidirectional_mix_disable"]),
    ("ime_payload(uchar, ime_payload)", &[
        "ime_set_max_motion_vector_count", "ime_set_early_search_termination_threshold",
    ]),
    ("ime_payload(uint, ime_payload)", &["ime_set_weighted_sad"]),
    ("ushort2(uchar, char)", &["ime_ref_window_size"]),
    ("short2(short2, ushort2, ushort2, ushort2)", &["ime_adjust_ref_offset"]),
    ("uchar(uchar, ime_result)", &["ime_get_border_reached"]),
    ("uchar(ime_result)", &["ime_get_truncated_search_indication", "ime_get_unidirectional_early_search_termination"]),
    ("uint(ime_result)", &["ime_get_weighting_pattern_minimum_motion_vector"]),
    ("ushort(ime_result)", &["ime_get_weighting_pattern_minimum_distortion"]),

    ("ref_payload(ushort2, ulong, uchar, uchar, uchar, uchar, uchar)", &["fme_initialize"]),
    ("ref_payload(ushort2, ulong, uchar, uchar, uchar, uchar, uchar, uchar)", &["bme_initialize"]),
    ("ref_payload(ref_payload)", &["ref_set_bidirectional_mix_disable", "ref_set_bilinear_filter_enable"]),
    ("ref_result(image, uint, sampler_t, ref_payload)", &["ref_evaluate_with_multi_reference"]),

    ("sic_payload(ushort2)", &["sic_initialize"]),
    ("sic_payload(uint, uint, ulong, uchar, uchar, sic_payload)", &["sic_configure_skc"]),
    ("uint(uint, uchar)", &["sic_get_motion_vector_mask"]),
    ("sic_payload(uint, sic_payload)", &["sic_set_intra_luma_shape_penalty"]),
    ("sic_payload(uchar, uint, uint, sic_payload)", &["sic_set_intra_luma_mode_cost_function"]),
    ("sic_payload(uchar, sic_payload)", &[
        "sic_set_intra_chroma_mode_cost_function", "sic_set_block_based_raw_skip_sad",
    ]),
    ("sic_payload(ulong, sic_payload)", &["sic_set_skc_forward_transform_enable"]),
    ("sic_result(image, sampler_t, sic_payload)", &["sic_evaluate_ipe"]),
    ("sic_result(image, uint, sampler_t, sic_payload)", &["sic_evaluate_with_multi_reference"]),
    ("uchar(sic_result)", &["sic_get_ipe_luma_shape", "sic_get_ipe_chroma_mode"]),
    ("ushort(sic_result)", &[
        "sic_get_best_ipe_luma_distortion", "sic_get_best_ipe_chroma_distortion", "sic_get_inter_raw_sads",
    ]),
    ("uint(sic_result)", &["sic_get_packed_skc_luma_count_threshold"]),
    ("ulong(sic_result)", &["sic_get_packed_ipe_luma_modes", "sic_get_packed_skc_luma_sum_threshold"]),
];

/// The function, its instruction in the same spelling, and its signature.
const RENAMED: &[(&str, &str, &str)] = &[
    ("mce_get_best_inter_distortion", "mce_get_best_inter_distortions", "ushort(mce_result)"),
    ("mce_get_inter_minor_shapes", "mce_get_inter_minor_shape", "uchar(mce_result)"),
    ("sic_set_skc_bilinear_filter_enable", "sic_set_bilinear_filter_enable", "sic_payload(sic_payload)"),
    (
        "sic_configure_ipe",
        "sic_configure_ipe_luma",
        "sic_payload(uchar, uchar, uchar, uchar, uchar, uchar, uchar, sic_payload)",
    ),
    (
        "sic_configure_ipe",
        "sic_configure_ipe_luma_chroma",
        "sic_payload(uchar, uchar, uchar, uchar, uchar, uchar, ushort, ushort, ushort, uchar, sic_payload)",
    ),
];

/// Integer estimation, refinement, and the skip and intra check. `mce` is what they have in common.
const STAGES: [&str; 3] = ["ime", "ref", "sic"];

/// The number of references in a name, and the images that it stands for after the source's.
const REFERENCES: [(&str, &str); 2] = [("single", "image"), ("dual", "image, image")];

/// A function, its instruction, and its signature.
type Entry = [String; 3];

fn regular(name: String, signature: String) -> Entry {
    [name.clone(), name, signature]
}

fn evaluations(entries: &mut Vec<Entry>) {
    for stage in STAGES {
        for (count, images) in REFERENCES {
            let signature = format!("{stage}_result(image, {images}, sampler_t, {stage}_payload)");
            entries.push(regular(format!("{stage}_evaluate_with_{count}_reference"), signature));
        }
    }
    for stage in ["ref", "sic"] {
        let name = format!("{stage}_evaluate_with_multi_reference");
        let signature = format!("{stage}_result(image, uint, uchar, sampler_t, {stage}_payload)");
        entries.push([name.clone(), name + "_interlaced", signature]);
    }
}

fn streams(entries: &mut Vec<Entry>) {
    for (count, images) in REFERENCES {
        let (name, start) = (format!("ime_evaluate_with_{count}_reference"), format!("image, {images}, sampler_t"));
        let input = format!("ime_{count}_reference_streamin");
        let output = format!("ime_result_{count}_reference_streamout");
        entries.extend([
            regular(format!("{name}_streamout"), format!("{output}({start}, ime_payload)")),
            regular(format!("{name}_streamin"), format!("ime_result({start}, ime_payload, {input})")),
            regular(format!("{name}_streaminout"), format!("{output}({start}, ime_payload, {input})")),
            regular(format!("ime_get_{count}_reference_streamin"), format!("{input}({output})")),
            regular(format!("ime_strip_{count}_reference_streamout"), format!("ime_result({output})")),
        ]);
        let direction = if count == "dual" { ", uchar" } else { "" };
        for (part, ty) in [("motion_vectors", "uint"), ("distortions", "ushort"), ("reference_ids", "uchar")] {
            entries.push([
                format!("ime_get_streamout_major_shape_{part}"),
                format!("ime_get_streamout_{count}_reference_major_shape_{part}"),
                format!("{ty}({output}, uchar{direction})"),
            ]);
        }
    }
}

/// Each stage has the common functions for its own types, and conversions to and from the common types.
fn common(entries: &mut Vec<Entry>) {
    let shared: Vec<_> = entries.iter().filter(|[.., signature]| signature.contains("mce_")).cloned().collect();
    for stage in STAGES {
        let own = |text: &str| text.replace("mce_", &format!("{stage}_"));
        entries.extend(shared.iter().map(|[name, op, signature]| [own(name), op.clone(), own(signature)]));
        for kind in ["payload", "result"] {
            for (from, to) in [(stage, "mce"), ("mce", stage)] {
                entries.push(regular(format!("{from}_convert_to_{to}_{kind}"), format!("{to}_{kind}({from}_{kind})")));
            }
        }
    }
}

fn row([name, op, signature]: Entry) -> Row {
    let op: String = op.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect();
    let op = op_named(&format!("SubgroupAvc{op}INTEL")).expect("the tables name only known instructions");
    let in_full = |word: &str| match word.contains('_') && !word.ends_with("_t") {
        true => format!("{PREFIX}{word}_t"),
        false => word.to_owned(),
    };
    let words: Vec<_> = signature.split(['(', ',', ')']).map(|word| in_full(word.trim())).collect();
    Row::new(format!("{PREFIX}{name}"), op, Class::Int, &words.join(","))
}

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let listed = REGULAR.iter().flat_map(|(signature, names)| names.iter().map(move |name| (*name, *name, *signature)));
    let listed = listed.chain(RENAMED.iter().copied());
    let mut entries = listed.map(|(name, op, signature)| [name, op, signature].map(str::to_owned)).collect();
    for add in [evaluations, streams, common] {
        add(&mut entries);
    }
    entries.into_iter().map(row).collect()
});

/// The rows of an unmangled OpenCL C name.
pub fn rows_named(name: &str) -> impl Iterator<Item = &'static Row> {
    // Clang's header also declares this one without `avc_`.
    let name =
        if name == "intel_sub_group_ime_ref_window_size" { "intel_sub_group_avc_ime_ref_window_size" } else { name };
    name.starts_with(PREFIX).then(|| ROWS.iter()).into_iter().flatten().filter(move |row| row.name == name)
}

/// The function that is this instruction and no more.
pub fn row_of(op: Op) -> Option<&'static Row> {
    let all = Op::SubgroupAvcMceGetDefaultInterBaseMultiReferencePenaltyINTEL as u32
        ..=Op::SubgroupAvcSicGetInterRawSadsINTEL as u32;
    all.contains(&(op as u32)).then(|| ROWS.iter().find(|row| row.instruction == op.into()))?
}
