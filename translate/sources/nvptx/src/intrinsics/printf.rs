//! `vprintf` takes its arguments in a buffer. OpenCL's `printf` takes them one by one, and strings in constant memory.

use common::{Error, Result};
use intrinsics::{friendly::symbol, mangle};
use llvm::{AddressSpace, IntPredicate, Opcode, Spir, Type, Value};
use passes::operations::Emitter;
use spirv::OpenclStd100Op as Std;

use super::{
    Site,
    strings::{literals, origin},
};

/// How far back the store of a string's address is looked for, in instructions.
const FURTHEST_STORE: usize = 4096;

#[derive(Clone, Copy)]
pub(crate) enum Printed<'a, 'c> {
    Buffer(Value<'c>),
    Values(&'a [Value<'c>]),
}

fn refusal(what: &str) -> Error {
    Error::unsupported(format!("printf cannot take {what} outside CUDA")).with_help(
        "use a literal format, with no `*`, and conversions of the kinds d, i, o, u, x, c, a, e, f, g, p and s",
    )
}

impl<'c> Site<'_, 'c> {
    pub(super) fn printf(&self) -> Result<Value<'c>> {
        let format = literals(self.layout(), self.arguments[0]).and_then(|mut found| found.pop());
        let format = format.ok_or_else(|| refusal("a format that is not a literal"))?;
        self.print(&format.text, Printed::Buffer(self.arguments[1]))
    }

    /// Gives CUDA's result: the number of arguments, or -1.
    pub(crate) fn print(&self, format: &[u8], printed: Printed<'_, 'c>) -> Result<Value<'c>> {
        let (context, layout) = (self.context(), self.layout());
        let (mut rest, mut rewritten, mut values) = (format, Vec::new(), Vec::new());
        let (mut count, mut offset) = (0, 0u64);
        while let Some(percent) = rest.iter().position(|byte| *byte == b'%') {
            let span = |from: usize, set: &[u8]| from + rest[from..].iter().take_while(|at| set.contains(at)).count();
            let length = span(percent + 1, b"-+ #.0123456789");
            let end = span(length, b"hlzjtL");
            let (modifier, conversion) = (&rest[length..end], rest.get(end).copied().unwrap_or(0));
            let (ty, modifier) = match (conversion, modifier) {
                (b'%', _) => (None, &b""[..]),
                (b'd' | b'i' | b'o' | b'u' | b'x' | b'X' | b'c', [] | [b'h', ..]) => (Some(context.int(32)), modifier),
                (b'd' | b'i' | b'o' | b'u' | b'x' | b'X', _) => (Some(context.int(64)), &b"l"[..]),
                (b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G', _) => (context.float(64), &b""[..]),
                (b'p' | b's', []) => (Some(context.pointer(AddressSpace::DEFAULT)), modifier),
                _ => return Err(refusal("one of this format's conversions")),
            };
            let (text, specification) = (&rest[..percent], [&rest[percent..length], modifier, &[conversion]].concat());
            rewritten.extend(text);
            rest = &rest[end + 1..];
            if let Some(ty) = ty {
                offset = offset.next_multiple_of(layout.alloc_size(ty));
                let (value, known) = self.argument(printed, count, offset, ty);
                (count, offset) = (count + 1, offset + layout.alloc_size(ty));
                match known.filter(|_| conversion == b's').and_then(|known| self.choice(known, value)) {
                    Some(literal) => values.push(literal),
                    None if conversion != b's' => values.push(value),
                    None if specification != b"%s" => {
                        return Err(
                            refusal("a width for a string that is not a literal").with_help("print it with a plain %s")
                        );
                    }
                    None => {
                        call_printf(self, &std::mem::take(&mut rewritten), &std::mem::take(&mut values));
                        self.print_by_letters(value);
                        continue;
                    }
                }
            }
            rewritten.extend(specification);
        }
        rewritten.extend(rest);
        // OpenCL specifies 0 for success, but Intel's runtime counts the characters.
        let has_printed = self.is(call_printf(self, &rewritten, &values), IntPredicate::Sge, 0);
        Ok(self.select(has_printed, self.int(count as u32), self.int(!0)))
    }

    /// An argument, and what it was before it went into the buffer, if that is known.
    fn argument(
        &self,
        printed: Printed<'_, 'c>,
        index: usize,
        offset: u64,
        ty: Type<'c>,
    ) -> (Value<'c>, Option<Value<'c>>) {
        match printed {
            Printed::Values(values) => (values[index], Some(values[index])),
            Printed::Buffer(buffer) => {
                let loaded = self.load(ty, self.offset(buffer, self.context().int(64).const_int(offset)), 1);
                (loaded, ty.is_pointer().then(|| self.stored_at(buffer, offset)).flatten())
            }
        }
    }

    /// The copy in constant memory of the literal that `pointer` is, if `source` is sure to be one.
    fn choice(&self, source: Value<'c>, pointer: Value<'c>) -> Option<Value<'c>> {
        let mut others = literals(self.layout(), source)?;
        let last = constant_string(self, &others.pop()?.text);
        Some(others.iter().fold(last, |rest, literal| {
            self.select(literal.is(self, pointer), constant_string(self, &literal.text), rest)
        }))
    }

    /// Other threads may print between the letters.
    fn print_by_letters(&self, string: Value<'c>) {
        self.helper("print_string", self.context().void(), &[string], |e, a| {
            let letter = |address| e.resize(e.load(e.context().int(8), address, 1), e.context().int(32), false);
            e.return_unless(e.icmp(IntPredicate::Ne, a[0], a[0].ty().zero()), None);
            let print = |[address]: [Value<'c>; 1]| {
                call_printf(e, b"%c", &[letter(address)]);
                [e.offset(address, e.context().const_i32(1))]
            };
            e.repeat_while([a[0]], |[address]| e.is(letter(address), IntPredicate::Ne, 0), print);
            None
        });
    }

    /// What was last put in the buffer at this offset, on the one path that leads here.
    fn stored_at(&self, buffer: Value<'c>, offset: u64) -> Option<Value<'c>> {
        let (buffer, start) = origin(self.layout(), buffer);
        let before = |at: &Value<'c>| {
            let mut predecessors = at.block().predecessors();
            at.previous().or_else(|| predecessors.next().filter(|_| predecessors.next().is_none())?.terminator())
        };
        let wanted = start.wrapping_add_unsigned(offset);
        for at in std::iter::successors(before(&self.call), before).take(FURTHEST_STORE) {
            if at.is(Opcode::Store) {
                let (object, start) = origin(self.layout(), at.operand(1));
                let size = self.layout().store_size(at.operand(0).ty());
                let is_apart = start.saturating_add_unsigned(size) <= wanted || wanted.saturating_add(8) <= start;
                match object == buffer {
                    true if start == wanted && size == 8 => return Some(at.operand(0)),
                    true if is_apart => {}
                    true if at.operand(0).ty().is_vector() => {
                        return lane_at(at.operand(0), wanted.checked_sub(start)?);
                    }
                    false
                        if buffer.is(Opcode::Alloca) && (object.is(Opcode::Alloca) || object.as_global().is_some()) => {
                    }
                    _ => return None,
                }
            } else if may_write_buffer(at) {
                return None;
            }
        }
        None
    }
}

