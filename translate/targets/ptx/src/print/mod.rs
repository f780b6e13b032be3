//! Writes a legal module as the text of an older LLVM, which ours cannot do.
//!
//! Only what is listed here is written: any other attribute, flag or metadata is a promise that is safe to drop. Types
//! are handled as their text. Each value has one, and a use that wants another gets a cast. In the opaque dialect the
//! two never differ.

mod attributes;
mod body;
mod constants;
mod lines;
mod metadata;
mod types;

use std::fmt::Write;

use common::Result;
use llvm::{Function, Global, Linkage, Module, Nvptx, Place};
use metadata::Nodes;
use types::Types;

use crate::{
    Dialect,
    lower::{LIBNVVM_LAYOUT, Legal, Reader},
};

/// The versions of NVVM IR and of its debug info.
pub const IR_VERSION: [u8; 4] = [2, 0, 3, 1];

/// Versions of LLVM.
pub const FIRST_WITH_OPAQUE_POINTERS: u8 = 15;
pub const FIRST_WITH_GEP_FLAGS: u8 = 19;

/// Intrinsics that LLVM has renamed since libNVVM's. Ours would take the old names for badly spelt overloads.
const RENAMED: &[(&str, &str)] = &[
    ("llvm.nvvm.fabs.f32", "llvm.nvvm.fabs.f"),
    ("llvm.nvvm.fabs.ftz.f32", "llvm.nvvm.fabs.ftz.f"),
    ("llvm.nvvm.fabs.f64", "llvm.nvvm.fabs.d"),
    ("llvm.nvvm.ex2.approx.f32", "llvm.nvvm.ex2.approx.f"),
    ("llvm.nvvm.ex2.approx.ftz.f32", "llvm.nvvm.ex2.approx.ftz.f"),
];

/// What the reader knows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Typed,
    Opaque,
    /// `nusw` and `nuw` on `getelementptr` too.
    OpaqueWithGepFlags,
}

impl Syntax {
    /// What every reader of the dialect knows.
    pub fn of(dialect: Dialect) -> Self {
        if dialect == Dialect::Typed { Self::Typed } else { Self::Opaque }
    }

    pub fn reader(self) -> Reader {
        if self == Self::Typed { Reader::Typed } else { Reader::Opaque }
    }
}

/// The start of every module. It defines the node `!0`.
pub fn preamble() -> String {
    let version = list(IR_VERSION.iter().map(|part| format!("i32 {part}")));
    format!(
        "target datalayout = \"{LIBNVVM_LAYOUT}\"\ntarget triple = \"nvptx64-nvidia-cuda\"\n\n\
         !nvvmir.version = !{{!0}}\n!0 = !{{{version}}}\n\n"
    )
}

struct Printer<'c> {
    syntax: Syntax,
    types: Types<'c>,
    nodes: Nodes<'c>,
}

pub fn print(legal: &Legal<'_>, syntax: Syntax) -> Result<String> {
    let module: &Module<'_> = legal.module();
    let printer = Printer { syntax, types: Types::new(module, syntax), nodes: Nodes::default() };
    let mut text = String::new();
    for variable in module.globals() {
        text += &printer.variable(variable).map_err(|error| error.at(*variable))?;
    }
    for function in module.functions() {
        printer.function(function, &mut text).map_err(|error| error.in_function(function.name()))?;
    }
    text += &printer.annotations_and_nodes(module)?;
    // A struct is defined before its first use, which may need its size.
    Ok([preamble(), printer.types.definitions()?, text].concat())
}

impl<'c> Printer<'c> {
    fn variable(&self, variable: Global<'c>) -> Result<String> {
        let linkage = match variable.linkage() {
            Linkage::External if variable.is_declaration() => "external ",
            linkage => keyword(linkage),
        };
        let mut text = format!("{} = {linkage}", self.symbol(*variable));
        if variable.address_space() != Nvptx::GENERIC {
            let _ = write!(text, "addrspace({}) ", variable.address_space());
        }
        text += if variable.is_externally_initialized() { "externally_initialized " } else { "" };
        text += if variable.is_read_only() { "constant " } else { "global " };
        text += &match variable.initializer() {
            Some(initializer) => self.typed_constant(initializer, 0)?,
            None => self.types.plain(variable.value_type()).to_string(),
        };
        text += if variable.section() == "llvm.metadata" { ", section \"llvm.metadata\"" } else { "" };
        if variable.alignment() != 0 {
            let _ = write!(text, ", align {}", variable.alignment());
        }
        Ok(text + "\n")
    }

