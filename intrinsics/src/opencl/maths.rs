//! Maths, integer, common, geometric and relational functions, and vector loads and stores.

use spirv::{Op, OpenclStd100Op as Std};

use super::{
    Row,
    Source::Argument,
    signature::Class::{self, Bits, Float, Int, Number, Signed, Unsigned},
};

/// OpenCL.std's instructions by signature. Their names in OpenCL C are the same, without `s_` or `u_`.
#[rustfmt::skip]
const STD: &[(Class, &str, &[Std])] = {
    use Std::*;
    &[
        (Float, "T(T)", &[
            acos, acosh, acospi, asin, asinh, asinpi, atan, atanh, atanpi, cbrt, ceil, cos, cosh, cospi, erfc, erf, exp,
            exp2, exp10, expm1, fabs, floor, lgamma, log, log2, log10, log1p, logb, rint, round, rsqrt, sin, sinh,
            sinpi, sqrt, tan, tanh, tanpi, tgamma, trunc, degrees, radians, sign, normalize, fast_normalize,
            half_cos, half_exp, half_exp2, half_exp10, half_log, half_log2, half_log10, half_recip, half_rsqrt,
            half_sin, half_sqrt, half_tan, native_cos, native_exp, native_exp2, native_exp10, native_log, native_log2,
            native_log10, native_recip, native_rsqrt, native_sin, native_sqrt, native_tan,
        ]),
        (Float, "T(T, T)", &[
            atan2, atan2pi, copysign, fdim, fmod, hypot, maxmag, minmag, nextafter, pow, powr, remainder, cross,
            half_divide, half_powr, native_divide, native_powr,
        ]),
        (Float, "T(T, T1)", &[fmax, fmin]),
        (Float, "T(T, T, T)", &[fma, mad]),
        (Float, "T(T, T, T1)", &[mix]),
        (Float, "T(T1, T)", &[step]),
        (Float, "T(T1, T1, T)", &[smoothstep]),
        (Float, "T(T, T*)", &[fract, modf, sincos]),
        (Float, "T(T, intn*)", &[frexp, lgamma_r]),
        (Float, "T(T, T, intn*)", &[remquo]),
        (Float, "T(T, intn)", &[pown, rootn]),
        (Float, "T(T, intn1)", &[ldexp]),
        (Float, "intn(T)", &[ilogb]),
        (Float, "T(ubits)", &[nan]),
        (Float, "E(T)", &[length, fast_length]),
        (Float, "E(T, T)", &[distance, fast_distance]),

        (Signed, "T(T)", &[s_abs]),
        (Unsigned, "T(T)", &[u_abs]),
        (Signed, "T(T, T)", &[s_abs_diff, s_add_sat, s_sub_sat, s_hadd, s_rhadd, s_mul_hi, s_mul24]),
        (Unsigned, "T(T, T)", &[u_abs_diff, u_add_sat, u_sub_sat, u_hadd, u_rhadd, u_mul_hi, u_mul24]),
        (Signed, "T(T, T1)", &[s_max, s_min]),
        (Unsigned, "T(T, T1)", &[u_max, u_min]),
        (Signed, "T(T, T1, T1)", &[s_clamp]),
        (Unsigned, "T(T, T1, T1)", &[u_clamp]),
        (Signed, "T(T, T, T)", &[s_mad_hi, s_mad_sat, s_mad24]),
        (Unsigned, "T(T, T, T)", &[u_mad_hi, u_mad_sat, u_mad24]),
        (Signed, "wide(T, ubits)", &[s_upsample]),
        (Unsigned, "wide(T, ubits)", &[u_upsample]),
        (Int, "T(T)", &[clz, ctz, popcount]),
        (Int, "T(T, T)", &[rotate]),

        (Number, "T(T, T, T)", &[bitselect]),
        (Number, "T(T, T, bits)", &[select]),
        (Bits, "T(Em, ubits)", &[shuffle]),
        (Bits, "T(Em, Em, ubits)", &[shuffle2]),
        (Number, "void(const T*, size_t)", &[prefetch]),
    ]
};

const RENAMED_STD: &[(&str, Std, &str)] = &[
    ("max", Std::fmax_common, "T(T, T1)"),
    ("min", Std::fmin_common, "T(T, T1)"),
    ("clamp", Std::fclamp, "T(T, T1, T1)"),
];

const CORE: &[(&str, Op, Class, &str)] = &[
    ("popcount", Op::BitCount, Int, "T(T)"),
    ("bit_reverse", Op::BitReverse, Int, "T(T)"),
    ("bitfield_insert", Op::BitFieldInsert, Int, "T(T, T, index, index)"),
    ("bitfield_extract_signed", Op::BitFieldSExtract, Int, "T(T, index, index)"),
    ("bitfield_extract_unsigned", Op::BitFieldUExtract, Int, "T(T, index, index)"),
    ("dot", Op::Dot, Float, "E(T, T)"),
    ("isfinite", Op::IsFinite, Float, "test(T)"),
    ("isinf", Op::IsInf, Float, "test(T)"),
    ("isnan", Op::IsNan, Float, "test(T)"),
    ("isnormal", Op::IsNormal, Float, "test(T)"),
    ("signbit", Op::SignBitSet, Float, "test(T)"),
];

