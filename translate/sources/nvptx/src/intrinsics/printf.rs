//! `vprintf` takes its arguments in a buffer. OpenCL's `printf` takes them one by one, and strings in constant memory.

use common::{Error, Result};
use intrinsics::{friendly::symbol, mangle};
use llvm::{AddressSpace, IntPredicate, Linkage, Opcode, Spir, Value};
use spirv::OpenclStd100Op as Std;

use super::Site;

fn refusal(what: &str) -> Error {
    Error::unsupported(format!("OpenCL's printf cannot take {what}"))
        .with_help("use string literals, and conversions of the kinds d, i, o, u, x, c, a, e, f, g, p and s")
}

impl<'c> Site<'_, 'c> {
    pub(super) fn printf(&self) -> Result<Value<'c>> {
        let (context, layout) = (self.context(), self.module.layout());
        let format = self.string(self.arguments[0]).ok_or_else(|| refusal("a format that is not a literal"))?;
        let (mut rest, mut rewritten, mut values, mut offset) = (format, Vec::new(), Vec::new(), 0u64);
        while let Some(percent) = rest.iter().position(|byte| *byte == b'%') {
            let span = |from: usize, set: &[u8]| from + rest[from..].iter().take_while(|at| set.contains(at)).count();
            let length = span(percent + 1, b"-+ #.0123456789");
            let end = span(length, b"hlzjt");
            let (modifier, conversion) = (&rest[length..end], rest.get(end).copied().unwrap_or(0));
            let (ty, modifier) = match (conversion, modifier) {
                (b'%', _) => (None, &b""[..]),
                (b'd' | b'i' | b'o' | b'u' | b'x' | b'X' | b'c', [] | [b'h', ..]) => (Some(context.int(32)), modifier),
                (b'd' | b'i' | b'o' | b'u' | b'x' | b'X', _) => (Some(context.int(64)), &b"l"[..]),
                (b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G', _) => (context.float(64), &b""[..]),
                (b'p' | b's', []) => (Some(context.pointer(AddressSpace::DEFAULT)), modifier),
                _ => return Err(refusal("one of this format's conversions")),
            };
            rewritten.extend([&rest[..length], modifier, &[conversion]].concat());
            rest = &rest[end + 1..];
            let Some(ty) = ty else { continue };
            offset = offset.next_multiple_of(layout.alloc_size(ty));
            values.push(if conversion == b's' {
                let text = self.stored_at(offset).and_then(|address| self.string(address));
                self.literal(text.ok_or_else(|| refusal("a string that is not a literal"))?)
            } else {
                self.load(ty, self.offset(self.arguments[1], context.int(64).const_int(offset)), 1)
            });
            offset += layout.alloc_size(ty);
        }
        rewritten.extend(rest);

        let (int, count) = (context.int(32), self.int(values.len() as u32));
        values.insert(0, self.literal(&rewritten));
        let operands =
            [mangle::Type::pointer(mangle::Type::int(8), Spir::CONSTANT.number()).into(), mangle::Type::Varargs.into()];
        let name = symbol(Std::printf.into(), &mangle::Type::int(32), &operands, Default::default());
        let status = self.builder.call(self.module.declare(&name, int.function(&[values[0].ty()], true)), &values);
        // OpenCL specifies 0 for success, but Intel's runtime counts the characters.
        Ok(self.select(self.icmp(IntPredicate::Sge, status, int.zero()), count, int.all_ones()))
    }

    /// What an address is a known number of bytes from.
    fn origin(&self, mut address: Value<'c>) -> (Value<'c>, i64) {
        let mut total = 0i64;
        while let Some(bytes) =
            self.module.layout().constant_offset(address).or(address.is(Opcode::AddrSpaceCast).then_some(0))
        {
            (address, total) = (address.operand(0), total.wrapping_add(bytes));
        }
        (address, total)
    }

    /// The bytes of a literal, without its NUL.
    fn string(&self, address: Value<'c>) -> Option<&'c [u8]> {
        let (variable, offset) = self.origin(address);
        let contents = variable.as_global().filter(|variable| variable.is_read_only())?.initializer()?;
        let bytes = if contents.is_zero() { &[] } else { contents.data()?.get(usize::try_from(offset).ok()?..)? };
        bytes.split(|byte| *byte == 0).next()
    }

    /// What was put in the buffer at this offset, since the block began or another function was called.
    fn stored_at(&self, offset: u64) -> Option<Value<'c>> {
        let (buffer, start) = self.origin(self.arguments[1]);
        let is_opaque = |at: &Value<'c>| at.is(Opcode::Call) && passes::edit::called_intrinsic(*at).is_none();
        let mut earlier =
            std::iter::successors(self.call.previous(), |at| at.previous()).take_while(|at| !is_opaque(at));
        let place = (buffer, start.wrapping_add_unsigned(offset));
        earlier.find(|at| at.is(Opcode::Store) && self.origin(at.operand(1)) == place).map(|store| store.operand(0))
    }

    fn literal(&self, text: &[u8]) -> Value<'c> {
        let bytes = self.context().const_bytes(&[text, &[0]].concat());
        let variable = self.module.add_global("printf.text", bytes.ty(), Spir::CONSTANT);
        variable.set_initializer(bytes);
        variable.set_linkage(Linkage::Private);
        variable.set_read_only(true);
        *variable
    }
}
