//! What becomes of each intrinsic. Each family's file has its own rows.

use std::{fmt::Write, sync::LazyLock};

use common::{Error, Features, Need, Result};
use llvm::{Function, Type, Value};
use rustc_hash::FxHashMap;
use spirv::OpenclStd100Op as Std;

use super::{
    Emitter, bits, constrained, conversions, floats, hints, integers, masked, maths, matrices, memory, predicated,
    refused, vectors,
};

/// An intrinsic's name without `llvm.` and without its overloaded types. One that ends in `*` is a prefix.
pub type Row = (&'static str, Rule);

/// LLVM's verifier has checked the number and the types of the arguments that a rule gets.
#[derive(Clone, Copy)]
pub enum Rule {
    /// Left for the writer.
    Native,
    /// Left to the pass of this name.
    ForPass(&'static str),
    /// Left if the call passes the test.
    NativeIf(fn(Value<'_>) -> bool, &'static Rule),
    /// Left if the target has the feature and the call passes the test.
    NativeWith(Features, fn(Value<'_>) -> bool, &'static Rule),
    /// A hint. Its result, if it has one, is its first argument.
    Dropped,
    /// A hint that takes some work to drop, or that an extension can carry.
    Hint(for<'c> fn(&Emitter<'_, 'c>, &[Value<'c>]) -> Option<Value<'c>>),
    /// A question that has one answer on a device.
    Constant(u64),
    /// An instruction of OpenCL.std with the same operands.
    Library(Std),
    Unary(for<'c> fn(&Emitter<'_, 'c>, Value<'c>) -> Value<'c>),
    Binary(for<'c> fn(&Emitter<'_, 'c>, Value<'c>, Value<'c>) -> Value<'c>),
    /// Gets the result's type and the arguments.
    General(for<'c> fn(&Emitter<'_, 'c>, Type<'c>, &[Value<'c>]) -> Result<Value<'c>>),
    /// Has no result.
    Effect(for<'c> fn(&Emitter<'_, 'c>, &[Value<'c>]) -> Result<()>),
    /// Holds the reason.
    Refused(&'static str),
}

const FAMILIES: &[(&str, &[Row])] = &[
    ("Integer arithmetic", integers::ROWS),
    ("Bits", bits::ROWS),
    ("Maths", maths::ROWS),
    ("Signs, classes and extremes of floats", floats::ROWS),
    ("Conversions", conversions::ROWS),
    ("Constrained floating point", constrained::ROWS),
    ("Vectors", vectors::ROWS),
    ("Matrices", matrices::ROWS),
    ("Masked memory", masked::ROWS),
    ("Vector predication", predicated::ROWS),
    ("Memory", memory::ROWS),
    ("Hints, questions and traps", hints::ROWS),
    ("No meaning on a device", refused::ROWS),
];

/// The rule of the row with this name, or else of the longest prefix that ends at a dot.
pub fn find(name: &str) -> Rule {
    static RULES: LazyLock<FxHashMap<&str, Rule>> = LazyLock::new(|| {
        let rows = FAMILIES.iter().flat_map(|(_, rows)| *rows);
        rows.map(|(name, rule)| (name.trim_end_matches('*'), *rule)).collect()
    });
    let prefixes = name.rmatch_indices('.').map(|(dot, _)| &name[..=dot]);
    let rule = [name].into_iter().chain(prefixes).find_map(|key| RULES.get(key));
    rule.copied().unwrap_or(Rule::Refused("it is unknown, or belongs to another target"))
}

/// Whether our LLVM does not know the intrinsic, but a row translates it.
fn is_of_later_llvm(callee: Function<'_>) -> bool {
    let name = callee.name();
    let name = name.trim_start_matches("llvm.");
    let names_it = |row: &Row| name.strip_prefix(row.0).is_some_and(|types| types.is_empty() || types.starts_with('.'));
    let mut rows = FAMILIES.iter().flat_map(|(_, rows)| *rows).filter(|row| !matches!(row.1, Rule::Refused(_)));
    llvm::VERSION < llvm::LATEST && callee.intrinsic_name().is_none() && rows.any(names_it)
}

/// The result of the intrinsic of this name, for arguments that it takes.
pub fn compute<'c>(e: &Emitter<'_, 'c>, name: &str, result: Type<'c>, arguments: &[Value<'c>]) -> Result<Value<'c>> {
    Ok(find(name).apply(e, result, arguments)?.unwrap_or(result.poison()))
}

impl Rule {
    pub fn is_hint(self) -> bool {
        matches!(self, Self::Dropped | Self::Hint(_))
    }

    pub fn apply<'c>(self, e: &Emitter<'_, 'c>, ty: Type<'c>, arguments: &[Value<'c>]) -> Result<Option<Value<'c>>> {
        Ok(Some(match self {
            Self::Native | Self::ForPass(_) => unreachable!("these calls are left alone"),
            Self::NativeIf(_, otherwise) | Self::NativeWith(.., otherwise) => return otherwise.apply(e, ty, arguments),
            Self::Dropped if ty.is_void() => return Ok(None),
            Self::Dropped => arguments.first().copied().filter(|first| first.ty() == ty).unwrap_or(ty.zero()),
            Self::Hint(drop) => return Ok(drop(e, arguments)),
            Self::Constant(0) => ty.zero(),
            Self::Constant(answer) => ty.const_int(answer),
            Self::Library(op) => e.maths(op, ty, arguments)?,
            Self::Unary(expand) => expand(e, arguments[0]),
            Self::Binary(expand) => expand(e, arguments[0], arguments[1]),
            Self::General(expand) => expand(e, ty, arguments)?,
            Self::Effect(expand) => return expand(e, arguments).map(|()| None),
            Self::Refused(reason) => {
                let name = e.site().callee().name();
                if e.site().called_function().is_some_and(is_of_later_llvm) {
                    let cause = format!("{name} is an intrinsic of a later LLVM than our {}", llvm::VERSION);
                    return Err(Error::unsupported(cause).with_help(llvm::rebuild_advice(llvm::LATEST)));
                }
                let error = Error::unsupported(format!("{name} has no translation: {reason}"));
                return Err((e.target().advise)(Need::Import(&name), error.with_help("use plain code instead")));
            }
        }))
    }

    fn treatment(self, extension: Extension) -> String {
        match self {
            Self::Native => "native".into(),
            Self::ForPass(pass) => format!("expanded by the pass `{pass}`"),
            Self::NativeIf(..) => "native where legal, else expanded".into(),
            Self::NativeWith(feature, ..) => {
                extension(feature).map_or("expanded".into(), |name| format!("native with `{name}`, else expanded"))
            }
            Self::Dropped | Self::Hint(_) => "dropped as a hint".into(),
            Self::Constant(answer) => format!("expanded to {answer}"),
            Self::Library(_) => "OpenCL.std".into(),
            Self::Unary(_) | Self::Binary(_) | Self::General(_) | Self::Effect(_) => "expanded".into(),
            Self::Refused(reason) => format!("refused: {reason}"),
        }
    }
}

/// The name under which a target's users ask for a feature, if they can.
type Extension = fn(Features) -> Option<&'static str>;

/// The treatment of every target-independent intrinsic, as a Markdown table.
pub fn intrinsic_table(extension: Extension) -> String {
    let mut table = String::from("| Family | Intrinsics | Treatment |\n|---|---|---|\n");
    for (family, rows) in FAMILIES {
        for (index, run) in rows.chunk_by(|a, b| a.1.treatment(extension) == b.1.treatment(extension)).enumerate() {
            let names: Vec<_> = run.iter().map(|(name, _)| format!("`{name}`")).collect();
            let family = if index == 0 { family } else { "" };
            let _ = writeln!(table, "| {family} | {} | {} |", names.join(" "), run[0].1.treatment(extension));
        }
    }
    table
}
