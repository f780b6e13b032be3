//! `printf`, through CUDA's `vprintf`. That takes at most 32 arguments, in a struct, and knows no vectors, `%hh` or `%F`.

use intrinsics::friendly::Name;
use llvm::{CallingConvention, FloatPredicate, Nvptx, Opcode, Value};
use passes::{
    builtins::{Site, library},
    edit::at_start,
    operations::{Emitter, width},
};
use spirv::OpenclStd100Op as Std;

/// How many casts and offsets of nothing may lie between a format and its variable.
const LONGEST_TRAIL: usize = 8;
const MOST_ARGUMENTS: usize = 32;

pub(super) fn lower<'c>(e: &Site<'_, 'c>, name: &Name, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let (&format, values) = arguments.split_first()?;
    (library(name)? == Std::printf && format.ty().is_pointer() && e.site().ty() == e.context().int(32)).then_some(())?;
    let count = match constant_text(e, format) {
        Some(text) => {
            let counts = parts(e, &text, values)?.into_iter().map(|part| vprintf(e, part.format(e), &part.fields));
            counts.reduce(|one, other| e.or(one, other))?
        }
        None if values.len() > MOST_ARGUMENTS => return None,
        None => vprintf(e, format, &values.iter().map(|value| field(e, *value, false)).collect::<Option<Vec<_>>>()?),
    };
    // It counts the arguments. OpenCL's gives 0, or -1 on failure.
    Some(e.by(Opcode::AShr, count, 31u32))
}

fn constant_text<'c>(e: &Emitter<'_, 'c>, format: Value<'c>) -> Option<Vec<u8>> {
    let is_same_place = |at: &Value<'c>| at.is(Opcode::AddrSpaceCast) || e.layout().constant_offset(*at) == Some(0);
    let trail = std::iter::successors(Some(format), |at| is_same_place(at).then(|| at.operand(0)));
    let variable = trail.take(LONGEST_TRAIL).find_map(Value::as_global).filter(|variable| variable.is_read_only())?;
    variable.initializer()?.data()?.split(|byte| *byte == 0).next().map(<[u8]>::to_vec)
}

/// What one call of `vprintf` prints.
#[derive(Default)]
struct Part<'c> {
    text: Vec<u8>,
    fields: Vec<Value<'c>>,
    capital: Option<Capital<'c>>,
}

/// A `%F`. It prints what `%f` does for a finite number, and what `%E` does for any other.
struct Capital<'c> {
    /// Of its letter in the text.
    place: usize,
    number: Value<'c>,
}

impl<'c> Part<'c> {
    fn format(&self, e: &Emitter<'_, 'c>) -> Value<'c> {
        let Some(Capital { place, number }) = self.capital else { return string(e, &self.text) };
        let [finite, other] =
            [b"f", b"E"].map(|letter| string(e, &[&self.text[..place], letter, &self.text[place + 1..]].concat()));
        let difference = e.fsub(number, number);
        e.select(e.fcmp(FloatPredicate::Ord, difference, difference), finite, other)
    }
}

/// A conversion such as `%-4v2hhx`, after its `%`.
struct Conversion<'a> {
    flags: &'a [u8],
    is_vector: bool,
    size: &'a [u8],
    letter: &'a [u8],
}

fn take<'a>(rest: &mut &'a [u8], allowed: impl Fn(&u8) -> bool) -> &'a [u8] {
    let taken;
    (taken, *rest) = rest.split_at(rest.iter().take_while(|byte| allowed(byte)).count());
    taken
}

impl<'a> Conversion<'a> {
    fn take(rest: &mut &'a [u8]) -> Self {
        Self {
            flags: take(rest, |byte| b"-+ #.*0123456789".contains(byte)),
            is_vector: !take(rest, |byte| *byte == b'v' || byte.is_ascii_digit()).is_empty(),
            size: take(rest, |byte| b"hl".contains(byte)),
            letter: rest.split_off(..1).unwrap_or_default(),
        }
    }

