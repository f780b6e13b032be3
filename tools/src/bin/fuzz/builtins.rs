//! Host definitions for the `__spirv_*` functions that a translated module declares.

use std::sync::LazyLock;

use regex_lite::Regex;

/// Builtins that are one LLVM intrinsic with the same operands.
const INTRINSICS: &[(&str, &str)] = &[
    ("BitCount", "ctpop"),
    ("BitReverse", "bitreverse"),
    ("ocl_ceil", "ceil"),
    ("ocl_copysign", "copysign"),
    ("ocl_fabs", "fabs"),
    ("ocl_floor", "floor"),
    ("ocl_fma", "fma"),
    ("ocl_fmax", "maximumnum"),
    ("ocl_fmin", "minimumnum"),
    ("ocl_ldexp", "ldexp"),
    ("ocl_mad", "fmuladd"),
    ("ocl_popcount", "ctpop"),
    ("ocl_rint", "rint"),
    ("ocl_round", "round"),
    ("ocl_s_add_sat", "sadd.sat"),
    ("ocl_s_max", "smax"),
    ("ocl_s_min", "smin"),
    ("ocl_s_sub_sat", "ssub.sat"),
    ("ocl_sqrt", "sqrt"),
    ("ocl_trunc", "trunc"),
    ("ocl_u_add_sat", "uadd.sat"),
    ("ocl_u_max", "umax"),
    ("ocl_u_min", "umin"),
    ("ocl_u_sub_sat", "usub.sat"),
];

const ATOMICS: &[(&str, &str)] = &[
    ("AtomicAnd", "and"),
    ("AtomicExchange", "xchg"),
    ("AtomicFAddEXT", "fadd"),
    ("AtomicFMaxEXT", "fmax"),
    ("AtomicFMinEXT", "fmin"),
    ("AtomicIAdd", "add"),
    ("AtomicISub", "sub"),
    ("AtomicOr", "or"),
    ("AtomicSMax", "max"),
    ("AtomicSMin", "min"),
    ("AtomicUMax", "umax"),
    ("AtomicUMin", "umin"),
    ("AtomicXor", "xor"),
];

/// Builtins that test for classes of `llvm.is.fpclass`.
const CLASSES: &[(&str, u32)] = &[("IsNan", 0x3), ("IsInf", 0x204), ("IsFinite", 0x1f8), ("IsNormal", 0x108)];

/// The other bodies, which leave their result in `%r`. `$N` is parameter N with its type, and `$R` the result's type.
/// `$I`, `$W` and `$E` have the first parameter's lanes, as integers of its width, of twice that, and of 32 bits.
const BODIES: &[(&str, &str)] = &[
    ("All", "%r = call i1 @llvm.vector.reduce.and($0)"),
    ("Any", "%r = call i1 @llvm.vector.reduce.or($0)"),
    ("AtomicCompareExchange", "%p = cmpxchg $0, $5, $4 seq_cst seq_cst; %r = extractvalue {$R, i1} %p, 0"),
    ("AtomicIDecrement", "%r = atomicrmw sub $0, $R 1 seq_cst"),
    ("AtomicIIncrement", "%r = atomicrmw add $0, $R 1 seq_cst"),
    ("AtomicLoad", "%r = load $R, $0"),
    ("AtomicStore", "store $3, $0"),
    ("ControlBarrier", ""),
    ("MemoryBarrier", ""),
    ("Ordered", "%r = fcmp ord $0, %a1"),
    ("SignBitSet", "%i = bitcast $0 to $I; %r = icmp slt $I %i, zeroinitializer"),
    ("Unordered", "%r = fcmp uno $0, %a1"),
    ("ocl_clz", "%r = call $R @llvm.ctlz($0, i1 false)"),
    ("ocl_ctz", "%r = call $R @llvm.cttz($0, i1 false)"),
    ("ocl_fmod", "%r = frem $0, %a1"),
    (
        "ocl_frexp",
        "%p = call {$R, $E} @llvm.frexp($0); %e = extractvalue {$R, $E} %p, 1; store $E %e, $1; \
         %r = extractvalue {$R, $E} %p, 0",
    ),
    (
        "ocl_modf",
        "%p = call {$R, $R} @llvm.modf($0); %w = extractvalue {$R, $R} %p, 1; store $R %w, $1; \
         %r = extractvalue {$R, $R} %p, 0",
    ),
    ("ocl_prefetch", ""),
    ("ocl_rotate", "%r = call $R @llvm.fshl($0, $0, $1)"),
    ("ocl_s_abs", "%r = call $R @llvm.abs($0, i1 false)"),
    ("ocl_s_mul_hi", "%x = sext $0 to $W; %y = sext $1 to $W; $HIGH"),
    ("ocl_u_abs", "%r = freeze $0"),
    ("ocl_u_mul_hi", "%x = zext $0 to $W; %y = zext $1 to $W; $HIGH"),
];

