//! The functions of `core::fmt` whose work the host can do, by their names.

use common::Result;
use kernels_device::report::events::{Form, Tag};
use llvm::{Function, Linkage, Module, Place};
use passes::Route;

use super::RECORD_FORMATTED;
use crate::{add_attribute, edit::simplify, optimize, rust_name};

#[derive(Clone, Copy)]
pub enum Formatter {
    /// Takes the address of a value with this many bytes.
    Primitive { tag: Tag, bytes: u32, form: Form },
    /// Takes a string's address and length, from this argument on.
    Text { first: usize, form: Form },
    /// Takes the address of those two.
    TextReference(Form),
    /// Takes the address of a `fmt::Arguments`.
    Arguments,
    /// Takes its two words, last.
    Write,
}

const FORMS: [(&str, Form); 8] = [
    ("Display", Form::Display),
    ("Debug", Form::Debug),
    ("LowerHex", Form::LowerHex),
    ("UpperHex", Form::UpperHex),
    ("Octal", Form::Octal),
    ("Binary", Form::Binary),
    ("LowerExp", Form::LowerExp),
    ("UpperExp", Form::UpperExp),
];

fn primitive(name: &str) -> Option<(Tag, u32)> {
    let (letter, bits) = name.split_at_checked(1)?;
    let bytes = if bits == "size" { Some(8) } else { bits.parse::<u32>().ok().map(|bits| bits / 8) };
    match (name, letter) {
        ("bool", _) => Some((Tag::Bool, 1)),
        ("char", _) => Some((Tag::Char, 4)),
        ("f32" | "f64", _) => Some((Tag::Float, bytes?)),
        (_, "u") => Some((Tag::Unsigned, bytes?)),
        (_, "i") => Some((Tag::Signed, bytes?)),
        _ => None,
    }
}

impl Formatter {
    pub fn of(function: Function<'_>) -> Option<Self> {
        let name = function.name().contains("fmt").then(|| rust_name(*function))?;
        match &*name {
            "core::fmt::Formatter::pad" | "<core::fmt::Formatter>::pad" => {
                return Some(Self::Text { first: 1, form: Form::Display });
            }
            "core::fmt::write" => return Some(Self::Write),
            _ => {}
        }
        // It is `path::<impl TRAIT for TYPE>::fmt` or `<TYPE as TRAIT>::fmt`.
        let inner = name.strip_suffix(">::fmt")?.rsplit_once('<')?.1;
        let (ty, style) = match inner.strip_prefix("impl ") {
            Some(rest) => rest.split_once(" for ").map(|(style, ty)| (ty, style))?,
            None => inner.split_once(" as ")?,
        };
        let form = FORMS.iter().find(|row| Some(row.0) == style.strip_prefix("core::fmt::"))?.1;
        match ty {
            "str" => Some(Self::Text { first: 0, form }),
            "&str" => Some(Self::TextReference(form)),
            "core::fmt::Arguments" => Some(Self::Arguments),
            _ => primitive(ty).map(|(tag, bytes)| Self::Primitive { tag, bytes, form }),
        }
    }
}

/// LLVM must neither inline the formatters nor change their parameters.
pub fn simplify_but_formatters(module: &Module<'_>, _: &Route) -> Result<()> {
    optimize(module, "globaldce")?;
    let is_needed = module.function(RECORD_FORMATTED).is_some();
    let kept: Vec<_> =
        module.definitions().filter(|function| is_needed && Formatter::of(*function).is_some()).collect();
    for function in &kept {
        function.set_linkage(Linkage::External);
        function.remove_attribute(Place::Function, "alwaysinline");
        add_attribute(**function, "noinline");
    }
    simplify(module)?;
    kept.iter().for_each(|function| function.set_linkage(Linkage::Internal));
    Ok(())
}
