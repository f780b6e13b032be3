//! The intrinsics that are one PTX instruction under another name. The PTX reader then gives their meaning.
//!
//! A text is in the notation of inline assembly: `$0` and on are the results, and then the arguments.

use super::{fits, matrices};

/// What an instruction's text depends on.
pub struct Call<'a> {
    /// After `llvm.nvvm.`, and without overloaded types.
    pub name: &'a str,
    pub results: usize,
    /// For each argument that is a pointer, its state space as a modifier. That is empty for a generic one.
    pub arguments: Vec<Option<&'static str>>,
    /// Of the first result, such as `f16x2` or `b32`.
    pub ty: String,
    /// Whether the last argument is the constant `true`.
    pub flag: bool,
}

impl Call<'_> {
    fn words(&self) -> impl Iterator<Item = &str> {
        self.name.split('.')
    }

    fn has(&self, word: &str) -> bool {
        self.words().any(|it| it == word)
    }

    /// The words of the name that are modifiers in PTX, each with its dot.
    fn modifiers(&self) -> String {
        const KEPT: &[&str] = &[
            "rn",
            "rna",
            "rz",
            "rm",
            "rp",
            "approx",
            "full",
            "ftz",
            "sat",
            "relu",
            "satfinite",
            "xorsign",
            "abs",
            "clamp",
            "wrap",
            "f4e",
            "b4e",
            "rc8",
            "rc16",
            "ecl",
            "ecr",
            "parity",
            "noinc",
        ];
        let kept = self
            .words()
            .filter_map(|word| if word == "nan" { Some("NaN") } else { KEPT.contains(&word).then_some(word) });
        kept.flat_map(|word| [".", word]).collect()
    }

    pub(super) fn space(&self) -> &'static str {
        self.arguments.iter().find_map(|space| *space).unwrap_or_default()
    }

    fn width(&self) -> &str {
        self.ty.trim_start_matches(char::is_alphabetic)
    }

    /// Of the whole result.
    fn bits(&self) -> Option<u32> {
        self.width().split('x').map(|factor| factor.parse::<u32>().ok()).product()
    }

    /// An instruction with all operands in the call's order.
    fn plain(&self, instruction: &str) -> Option<String> {
        let arguments = self.arguments.iter().zip(self.results..).map(|(space, number)| match space {
            Some(_) => format!("[${number}]"),
            None => format!("${number}"),
        });
        let operands: Vec<_> = (0..self.results).map(|number| format!("${number}")).chain(arguments).collect();
        Some(format!("{instruction} {};", operands.join(", ")))
    }

    fn typed(&self, opcode: &str) -> Option<String> {
        self.plain(&format!("{opcode}{}.{}", self.modifiers(), self.ty))
    }
}

pub struct Family {
    pub name: &'static str,
    pub patterns: &'static [&'static str],
    spell: fn(&Call<'_>) -> Option<String>,
}

const fn family(
    name: &'static str,
    patterns: &'static [&'static str],
    spell: fn(&Call<'_>) -> Option<String>,
) -> Family {
    Family { name, patterns, spell }
}