const LENGTHS: [u32; 5] = [2, 3, 4, 8, 16];

pub(super) fn add_rows(rows: &mut Vec<Row>) {
    rows.extend(CORE.iter().map(|&(name, op, class, signature)| Row::new(name, op, class, signature)));
    rows.extend(RENAMED_STD.iter().map(|&(name, op, signature)| Row::new(name, op, Float, signature)));
    for &(class, signature, ops) in STD {
        for &op in ops {
            let name = format!("{op:?}");
            let name = name.strip_prefix("s_").or(name.strip_prefix("u_")).unwrap_or(&name);
            rows.push(Row::new(name, op, class, signature));
        }
    }
    add_loads(rows);
    add_half_stores(rows);
    add_integer_dot_products(rows);
    add_bfloat16_conversions(rows);
}

fn add_loads(rows: &mut Vec<Row>) {
    for name in ["vload_half", "vloada_half"] {
        rows.push(Row::new(name, Std::vload_half, Float, "float(size_t, const half*)"));
    }
    for n in LENGTHS {
        let half = "T(size_t, const half*)";
        let family = [
            Row::new(format!("vload{n}"), Std::vloadn, Number, "T(size_t, const E*)").then(n),
            Row::new(format!("vload_half{n}"), Std::vload_halfn, Float, half).then(n),
            Row::new(format!("vloada_half{n}"), Std::vloada_halfn, Float, half).then(n),
            Row::new(format!("vstore{n}"), Std::vstoren, Number, "void(T, size_t, E*)"),
        ];
        rows.extend(family.map(|row| row.with_lanes(n)));
    }
}

fn add_half_stores(rows: &mut Vec<Row>) {
    let modes = [("", None), ("_rte", Some(0)), ("_rtz", Some(1)), ("_rtp", Some(2)), ("_rtn", Some(3))];
    let scalar = [Std::vstore_half, Std::vstore_half_r];
    let vectors = [
        ("vstore_half", [Std::vstore_halfn, Std::vstore_halfn_r]),
        ("vstorea_half", [Std::vstorea_halfn, Std::vstorea_halfn_r]),
    ];
    for (stem, vector) in vectors {
        for (suffix, mode) in modes {
            let row = |name: String, ops: [Std; 2], n| {
                Row::new(name, ops[usize::from(mode.is_some())], Float, "void(T, size_t, half*)")
                    .then(mode)
                    .with_lanes(n)
            };
            rows.push(row(format!("{stem}{suffix}"), scalar, 1));
            rows.extend(LENGTHS.map(|n| row(format!("{stem}{n}{suffix}"), vector, n)));
        }
    }
}

fn add_integer_dot_products(rows: &mut Vec<Row>) {
    const PACKED_4X8: u32 = 0;
    let kinds = [
        ("ss", ["", ""], "int", [Op::SDot, Op::SDotAccSat]),
        ("uu", ["u", "u"], "uint", [Op::UDot, Op::UDotAccSat]),
        ("su", ["", "u"], "int", [Op::SUDot, Op::SUDotAccSat]),
        ("us", ["u", ""], "int", [Op::SUDot, Op::SUDotAccSat]),
    ];
    for (signs, [a, b], result, [plain, accumulating]) in kinds {
        for (stem, op, accumulator) in [("dot", plain, ""), ("dot_acc_sat", accumulating, result)] {
            let row = |name: String, left: &str, right: &str| {
                let mut row = Row::new(name, op, Int, &format!("{result}({left}, {right}, {accumulator})"));
                if signs == "us" {
                    row.operands[..2].copy_from_slice(&[Argument(1), Argument(0)]);
                }
                row
            };
            rows.extend(["char4", "short2"].map(|ty| row(stem.into(), &format!("{a}{ty}"), &format!("{b}{ty}"))));
            rows.push(row(format!("{stem}_4x8packed_{signs}_{result}"), "uint", "uint").then(PACKED_4X8));
        }
    }
}

fn add_bfloat16_conversions(rows: &mut Vec<Row>) {
    for n in ["", "2", "3", "4", "8", "16"] {
        let (narrow, widen) = (format!("ushort{n}(float{n})"), format!("float{n}(ushort{n})"));
        rows.push(Row::new(format!("intel_convert_bfloat16{n}_as_ushort{n}"), Op::ConvertFToBF16INTEL, Float, &narrow));
        rows.push(Row::new(format!("intel_convert_as_bfloat16{n}_float{n}"), Op::ConvertBF16ToFINTEL, Float, &widen));
    }
}
