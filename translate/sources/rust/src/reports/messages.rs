//! Takes a formatted panic apart while compiling. Its events go in the bundle's table, and its values in the report.
//!
//! A `fmt::Arguments` is a template and an array, with a value's address and its formatter for each argument. We find
//! what was stored there just before the panic, and follow formatters that only pass a reference on. Any other argument
//! is shown as `..`.

use common::Result;
use kernels_device::report::{
    MOST_NUMBERS,
    events::{Form, Style, Tag},
};
use kernels_host::bundle::Text;
use llvm::{Builder, Function, Module, Opcode, Type, Value};
use passes::edit::called_intrinsic;
use rustc_hash::FxHashMap;

use super::{
    RECORD, RECORD_FORMATTED, TEXT,
    formatters::Formatter,
    template::{self, Piece},
    texts::{self, Texts},
};
use crate::constants::Address;

/// Of references, and of messages within messages.
const DEEPEST: u32 = 8;
/// A store is looked for this many instructions before the panic.
const FARTHEST_STORE: usize = 400;
const ARGUMENT_BYTES: usize = 16;

pub fn resolve_messages(module: &Module<'_>, texts: &mut Texts) -> Result<()> {
    texts::inline_for_places(module)?;
    if let (Some(formatted), Some(record)) = (module.function(RECORD_FORMATTED), module.function(RECORD)) {
        for call in formatted.calls() {
            let builder = Builder::before(call);
            let mut message = Message { module, builder, call, texts, events: Vec::new(), numbers: Vec::new() };
            let is_known = message.arguments(call.operand(1), call.operand(2), DEEPEST).is_some();
            let Message { builder, events, mut numbers, .. } = message;
            let number = if is_known { texts.number(Text::Message(events)) } else { 0 };
            numbers.resize(MOST_NUMBERS, module.context().int(64).zero());
            numbers.insert(0, builder.or(call.operand(0), module.context().const_i32(number << 16)));
            builder.call(record, &numbers);
            call.erase();
        }
    }
    texts::resolve_known(module, texts);
    Ok(())
}

struct Message<'m, 'c> {
    module: &'m Module<'c>,
    builder: Builder<'c>,
    call: Value<'c>,
    texts: &'m mut Texts,
    events: Vec<u32>,
    numbers: Vec<Value<'c>>,
}