pub const FAMILIES: &[Family] = &[
    family("Tensor cores", &["wmma.*", "mma.*", "ldmatrix.*", "stmatrix.*"], matrices::spell),
    family(
        "Other arithmetic",
        &[
            "add.*", "mul.*", "fma.*", "div.*", "rcp.*", "sqrt.*", "rsqrt.*", "sin.*", "cos.*", "lg2.*", "ex2.*",
            "neg.*",
        ],
        |call| call.typed(call.words().next()?),
    ),
    family("Other arithmetic", &["fmin.*", "fmax.*", "fabs.*"], |call| call.typed(&call.words().next()?[1..])),
    family("Other arithmetic", &["floor.*", "ceil.*", "trunc.*", "round.*", "saturate.*"], |call| {
        let modes = [("floor", "rmi"), ("ceil", "rpi"), ("trunc", "rzi"), ("round", "rni"), ("saturate", "sat")];
        call.typed(&format!("cvt.{}.{}", modes.iter().find(|row| call.has(row.0))?.1, call.ty))
    }),
    family("Other conversions", &["*.to.*", "f2*", "ff2*", "d2f.*", "bf2h.*"], convert),
    family("Bits", &["bmsk.*", "prmt.?4e"], |call| call.typed(call.words().next()?)),
    family("Bits", &["prmt.*"], |call| Some(format!("prmt{}.b32 $0, $1, 0, $2;", call.modifiers()))),
    family("Bits", &["sext.*", "zext.*"], |call| {
        call.plain(&format!("szext{}.{}32", call.modifiers(), if call.has("sext") { 's' } else { 'u' }))
    }),
    family("Bits", &["flo.*"], |call| {
        Some(format!("bfind{}.{}{} $0, $1;", if call.flag { ".shiftamt" } else { "" }, &call.name[4..], call.width()))
    }),
    family("Bits", &["fshl.clamp", "fshr.clamp"], |call| {
        Some(format!("shf.{}.clamp.b32 $0, $2, $1, $3;", &call.name[3..4]))
    }),
    family("Bits", &["lohi.i2d"], |_| Some("mov.b64 $0, {$1, $2};".into())),
    family("Bits", &["move.*"], |call| Some(format!("mov.b{} $0, $1;", call.width()))),
    family("Memory", &["ldu.global.*"], |call| Some(format!("ld.global.b{} $0, [$1];", call.bits()?))),
    family("Memory", &["atomic.*"], |call| {
        let [_, operation, _, _, scope] = call.words().collect::<Vec<_>>()[..] else { return None };
        let class = match operation {
            "add" if call.ty.contains('f') => {
                return call.plain(&format!("atom.{scope}{}.add.{}", call.space(), call.ty));
            }
            "min" | "max" => 's',
            "add" | "inc" | "dec" => 'u',
            _ => 'b',
        };
        call.plain(&format!("atom.{scope}{}.{operation}.{class}{}", call.space(), call.width()))
    }),
    family("Memory", &["cp.async.c?.*"], |call| {
        let length = if call.has("s") { ", $2" } else { "" };
        Some(format!("cp.async.ca.shared.global [$0], [$1], {}{length};", call.words().nth(5)?))
    }),
    family("Memory", &["cp.async.mbarrier.*"], |call| {
        call.plain(&format!("cp.async.mbarrier.arrive{}{}.b64", call.modifiers(), call.space()))
    }),
    family("Memory", &["mbarrier.*"], |call| {
        let joined =
            [("drop", "arrive_drop"), ("test", "test_wait"), ("try", "try_wait"), ("pending", "pending_count")];
        let action = joined.iter().find(|row| call.has(row.0)).map(|row| row.1).or(call.words().nth(1))?;
        call.plain(&format!("mbarrier.{action}{}{}.b64", call.modifiers(), call.space()))
    }),
    family(
        "Hints, which are dropped",
        &[
            "prefetch*",
            "applypriority.*",
            "discard.*",
            "cp.async.commit.group",
            "cp.async.wait.*",
            "fence.proxy.*",
            "griddepcontrol.*",
            "setmaxnreg.*",
            "pm.event.*",
            "compiler.warn",
        ],
        |_| Some(String::new()),
    ),
];

/// The name has the types, as in `f2ui` or `ff.to.e4m3x2`.
fn convert(call: &Call<'_>) -> Option<String> {
    const TYPES: &[(&str, &str)] = &[
        ("f", "f32"),
        ("ff", "f32"),
        ("d", "f64"),
        ("h", "f16"),
        ("bf", "bf16"),
        ("i", "s32"),
        ("ui", "u32"),
        ("ll", "s64"),
        ("ull", "u64"),
    ];
    let (from, rest) = call.name.split_once(".to.").or_else(|| call.name.split_once('2'))?;
    let [from, to] =
        [from, rest.split('.').next()?].map(|ty| TYPES.iter().find(|row| row.0 == ty).map_or(ty, |row| row.1));
    let mut modifiers = call.modifiers();
    if to.starts_with(['s', 'u']) {
        modifiers.insert(".rn".len(), 'i');
    } else if to.starts_with('e') && !call.has("satfinite") {
        modifiers += ".satfinite";
    }
    call.plain(&format!("cvt{modifiers}.{to}.{from}"))
}

pub fn family_of(name: &str) -> Option<&'static Family> {
    FAMILIES.iter().find(|family| family.patterns.iter().any(|pattern| fits(name, pattern)))
}

pub fn spell(call: &Call<'_>) -> Option<String> {
    (family_of(call.name)?.spell)(call)
}
