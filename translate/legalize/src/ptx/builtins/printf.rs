//! `printf`, through CUDA's `vprintf`, which takes its arguments in a struct and knows no vectors.

use intrinsics::friendly::Name;
use llvm::{CallingConvention, Linkage, Opcode, Value};
use spirv::OpenclStd100Op as Std;

use super::library;
use crate::{
    edit::at_start,
    operations::{Emitter, width},
    ptx::space::{GENERIC, GLOBAL},
};

/// How many casts and offsets of nothing may lie between a format and its variable.
const LONGEST_TRAIL: usize = 8;

pub(super) fn lower<'c>(e: &Emitter<'_, 'c>, name: &Name, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let (context, (&format, values)) = (e.context(), arguments.split_first()?);
    (library(name)? == Std::printf && format.ty().is_pointer() && e.site().ty() == context.int(32)).then_some(())?;
    let generic = |pointer| e.cast(Opcode::AddrSpaceCast, pointer, context.pointer(GENERIC));
    let text = constant_text(e, format);
    let (scalar_text, conversions) = text.as_deref().map(without_vectors).unwrap_or_default();
    let format = match text {
        Some(text) if text != scalar_text => {
            let bytes = context.const_bytes(&[&scalar_text[..], &[0]].concat());
            let variable = e.module().add_global("format", bytes.ty(), GLOBAL);
            variable.set_initializer(bytes);
            variable.set_linkage(Linkage::Private);
            variable.set_read_only(true);
            *variable
        }
        None if values.iter().any(|value| value.ty().is_vector()) => return None,
        _ => format,
    };

    let mut fields = Vec::new();
    for (index, value) in values.iter().enumerate() {
        let is_signed = matches!(conversions.get(index), Some(b'd' | b'i'));
        for lane in if value.ty().is_vector() { e.lanes_of(*value) } else { vec![*value] } {
            fields.push(match lane.ty() {
                ty if ty.is_pointer() => generic(lane),
                ty if ty.is_float() => e.cast(Opcode::FPExt, lane, context.float(64)?),
                ty if ty.is_int() => e.resize(lane, context.int(width(ty).max(32)), is_signed),
                _ => return None,
            });
        }
    }
    let (pointer, mut buffer) = (context.pointer(GENERIC), context.pointer(GENERIC).zero());
    if !fields.is_empty() {
        let ty = context.structure(&fields.iter().map(|field| field.ty()).collect::<Vec<_>>(), false);
        buffer = at_start(e.block().function()).alloca(ty, None);
        buffer.set_alignment(8);
        e.store(e.composite(ty, &fields), buffer, 8);
    }
    let vprintf = e.module().declare("vprintf", context.int(32).function(&[pointer, pointer], false));
    vprintf.set_calling_convention(CallingConvention::C);
    // It counts the arguments. OpenCL's gives 0, or -1 on failure.
    Some(e.by(Opcode::AShr, e.call(vprintf, &[generic(format), buffer]), 31u32))
}

fn constant_text<'c>(e: &Emitter<'_, 'c>, format: Value<'c>) -> Option<Vec<u8>> {
    let is_same_place = |at: &Value<'c>| at.is(Opcode::AddrSpaceCast) || e.layout().constant_offset(*at) == Some(0);
    let trail = std::iter::successors(Some(format), |at| is_same_place(at).then(|| at.operand(0)));
    let variable = trail.take(LONGEST_TRAIL).find_map(Value::as_global).filter(|variable| variable.is_read_only())?;
    variable.initializer()?.data()?.split(|byte| *byte == 0).next().map(<[u8]>::to_vec)
}

/// The format with a conversion for each lane in place of one such as `%v4hhx`, and each argument's conversion letter.
fn without_vectors(mut rest: &[u8]) -> (Vec<u8>, Vec<u8>) {
    fn take<'a>(rest: &mut &'a [u8], allowed: impl Fn(&u8) -> bool) -> &'a [u8] {
        let taken;
        (taken, *rest) = rest.split_at(rest.iter().take_while(|byte| allowed(byte)).count());
        taken
    }
    let (mut text, mut conversions) = (Vec::new(), Vec::new());
    loop {
        text.extend(take(&mut rest, |byte| *byte != b'%'));
        let Some(after) = rest.get(1..) else { return (text, conversions) };
        rest = after;
        let flags = take(&mut rest, |byte| b"-+ #.0123456789".contains(byte));
        let vector = take(&mut rest, |byte| *byte == b'v' || byte.is_ascii_digit());
        let size = take(&mut rest, |byte| b"hl".contains(byte));
        let letter = rest.split_off(..1).unwrap_or_default();
        conversions.extend(letter.iter().filter(|letter| **letter != b'%'));
        let lanes = vector.get(1..).and_then(|digits| str::from_utf8(digits).ok()?.parse::<u8>().ok());
        // Narrow lanes are passed as `int` or `double`.
        let size = if lanes.is_some() && size != b"l" { &[] } else { size };
        text.extend(vec![[b"%", flags, size, letter].concat(); lanes.unwrap_or(1).into()].join(&b','));
    }
}
