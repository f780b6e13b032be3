//! The tables as the manual shows them.

use std::fmt::Write;

use super::{PREFIX, absent, rows, spelling};

fn code(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect::<Vec<_>>().join(" ")
}

/// The treatment of every NVVM intrinsic, in Markdown. The first row that fits a name applies.
pub fn listing() -> String {
    let mut table = String::from("| Subject | NVVM intrinsics | Treatment |\n|---|---|---|\n");
    let mut named: Vec<_> =
        rows().iter().filter_map(|row| Some((row.meaning.kind(), row.name.strip_prefix(PREFIX)?))).collect();
    named.sort_unstable();
    for run in named.chunk_by(|a, b| a.0 == b.0) {
        let Kind { subject, treatment } = run[0].0;
        let _ = writeln!(table, "| {subject} | {} | {treatment} |", code(run.iter().map(|row| row.1)));
    }
    for feature in absent::FEATURES {
        let _ = writeln!(table, "| For {} | {} | refused |", feature.name, code(feature.patterns));
    }
    for family in spelling::FAMILIES {
        let _ = writeln!(table, "| {} | {} | expanded as PTX |", family.name, code(family.patterns));
    }
    table
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    subject: &'static str,
    treatment: &'static str,
}

impl super::Meaning {
    fn kind(self) -> Kind {
        use super::Meaning::*;
        let (subject, treatment) = match self {
            Dimension(..) | Clock => ("Special registers", "native"),
            Warp(_) | LaneMask(_) | Constant(_) | Environment => ("Special registers", "expanded"),
            Barrier(_) | ReducingBarrier(_) | Fence(_) | InSpace(_) => ("Barriers, fences and memory", "native"),
            Shuffle(_) | Vote(_) | Reduce(_) | Match | Elect => {
                ("Warps", "native where the device has warps, else expanded")
            }
            Std(_) | Core(..) | Llvm(_) => ("Arithmetic and conversions", "native"),
            Nothing | Exit => ("Control", "expanded"),
            _ => ("Arithmetic and conversions", "expanded"),
        };
        Kind { subject, treatment }
    }
}
