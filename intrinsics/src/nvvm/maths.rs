//! Arithmetic. The forms that flush, saturate or work on 16 bits have no rows; `spelling` leads from them to these.
//!
//! A row may name an OpenCL builtin only if that is defined wherever NVIDIA's is, and as closely. So the fast functions
//! are not OpenCL's `native_` ones, which have no bound on their error.

use spirv::{FPRoundingMode as Rounding, Op, OpenclStd100Op as Std, OpenclStd100Op::*};

use super::{Exact, Meaning, Table};
use crate::friendly::Modifiers;

/// libdevice has each with `x` as `double`, and with `x` as `float` and an `f` after the name.
#[rustfmt::skip]
const REAL: &[(&str, &[Std])] = &[
    ("xx", &[
        acos, acosh, asin, asinh, atan, atanh, cbrt, ceil, cos, cosh, cospi, erf, erfc, exp, exp10, exp2, expm1, fabs,
        floor, lgamma, log, log10, log1p, log2, logb, rint, round, rsqrt, sin, sinh, sinpi, sqrt, tan, tanh, tgamma,
        trunc,
    ]),
    ("xxx", &[atan2, copysign, fdim, fmod, hypot, nextafter, pow, remainder]),
    ("xxxx", &[fma]), ("xxi", &[ldexp]), ("xxp", &[frexp, modf]), ("xxxp", &[remquo]),
];

const REAL_RENAMED: &[(&str, &str, Meaning)] = &[
    ("fmax", "xxx", Meaning::Llvm("llvm.maximumnum")),
    ("fmin", "xxx", Meaning::Llvm("llvm.minimumnum")),
    ("ilogb", "ix", Meaning::Exponent),
    ("llrint", "lx", Meaning::Rounded("llvm.llrint")),
    ("llround", "lx", Meaning::Rounded("llvm.llround")),
    ("nearbyint", "xx", Meaning::Std(rint)),
    ("scalbn", "xxi", Meaning::Std(ldexp)),
    ("powi", "xxi", Meaning::Std(pown)),
    ("sincos", "vxpp", Meaning::SinCos([sin, cos])),
    ("sincospi", "vxpp", Meaning::SinCos([sinpi, cospi])),
    ("rcbrt", "xx", Meaning::InverseCubeRoot),
    ("rhypot", "xxx", Meaning::Length { inverse: true }),
    ("norm3d", "xxxx", Meaning::Length { inverse: false }),
    ("rnorm3d", "xxxx", Meaning::Length { inverse: true }),
    ("norm4d", "xxxxx", Meaning::Length { inverse: false }),
    ("rnorm4d", "xxxxx", Meaning::Length { inverse: true }),
    ("normcdf", "xx", Meaning::NormalDistribution),
    ("nan", "xp", Meaning::QuietNan),
];

const fn core(op: Op) -> Meaning {
    Meaning::Core(op, Modifiers { saturated: false, rounding: None })
}

