//! From types to a mangled name.

use std::fmt::{self, Write};

use super::types::{Pointer, SCALARS, Type};

/// The symbol of a function in the global namespace.
pub fn mangle(name: &str, parameters: &[Type]) -> String {
    let mut writer = Writer { text: format!("_Z{}{name}", name.len()), seen: Vec::new() };
    let parameters = if parameters.is_empty() { &[Type::Void] } else { parameters };
    parameters.iter().for_each(|parameter| writer.ty(parameter));
    writer.text
}

/// Displays the mangling of the type alone.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut writer = Writer { text: String::new(), seen: Vec::new() };
        writer.ty(self);
        f.write_str(&writer.text)
    }
}

/// A part of a name that later parts may refer back to.
#[derive(PartialEq)]
enum Component<'t> {
    Type(&'t Type),
    /// A pointee together with all its qualifiers.
    Qualified(&'t Pointer),
}

struct Writer<'t> {
    text: String,
    seen: Vec<Component<'t>>,
}

impl<'t> Writer<'t> {
    fn put(&mut self, text: fmt::Arguments<'_>) {
        // Writing to a string cannot fail.
        let _ = self.text.write_fmt(text);
    }

    /// Writes a reference to the component if it was seen before, and otherwise what `spell` writes.
    fn component(&mut self, component: Component<'t>, spell: impl FnOnce(&mut Self)) {
        match self.seen.iter().position(|seen| *seen == component) {
            Some(0) => self.text.push_str("S_"),
            Some(index) => self.put(format_args!("S{}_", base36(index - 1))),
            None => {
                spell(self);
                self.seen.push(component);
            }
        }
    }

    fn ty(&mut self, ty: &'t Type) {
        match SCALARS.iter().find(|row| row.0 == *ty) {
            Some(row) => self.text.push_str(row.1),
            None => self.component(Component::Type(ty), |writer| writer.compound(ty)),
        }
    }

    fn compound(&mut self, ty: &'t Type) {
        match ty {
            Type::Int { bits, signed } => self.put(format_args!("D{}{bits}_", if *signed { 'B' } else { 'U' })),
            Type::Vector(lanes, element) => self.wrapped(format_args!("Dv{lanes}_"), element),
            Type::Array(length, element) => self.wrapped(format_args!("A{length}_"), element),
            Type::Atomic(value) => self.wrapped(format_args!("U7_Atomic"), value),
            Type::Block(function) => self.wrapped(format_args!("U13block_pointer"), function),
            Type::Named(name) => self.put(format_args!("{}{name}", name.len())),
            Type::Pointer(pointer) => self.pointer(pointer),
            Type::Function(types) => {
                self.text.push('F');
                types.iter().for_each(|ty| self.ty(ty));
                self.text.push_str(if types.len() < 2 { "vE" } else { "E" });
            }
            _ => unreachable!("scalars are in the table"),
        }
    }

    fn wrapped(&mut self, prefix: fmt::Arguments<'_>, inner: &'t Type) {
        self.put(prefix);
        self.ty(inner);
    }

    fn pointer(&mut self, pointer: &'t Pointer) {
        self.text.push('P');
        if pointer.address_space == 0 && !pointer.is_const && !pointer.is_volatile {
            return self.ty(&pointer.pointee);
        }
        self.component(Component::Qualified(pointer), |writer| {
            if pointer.address_space != 0 {
                let qualifier = format!("AS{}", pointer.address_space);
                writer.put(format_args!("U{}{qualifier}", qualifier.len()));
            }
            writer.text.push_str(if pointer.is_volatile { "V" } else { "" });
            writer.text.push_str(if pointer.is_const { "K" } else { "" });
            writer.ty(&pointer.pointee);
        });
    }
}

fn base36(number: usize) -> String {
    let digit = char::from(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[number % 36]);
    if number < 36 { digit.into() } else { format!("{}{digit}", base36(number / 36)) }
}