/// The 64-bit lane that was inserted at this offset of a vector. nvcc stores two arguments at once.
fn lane_at(vector: Value<'_>, offset: i64) -> Option<Value<'_>> {
    (vector.ty().scalar().int_width() == Some(64) && offset % 8 == 0).then_some(())?;
    let chain = std::iter::successors(Some(vector), |link| link.is(Opcode::InsertElement).then(|| link.operand(0)));
    let mut insertions = chain.filter(|link| link.is(Opcode::InsertElement));
    let last = insertions.find(|link| link.operand(2).as_i64().is_none_or(|lane| lane == offset / 8))?;
    last.operand(2).is_constant().then(|| last.operand(1))
}

/// Of an instruction that is no store. A builtin writes only through its arguments, and `printf` not even so.
fn may_write_buffer(instruction: Value<'_>) -> bool {
    match instruction.called_function().filter(|callee| callee.is_declaration()) {
        Some(callee) if callee.name().contains("printf") => false,
        Some(_) => instruction.arguments().any(|argument| argument.ty().is_pointer()),
        None => matches!(instruction.opcode(), Some(Opcode::Call | Opcode::AtomicRmw | Opcode::CmpXchg)),
    }
}

fn call_printf<'c>(e: &Emitter<'_, 'c>, format: &[u8], values: &[Value<'c>]) -> Value<'c> {
    if format.is_empty() {
        return e.context().const_i32(0);
    }
    let arguments = [&[constant_string(e, format)], values].concat();
    let operands =
        [mangle::Type::pointer(mangle::Type::int(8), Spir::CONSTANT.number()).into(), mangle::Type::Varargs.into()];
    let name = symbol(Std::printf.into(), &mangle::Type::int(32), &operands, Default::default());
    e.call(e.module().declare(&name, e.context().int(32).function(&[arguments[0].ty()], true)), &arguments)
}

fn constant_string<'c>(e: &Emitter<'_, 'c>, text: &[u8]) -> Value<'c> {
    *e.module().add_string("printf.text", text, Spir::CONSTANT)
}