/// A meaning, with libdevice's names and their signatures, and NVVM's intrinsics.
type Spellings = (Meaning, &'static [(&'static str, &'static str)], &'static [&'static str]);

#[rustfmt::skip]
const OTHERS: &[Spellings] = &[
    (Meaning::Std(sin), &[("fast_sinf", "ff")], &["sin.approx.f"]),
    (Meaning::Std(cos), &[("fast_cosf", "ff")], &["cos.approx.f"]),
    (Meaning::Std(tan), &[("fast_tanf", "ff")], &[]),
    (Meaning::Std(exp), &[("fast_expf", "ff")], &[]),
    (Meaning::Std(exp10), &[("fast_exp10f", "ff")], &[]),
    (Meaning::Std(log), &[("fast_logf", "ff")], &[]),
    (Meaning::Std(log10), &[("fast_log10f", "ff")], &[]),
    (Meaning::Std(log2), &[("fast_log2f", "ff")], &["lg2.approx.f"]),
    (Meaning::Std(powr), &[("fast_powf", "fff")], &[]),
    (core(Op::FDiv), &[("fast_fdividef", "fff")], &["div.approx.f"]),
    (Meaning::Std(tanh), &[("fast_tanhf", "ff")], &[]),
    (Meaning::SinCos([sin, cos]), &[("fast_sincosf", "vfpp")], &[]),
    (Meaning::Std(exp2), &[], &["ex2.approx"]),
    // The names of those in LLVM 21.
    (Meaning::Std(exp2), &[], &["ex2.approx.f", "ex2.approx.d", "ex2.approx.f16", "ex2.approx.f16x2"]),
    (Meaning::Std(log2), &[], &["lg2.approx.d"]),
    (Meaning::NearestRsqrt, &[("frsqrt_rn", "ff")], &[]),
    (Meaning::Std(rsqrt), &[], &["rsqrt.approx.f", "rsqrt.approx.d"]),
    (Meaning::CoarseReciprocal { root: true }, &[], &["rsqrt.approx.ftz.d"]),
    (Meaning::CoarseReciprocal { root: false }, &[("rcp64h", "dd")], &["rcp.approx.ftz.d"]),
    (Meaning::Std(sqrt), &[("fsqrt_rn", "ff"), ("dsqrt_rn", "dd")],
        &["sqrt.f", "sqrt.rn.f", "sqrt.rn.d", "sqrt.approx.f"]),
    (Meaning::Reciprocal, &[("frcp_rn", "ff"), ("drcp_rn", "dd")], &["rcp.rn.f", "rcp.rn.d"]),
    (Meaning::Std(fma), &[("fmaf_rn", "ffff"), ("fmaf_ieee_rn", "ffff"), ("fma_rn", "dddd")], &["fma.rn.f", "fma.rn.d"]),
    (core(Op::FAdd), &[("fadd_rn", "fff"), ("dadd_rn", "ddd")], &["add.rn.f", "add.rn.d"]),
    (core(Op::FSub), &[("fsub_rn", "fff"), ("dsub_rn", "ddd")], &[]),
    (core(Op::FMul), &[("fmul_rn", "fff"), ("dmul_rn", "ddd")], &["mul.rn.f", "mul.rn.d"]),
    (core(Op::FDiv), &[("fdiv_rn", "fff"), ("ddiv_rn", "ddd")], &["div.rn.f", "div.rn.d", "div.full"]),
    (Meaning::Std(fabs), &[], &["fabs"]),
    (Meaning::Llvm("llvm.minimumnum"), &[], &["fmin.f", "fmin.d"]),
    (Meaning::Llvm("llvm.maximumnum"), &[], &["fmax.f", "fmax.d"]),
    (Meaning::Llvm("llvm.minimum"), &[], &["fmin.nan.f"]),
    (Meaning::Llvm("llvm.maximum"), &[], &["fmax.nan.f"]),
    (Meaning::Std(floor), &[], &["floor.f", "floor.d"]),
    (Meaning::Std(ceil), &[], &["ceil.f", "ceil.d"]),
    (Meaning::Std(trunc), &[], &["trunc.f", "trunc.d"]),
    (Meaning::Std(rint), &[], &["round.f", "round.d"]),
    (Meaning::Saturate, &[("saturatef", "ff")], &["saturate.f", "saturate.d"]),
    (core(Op::IsNan), &[("isnanf", "if"), ("isnand", "id")], &[]),
    (core(Op::IsInf), &[("isinff", "if"), ("isinfd", "id")], &[]),
    (core(Op::IsFinite), &[("finitef", "if"), ("isfinited", "id")], &[]),
    (core(Op::SignBitSet), &[("signbitf", "if"), ("signbitd", "id")], &[]),
    (core(Op::Bitcast), &[
        ("float_as_int", "if"), ("float_as_uint", "if"), ("int_as_float", "fi"), ("uint_as_float", "fi"),
        ("double_as_longlong", "ld"), ("longlong_as_double", "dl"),
    ], &[]),
    (Meaning::Std(s_abs), &[("abs", "ii"), ("llabs", "ll")], &[]),
    (Meaning::Std(s_min), &[("min", "iii"), ("llmin", "lll")], &[]),
    (Meaning::Std(s_max), &[("max", "iii"), ("llmax", "lll")], &[]),
    (Meaning::Std(u_min), &[("umin", "iii"), ("ullmin", "lll")], &[]),
    (Meaning::Std(u_max), &[("umax", "iii"), ("ullmax", "lll")], &[]),
    (Meaning::Std(s_hadd), &[("hadd", "iii")], &[]),
    (Meaning::Std(u_hadd), &[("uhadd", "iii")], &[]),
    (Meaning::Std(s_rhadd), &[("rhadd", "iii")], &[]),
    (Meaning::Std(u_rhadd), &[("urhadd", "iii")], &[]),
    (Meaning::Std(s_mul_hi), &[("mulhi", "iii"), ("mul64hi", "lll")], &["mulhi.s", "mulhi.i", "mulhi.ll"]),
    (Meaning::Std(u_mul_hi), &[("umulhi", "iii"), ("umul64hi", "lll")], &["mulhi.us", "mulhi.ui", "mulhi.ull"]),
    (Meaning::Product24 { signed: true }, &[("mul24", "iii")], &["mul24.i"]),
    (Meaning::Product24 { signed: false }, &[("umul24", "iii")], &["mul24.ui"]),
    (Meaning::DotOfBytes { signed: [true, true] }, &[], &["idp4a.s.s"]),
    (Meaning::DotOfBytes { signed: [true, false] }, &[], &["idp4a.s.u"]),
    (Meaning::DotOfBytes { signed: [false, true] }, &[], &["idp4a.u.s"]),
    (Meaning::DotOfBytes { signed: [false, false] }, &[], &["idp4a.u.u"]),
    (Meaning::DotOfPairs { signed: [true, true] }, &[], &["idp2a.s.s"]),
    (Meaning::DotOfPairs { signed: [true, false] }, &[], &["idp2a.s.u"]),
    (Meaning::DotOfPairs { signed: [false, true] }, &[], &["idp2a.u.s"]),
    (Meaning::DotOfPairs { signed: [false, false] }, &[], &["idp2a.u.u"]),
    (Meaning::Std(clz), &[("clz", "ii"), ("clzll", "il")], &[]),
    (Meaning::Llvm("llvm.ctpop"), &[("popc", "ii"), ("popcll", "il")], &[]),
    (Meaning::Llvm("llvm.bitreverse"), &[("brev", "ii"), ("brevll", "ll")], &[]),
    (Meaning::Permute { spreads_signs: false }, &[("byte_perm", "iiii")], &[]),
    (Meaning::Permute { spreads_signs: true }, &[], &["prmt"]),
    (Meaning::DifferenceSum(s_abs_diff), &[("sad", "iiii")], &["sad.s", "sad.i", "sad.ll"]),
    (Meaning::DifferenceSum(u_abs_diff), &[("usad", "iiii")], &["sad.us", "sad.ui", "sad.ull"]),
    (Meaning::WordOfDouble(0), &[("double2loint", "id")], &["d2i.lo"]),
    (Meaning::WordOfDouble(32), &[("double2hiint", "id")], &["d2i.hi"]),
    (Meaning::DoubleOfWords, &[("hiloint2double", "dii")], &[]),
    (Meaning::HalfBits, &[("float2half_rn", "sf"), ("half2float", "fs")], &["f2h.rn"]),
    (Meaning::NthSet, &[], &["fns"]),
    (Meaning::FirstSet, &[("ffs", "ii"), ("ffsll", "il")], &[]),
];

/// Each in libdevice's spelling and in NVVM's.
const ROUNDINGS: [(&str, &str, Rounding); 4] = [
    ("rn", "rn", Rounding::RTE),
    ("rz", "rz", Rounding::RTZ),
    ("ru", "rp", Rounding::RTP),
    ("rd", "rm", Rounding::RTN),
];

/// Each with its name in NVVM, its names in libdevice for `float` and `double`, and its number of operands.
const EXACT: [(Exact, &str, [&str; 2], usize); 7] = [
    (Exact::Add, "add", ["fadd", "dadd"], 2),
    (Exact::Subtract, "", ["fsub", "dsub"], 2),
    (Exact::Multiply, "mul", ["fmul", "dmul"], 2),
    (Exact::MultiplyAdd, "fma", ["fmaf", "fma"], 3),
    (Exact::Divide, "div", ["fdiv", "ddiv"], 2),
    (Exact::Reciprocal, "rcp", ["frcp", "drcp"], 1),
    (Exact::SquareRoot, "sqrt", ["fsqrt", "dsqrt"], 1),
];

/// The names in libdevice and in NVVM, the letter in a signature, and the conversions from and to a float.
const INTEGERS: [(&str, &str, char, Op, Op); 4] = [
    ("int", "i", 'i', Op::ConvertFToS, Op::ConvertSToF),
    ("uint", "ui", 'i', Op::ConvertFToU, Op::ConvertUToF),
    ("ll", "ll", 'l', Op::ConvertFToS, Op::ConvertSToF),
    ("ull", "ull", 'l', Op::ConvertFToU, Op::ConvertUToF),
];

pub(super) fn add_rows(table: &mut Table) {
    let same_names = REAL
        .iter()
        .flat_map(|(signature, ops)| ops.iter().map(|op| (format!("{op:?}"), *signature, Meaning::Std(*op))));
    for (name, signature, meaning) in same_names.chain(REAL_RENAMED.iter().map(|row| (row.0.to_owned(), row.1, row.2)))
    {
        table.libdevice(&name, &signature.replace('x', "d"), meaning);
        table.libdevice(&format!("{name}f"), &signature.replace('x', "f"), meaning);
    }
    // clang's headers declare these for the device, and define them nowhere.
    table.function("_ZL3nanPKc", "dp", Meaning::QuietNan);
    table.function("_ZL4nanfPKc", "fp", Meaning::QuietNan);
    for (meaning, functions, intrinsics) in OTHERS {
        functions.iter().for_each(|(name, signature)| table.libdevice(name, signature, *meaning));
        intrinsics.iter().for_each(|name| table.intrinsic(name, *meaning));
    }
    for (suffix, short_suffix, rounding) in &ROUNDINGS[1..] {
        for (operation, name, functions, operands) in EXACT {
            let meaning = Meaning::Directed(operation, *rounding);
            for (function, letter) in functions.into_iter().zip(["f", "d"]) {
                table.libdevice(&format!("{function}_{suffix}"), &letter.repeat(operands + 1), meaning);
                if !name.is_empty() {
                    table.intrinsic(&format!("{name}.{short_suffix}.{letter}"), meaning);
                }
            }
        }
        table.libdevice(&format!("fmaf_ieee_{suffix}"), "ffff", Meaning::Directed(Exact::MultiplyAdd, *rounding));
    }
    for (suffix, short_suffix, rounding) in ROUNDINGS {
        let mut convert = |from: (&str, &str, char), to: (&str, &str, char), op, saturated| {
            let meaning = Meaning::Core(op, Modifiers { saturated, rounding: Some(rounding) });
            table.libdevice(&format!("{}2{}_{suffix}", from.0, to.0), &format!("{}{}", to.2, from.2), meaning);
            table.intrinsic(&format!("{}2{}.{short_suffix}", from.1, to.1), meaning);
        };
        let (float, double) = (("float", "f", 'f'), ("double", "d", 'd'));
        convert(double, float, Op::FConvert, false);
        for (name, short_name, letter, from_real, to_real) in INTEGERS {
            for real in [float, double] {
                convert(real, (name, short_name, letter), from_real, true);
                convert((name, short_name, letter), real, to_real, false);
            }
        }
    }
}