const HIGH_HALF: &str = "%p = mul $W %x, %y; %h = lshr $W %p, $SHIFT; %r = trunc $W %h to $R";

static TYPE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<[^>]*>|\{[^}]*\}|\b(ptr( addrspace\(\d+\))?|(i\d+|half|float|double|void)\b)").expect("it is valid")
});
static DECLARATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^declare ([^@]*)(@(?:_Z(\d+))?(__spirv_[\w.]+))\((.*)\)").expect("it is valid"));

/// Turns each declaration of a builtin into a definition. The error is a declaration that has none.
pub fn define(module: &str) -> Result<String, &str> {
    let mut defined = String::new();
    for line in module.lines() {
        if line.starts_with("declare ") && line.contains("__spirv_") {
            defined += &definition(line).ok_or(line)?;
        } else {
            defined += line;
        }
        defined.push('\n');
    }
    Ok(defined)
}

fn definition(declaration: &str) -> Option<String> {
    let parts = DECLARATION.captures(declaration)?;
    let length = parts.get(3).map_or(Some(parts[4].len()), |digits| digits.as_str().parse().ok())?;
    let name = parts[4].get(..length)?.strip_prefix("__spirv_")?;
    let result = TYPE.find(parts.get(1)?.as_str())?.as_str();
    let types: Vec<_> = TYPE.find_iter(parts.get(5)?.as_str()).map(|found| found.as_str()).collect();
    let parameters: Vec<_> = types.iter().enumerate().map(|(index, ty)| format!("{ty} %a{index}")).collect();

    let mut body = body(name, &parameters.join(", "))?.replace("$HIGH", HIGH_HALF).replace("$R", result);
    for (index, parameter) in parameters.iter().enumerate() {
        body = body.replace(&format!("${index}"), parameter);
    }
    if let Some(first) = types.first() {
        body = with_shapes(&body, first);
    }
    let end = if result == "void" { "ret void".to_owned() } else { format!("ret {result} %r") };
    let body = body.replace("; ", "\n  ");
    Some(format!("define internal {result} {}({}) {{\n  {body}\n  {end}\n}}", &parts[2], parameters.join(", ")))
}

fn body(name: &str, parameters: &str) -> Option<String> {
    fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
        table.iter().find(|row| row.0 == name).map(|row| row.1)
    }
    let intrinsic = |intrinsic| format!("%r = call $R @llvm.{intrinsic}({parameters})");
    // The name of a conversion goes on with its result type and its decorations.
    let saturating = match name.split_once("_R") {
        Some(("ConvertFToS", rest)) if rest.ends_with("_sat") => Some("fptosi.sat"),
        Some(("ConvertFToU", rest)) if rest.ends_with("_sat") => Some("fptoui.sat"),
        _ => None,
    };
    (find(INTRINSICS, name).or(saturating).map(intrinsic))
        .or_else(|| find(ATOMICS, name).map(|operation| format!("%r = atomicrmw {operation} $0, $3 seq_cst")))
        .or_else(|| find(CLASSES, name).map(|mask| format!("%r = call $R @llvm.is.fpclass($0, i32 {mask})")))
        .or_else(|| find(BODIES, name).map(str::to_owned))
}

/// Fills in the types that are shaped like `ty`.
fn with_shapes(body: &str, ty: &str) -> String {
    let (lanes, scalar) = ty.trim_matches(['<', '>']).split_once(" x ").map_or((None, ty), |(n, t)| (Some(n), t));
    let width = match scalar {
        "half" => 16,
        "float" => 32,
        _ => scalar.trim_start_matches('i').parse().unwrap_or(64),
    };
    let integer = |width| lanes.map_or(format!("i{width}"), |lanes| format!("<{lanes} x i{width}>"));
    let shift = if lanes.is_some() { format!("splat (i{} {width})", 2 * width) } else { width.to_string() };
    let shapes = [("$SHIFT", shift), ("$I", integer(width)), ("$W", integer(2 * width)), ("$E", integer(32))];
    shapes.iter().fold(body.to_owned(), |body, (name, shape)| body.replace(name, shape))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_declaration_gets_a_body_of_its_own_types() {
        let defined =
            define("declare spir_func <2 x i8> @_Z20__spirv_ocl_u_mul_hiDv2_hS_(<2 x i8>, <2 x i8> noundef) #1");
        assert!(defined.unwrap().contains("%h = lshr <2 x i16> %p, splat (i16 8)\n"));
    }

    #[test]
    fn an_unknown_builtin_is_reported() {
        let declaration = "declare float @_Z15__spirv_ocl_sinf(float)";
        assert_eq!(define(declaration), Err(declaration));
    }
}
