//! Constants.

use common::{Error, ErrorKind, Result};
use llvm::{GepFlags, Opcode, TypeKind, Value, ValueKind};

use super::{Printer, Syntax, list, quoted};

const DEEPEST: u32 = 4096;

/// The name of a binary operator or a cast.
pub fn operator(opcode: Opcode) -> String {
    format!("{:?}", if opcode == Opcode::PtrToAddr { Opcode::PtrToInt } else { opcode }).to_lowercase()
}

impl<'c> Printer<'c> {
    /// A constant after its type, in which pointers point to bytes.
    pub fn typed_constant(&self, value: Value<'c>, depth: u32) -> Result<String> {
        let ty = self.types.plain(value.ty());
        Ok(format!("{ty} {}", self.constant(value, &ty, depth)?))
    }

    /// A constant, cast to the type that is wanted.
    pub fn constant(&self, value: Value<'c>, wanted: &str, depth: u32) -> Result<String> {
        if depth > DEEPEST {
            return Err(Error::new(ErrorKind::Limit, format!("a constant nests deeper than the limit of {DEEPEST}")));
        }
        let ty = value.ty();
        let text = match value.kind() {
            ValueKind::Poison if self.syntax != Syntax::Typed => return Ok("poison".into()),
            ValueKind::Undef | ValueKind::Poison => return Ok("undef".into()),
            ValueKind::Null => return Ok("null".into()),
            ValueKind::Zero => return Ok("zeroinitializer".into()),
            ValueKind::Function | ValueKind::Variable => self.symbol(value),
            ValueKind::Expression => self.expression(value, depth + 1)?,
            _ if ty.is_vector() || ty.is_aggregate() => return self.composite(value, depth + 1),
            _ => return number(value).ok_or_else(|| Error::unsupported(format!("NVVM IR has no constant {value}"))),
        };
        let own = self.types.of(value);
        Ok(if *own == *wanted { text } else { format!("bitcast ({own} {text} to {wanted})") })
    }

    fn composite(&self, value: Value<'c>, depth: u32) -> Result<String> {
        let ty = value.ty();
        if let Some(bytes) = value.data().filter(|_| ty.is_array() && ty.element() == Some(ty.context().int(8))) {
            return Ok(format!("c{}", quoted(bytes)));
        }
        let members = (0..ty.member_count()).filter_map(|index| value.member(index));
        let members = list(members.map(|member| self.typed_constant(member, depth)).collect::<Result<Vec<_>>>()?);
        Ok(match ty.kind() {
            TypeKind::Array => format!("[{members}]"),
            TypeKind::Vector => format!("<{members}>"),
            _ if ty.is_packed() => format!("<{{ {members} }}>"),
            _ => format!("{{ {members} }}"),
        })
    }

    fn expression(&self, value: Value<'c>, depth: u32) -> Result<String> {
        let rest = |skipped| -> Result<Vec<_>> {
            value.operands().skip(skipped).map(|operand| self.typed_constant(operand, depth)).collect()
        };
        Ok(match value.opcode() {
            Some(Opcode::GetElementPtr) => {
                let (source, base) = (self.types.plain(value.gep_source_type()), value.operand(0));
                let pointer = self.types.pointer(&source, base.ty());
                let base = format!("{pointer} {}", self.constant(base, &pointer, depth)?);
                format!(
                    "getelementptr{} ({})",
                    self.gep_flags(value),
                    list([vec![source.to_string(), base], rest(1)?].concat())
                )
            }
            Some(opcode) if opcode.is_cast() => {
                format!("{} ({} to {})", operator(opcode), list(rest(0)?), self.types.plain(value.ty()))
            }
            Some(opcode) if opcode.is_binary() => format!("{} ({})", operator(opcode), list(rest(0)?)),
            _ => return Err(Error::unsupported(format!("NVVM IR has no constant {value}"))),
        })
    }

    /// A flag that the reader lacks is dropped. `inbounds` would promise more than either.
    pub fn gep_flags(&self, gep: Value<'c>) -> String {
        let (flags, knows_all) = (gep.gep_flags(), self.syntax == Syntax::OpaqueWithGepFlags);
        let signed = match flags.contains(GepFlags::INBOUNDS) {
            true => " inbounds",
            false if knows_all && flags.contains(GepFlags::NUSW) => " nusw",
            false => "",
        };
        [signed, if knows_all && flags.contains(GepFlags::NUW) { " nuw" } else { "" }].concat()
    }
}

fn number(value: Value<'_>) -> Option<String> {
    let words = value.words()?;
    Some(match value.ty().kind() {
        TypeKind::Integer if value.ty().is_bool() => (words[0] != 0).to_string(),
        TypeKind::Integer => value.as_i64().map_or_else(
            || words.iter().rev().fold("u0x".to_owned(), |text, word| text + &format!("{word:016X}")),
            |number| number.to_string(),
        ),
        TypeKind::Half => format!("0xH{:04X}", words[0]),
        // A `float` is written as the same `double`. Converting a NaN could change its payload.
        TypeKind::Float => match f32::from_bits(words[0] as u32) {
            nan if nan.is_nan() => {
                format!("0x{:016X}", words[0] >> 31 << 63 | 0x7ff << 52 | (words[0] & 0x7f_ffff) << 29)
            }
            number => format!("0x{:016X}", f64::from(number).to_bits()),
        },
        TypeKind::Double => format!("0x{:016X}", words[0]),
        _ => return None,
    })
}