    fn function(&self, function: Function<'c>, text: &mut String) -> Result<()> {
        let (signature, symbol) = (self.types.signature(function), self.symbol(*function));
        // A reader gives the intrinsics that it knows their attributes.
        let attributes = |place| if is_intrinsic(function) { String::new() } else { self.attributes(*function, place) };
        let mut body = body::Body::new(self, function);
        let parameters =
            function.parameters().zip(&signature.parameters).enumerate().map(|(index, (parameter, ty))| {
                let name = if function.is_declaration() { String::new() } else { format!(" {}", body.name(parameter)) };
                format!("{ty}{}{name}", attributes(Place::Parameter(index)))
            });
        let size = lacks_size(function).then(|| "i64".to_owned());
        let parameters = list(size.into_iter().chain(parameters).chain(signature.is_variadic.then(|| "...".into())));
        let head = format!("{} {} {symbol}({parameters})", attributes(Place::Result), signature.result);
        let head = head + &self.attributes(*function, Place::Function);
        if function.is_declaration() {
            let weak = if function.linkage() == Linkage::ExternalWeak { " extern_weak" } else { "" };
            let _ = writeln!(text, "\ndeclare{weak}{head}");
        } else {
            let start = format!("define {}", keyword(function.linkage()));
            let lines: String =
                function.debug_attachments().map(|at| format!(" !dbg {}", self.nodes.name(at))).collect();
            let _ = writeln!(text, "\n{}{head}{lines} {{\n{}}}", start.trim_end(), body.print()?);
        }
        Ok(())
    }

    /// With typed pointers, an intrinsic's name says what each points to.
    fn symbol(&self, symbol: llvm::Value<'c>) -> String {
        if let Some((_, former)) = RENAMED.iter().find(|row| row.0.as_bytes() == symbol.name_bytes()) {
            return format!("@{former}");
        }
        let intrinsic =
            symbol.as_function().and_then(Function::intrinsic_name).filter(|_| self.syntax == Syntax::Typed);
        match intrinsic {
            Some(base @ ("llvm.stacksave" | "llvm.stackrestore")) => format!("@{base}"),
            Some(base) => {
                let name = symbol.name();
                let overloads = name[base.len()..].split('.').skip(1);
                let typed = overloads.flat_map(|ty| [".", ty, if ty.starts_with('p') { "i8" } else { "" }]);
                format!("@{base}{}", typed.collect::<String>())
            }
            None => identifier('@', symbol.name_bytes()),
        }
    }
}

fn is_intrinsic(function: Function<'_>) -> bool {
    function.name_bytes().starts_with(b"llvm.")
}

/// These took a size first, until our LLVM.
fn lacks_size(function: Function<'_>) -> bool {
    function.name_bytes().starts_with(b"llvm.lifetime.") && function.parameters().len() == 1
}

fn keyword(linkage: Linkage) -> &'static str {
    match linkage {
        Linkage::Internal => "internal ",
        Linkage::Private => "private ",
        Linkage::AvailableExternally => "available_externally ",
        Linkage::LinkOnceAny => "linkonce ",
        Linkage::LinkOnceOdr => "linkonce_odr ",
        Linkage::WeakAny | Linkage::Common => "weak ",
        Linkage::WeakOdr => "weak_odr ",
        Linkage::Appending => "appending ",
        Linkage::ExternalWeak => "extern_weak ",
        _ => "",
    }
}

fn list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut text = String::new();
    for item in items {
        text += if text.is_empty() { "" } else { ", " };
        text += item.as_ref();
    }
    text
}

fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => text.push(byte.into()),
            _ => _ = write!(text, "\\{byte:02X}"),
        }
    }
    text + "\""
}

fn identifier(sigil: char, name: &[u8]) -> String {
    let is_plain = name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"$._".contains(byte));
    match is_plain && name.first().is_some_and(|first| !first.is_ascii_digit()) {
        true => format!("{sigil}{}", String::from_utf8_lossy(name)),
        false => format!("{sigil}{}", quoted(name)),
    }
}