    /// For one lane. Narrow ones are passed as `int` or `double`.
    fn text(&self) -> Vec<u8> {
        let is_widened = self.size == b"hh" || self.is_vector && self.size != b"l";
        [&b"%"[..], self.flags, if is_widened { &[] } else { self.size }, self.letter].concat()
    }

    fn field<'c>(&self, e: &Emitter<'_, 'c>, lane: Value<'c>) -> Option<Value<'c>> {
        let is_byte = self.size == b"hh" && lane.ty().is_int();
        let lane = if is_byte { e.resize(lane, e.context().int(8), false) } else { lane };
        field(e, lane, matches!(self.letter, b"d" | b"i"))
    }
}

/// The format with a conversion for each lane, cut where one call cannot take more.
fn parts<'c>(e: &Emitter<'_, 'c>, mut rest: &[u8], mut values: &[Value<'c>]) -> Option<Vec<Part<'c>>> {
    let (mut parts, mut part) = (Vec::new(), Part::default());
    loop {
        part.text.extend(take(&mut rest, |byte| *byte != b'%'));
        if rest.split_off_first().is_none() {
            parts.push(part);
            return Some(parts);
        }
        let conversion = Conversion::take(&mut rest);
        let stars = conversion.flags.iter().filter(|byte| **byte == b'*').count();
        let taken = if conversion.letter == b"%" { None } else { values.split_off(..stars + 1) };
        let Some((&value, widths)) = taken.and_then(<[_]>::split_last) else {
            part.text.extend(conversion.text());
            continue;
        };
        let lanes = if value.ty().is_vector() { e.lanes_of(value) } else { vec![value] };
        for (index, lane) in lanes.into_iter().enumerate() {
            let field = conversion.field(e, lane)?;
            let is_capital = conversion.letter == b"F" && field.ty().is_float();
            part.text.extend((index > 0).then_some(b','));
            if part.fields.len() + stars >= MOST_ARGUMENTS || is_capital && part.capital.is_some() {
                parts.push(std::mem::take(&mut part));
            }
            part.text.extend(conversion.text());
            part.fields.extend(widths.iter().chain([&field]));
            if is_capital {
                part.capital = Some(Capital { place: part.text.len() - 1, number: field });
            }
        }
    }
}

/// A scalar as C passes it to a variadic function.
fn field<'c>(e: &Emitter<'_, 'c>, value: Value<'c>, is_signed: bool) -> Option<Value<'c>> {
    let context = e.context();
    match value.ty() {
        ty if ty.is_pointer() => Some(e.cast(Opcode::AddrSpaceCast, value, context.pointer(Nvptx::GENERIC))),
        ty if ty.is_float() => Some(e.cast(Opcode::FPExt, value, context.float(64)?)),
        ty if ty.is_int() => Some(e.resize(value, context.int(width(ty).max(32)), is_signed)),
        _ => None,
    }
}

fn string<'c>(e: &Emitter<'_, 'c>, text: &[u8]) -> Value<'c> {
    *e.module().add_string("format", text, Nvptx::GLOBAL)
}

fn vprintf<'c>(e: &Emitter<'_, 'c>, format: Value<'c>, fields: &[Value<'c>]) -> Value<'c> {
    let context = e.context();
    let (pointer, mut buffer) = (context.pointer(Nvptx::GENERIC), context.pointer(Nvptx::GENERIC).zero());
    if !fields.is_empty() {
        let ty = context.structure(&fields.iter().map(|field| field.ty()).collect::<Vec<_>>(), false);
        buffer = at_start(e.block().function()).alloca(ty, None);
        buffer.set_alignment(8);
        e.store(e.composite(ty, fields), buffer, 8);
    }
    let vprintf = e.module().declare("vprintf", context.int(32).function(&[pointer, pointer], false));
    vprintf.set_calling_convention(CallingConvention::C);
    e.call(vprintf, &[e.cast(Opcode::AddrSpaceCast, format, pointer), buffer])
}