impl<'c> Message<'_, 'c> {
    fn literal(&mut self, text: &str) {
        self.events.push(Tag::Literal.with(self.texts.number(Text::Plain(text.into()))));
    }

    /// Takes the two words of a `fmt::Arguments`.
    fn arguments(&mut self, template: Value<'c>, array: Value<'c>, depth: u32) -> Option<()> {
        let template = Address::of(self.module, template);
        if array.is(Opcode::IntToPtr) {
            // A message without placeholders has its length there, above a bit that is set.
            self.literal(&template.string(self.module, (array.operand(0).as_u64()? >> 1) as usize)?);
            return Some(());
        }
        for piece in template::read(self.module, template)? {
            match piece {
                Piece::Literal(text) => self.literal(&text),
                Piece::Placeholder { argument, style } => {
                    let start = Address::of(self.module, array).plus(argument * ARGUMENT_BYTES);
                    let [value, formatter] = [start, start.plus(8)].map(|at| self.known(at, array.ty()));
                    let shown = value.zip(formatter.and_then(Value::as_function));
                    if shown.and_then(|(value, formatter)| self.format(formatter, &[value], style, depth)).is_none() {
                        self.literal("..");
                    }
                }
            }
        }
        Some(())
    }

    /// Adds what a call of the formatter with these first arguments would write. It adds nothing if it fails.
    fn format(&mut self, formatter: Function<'c>, arguments: &[Value<'c>], style: Style, depth: u32) -> Option<()> {
        let (context, depth) = (self.module.context(), depth.checked_sub(1)?);
        let word = context.int(64);
        match Formatter::of(formatter) {
            Some(Formatter::Primitive { tag, bytes, form }) => {
                let start = Address::of(self.module, *arguments.first()?);
                let part = |index: u32| self.load(start.plus(8 * index as usize), context.int(8 * bytes.min(8)));
                let numbers =
                    (0..bytes.div_ceil(8)).map(|index| self.builder.resize(part(index), word, false)).collect();
                self.add_value(tag.with(bytes), numbers, style, form)
            }
            Some(Formatter::Text { first, form }) => {
                self.text(*arguments.get(first)?, *arguments.get(first + 1)?, style, form)
            }
            Some(Formatter::TextReference(form)) => {
                let start = Address::of(self.module, *arguments.first()?);
                self.text(self.load(start, arguments[0].ty()), self.load(start.plus(8), word), style, form)
            }
            Some(Formatter::Arguments) => {
                let (start, ty) = (Address::of(self.module, *arguments.first()?), arguments[0].ty());
                self.arguments(self.known(start, ty)?, self.known(start.plus(8), ty)?, depth)
            }
            Some(Formatter::Write) => {
                arguments.last_chunk().and_then(|&[template, array]| self.arguments(template, array, depth))
            }
            None => self.forward(formatter, arguments, style, depth),
        }
    }

    fn text(&mut self, start: Value<'c>, len: Value<'c>, style: Style, form: Form) -> Option<()> {
        let (context, word) = (self.module.context(), self.module.context().int(64));
        (start.ty().is_pointer() && len.ty() == word).then_some(())?;
        let constant = len.as_u64().and_then(|len| Address::of(self.module, start).string(self.module, len as usize));
        if let Some(text) = constant.filter(|_| style == Style::USUAL && form == Form::Display) {
            self.literal(&text);
            return Some(());
        }
        let lookup = self.module.import(TEXT, context.int(32).function(&[start.ty(), word], false));
        let number = self.builder.resize(self.builder.call(lookup, &[start, len]), word, false);
        self.add_value(Tag::Text.with(4), vec![number], style, form)
    }

    fn add_value(&mut self, event: u32, numbers: Vec<Value<'c>>, style: Style, form: Form) -> Option<()> {
        (self.numbers.len() + numbers.len() <= MOST_NUMBERS).then_some(())?;
        let form = if form == Form::Debug && style.form != Form::Display { style.form } else { form };
        self.events.extend(Style { form, ..style }.to_words());
        self.events.push(event);
        self.numbers.extend(numbers);
        Some(())
    }

    /// Follows a formatter that only loads from its value, and hands that to another.
    fn forward(&mut self, formatter: Function<'c>, arguments: &[Value<'c>], style: Style, depth: u32) -> Option<()> {
        let mut values: FxHashMap<_, _> = formatter.parameters().zip(arguments.iter().copied()).collect();
        for instruction in formatter.entry()?.instructions() {
            // What comes from the `fmt::Formatter` is never looked at.
            let own = |value: Value<'c>| {
                values.get(&value).copied().unwrap_or(if value.is_constant() { value } else { value.ty().poison() })
            };
            let value = match instruction.opcode()? {
                Opcode::GetElementPtr | Opcode::Load if own(instruction.operand(0)).is_undefined() => continue,
                Opcode::GetElementPtr => {
                    let offset = self.module.layout().constant_offset(instruction)?;
                    self.builder.offset(own(instruction.operand(0)), self.module.context().int(64).const_signed(offset))
                }
                Opcode::Load => self.load(Address::of(self.module, own(instruction.operand(0))), instruction.ty()),
                Opcode::Call if called_intrinsic(instruction).is_some_and(is_hint) => continue,
                Opcode::ICmp => continue,
                Opcode::Call if instruction.next()?.is(Opcode::Ret) => {
                    let (callee, arguments) = (own(instruction.callee()), instruction.arguments().map(own));
                    return self.format(callee.as_function()?, &arguments.collect::<Vec<_>>(), style, depth);
                }
                _ => return None,
            };
            values.insert(instruction, value);
        }
        None
    }

    fn load(&self, address: Address<'c>, ty: Type<'c>) -> Value<'c> {
        self.known(address, ty).unwrap_or_else(|| {
            let offset = self.module.context().int(64).const_signed(address.offset);
            self.builder.load(ty, self.builder.offset(address.base, offset), 1)
        })
    }

    /// What a constant has there, or what was stored in a variable on the only way to the panic.
    fn known(&self, address: Address<'c>, ty: Type<'c>) -> Option<Value<'c>> {
        if !address.base.is(Opcode::Alloca) {
            return address.read(self.module, ty);
        }
        let before = |at: &Value<'c>| {
            let mut blocks = at.block().predecessors();
            at.previous().or_else(|| blocks.next().filter(|_| blocks.next().is_none())?.terminator())
        };
        let size = |ty| self.module.layout().store_size(ty) as i64;
        for earlier in std::iter::successors(before(&self.call), before).take(FARTHEST_STORE) {
            if earlier.is(Opcode::Store) {
                let (value, place) = (earlier.operand(0), Address::of(self.module, earlier.operand(1)));
                let is_apart =
                    place.offset + size(value.ty()) <= address.offset || address.offset + size(ty) <= place.offset;
                match place.base.is(Opcode::Alloca) {
                    true if place.base != address.base || is_apart => {}
                    _ => return Some(value).filter(|value| place == address && value.ty() == ty),
                }
            } else if earlier.may_have_side_effects() && !called_intrinsic(earlier).is_some_and(is_hint) {
                return None;
            }
        }
        None
    }
}

fn is_hint(intrinsic: &str) -> bool {
    matches!(intrinsic, "llvm.assume" | "llvm.experimental.noalias.scope.decl")
        || intrinsic.starts_with("llvm.lifetime.")
}
