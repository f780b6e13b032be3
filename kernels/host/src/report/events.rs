//! Formats a line or a message from its events.

use std::fmt::{self, Debug, Formatter};

use kernels_device::report::events::{Style, Tag};

use super::style::Scalar;
use crate::bundle::Text;

/// Values nest as their types do, so only damage goes deeper.
const DEEPEST: usize = 128;
/// Stands for what could not be sent.
const UNKNOWN: &str = "..";

enum Value {
    /// It is already in its final form.
    Formatted(String),
    Tuple(String, Vec<Value>),
    /// Labels and fields, in turns.
    Struct(String, Vec<Value>),
    List(Vec<Value>),
    Joined(Vec<Value>),
}

impl Debug for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Formatted(text) => f.write_str(text),
            Self::Tuple(name, fields) => {
                fields.iter().fold(&mut f.debug_tuple(name), |all, one| all.field(one)).finish()
            }
            Self::Struct(name, parts) => {
                let mut all = f.debug_struct(name);
                for [label, field] in parts.as_chunks().0 {
                    all.field(&format!("{label:?}"), field);
                }
                all.finish()
            }
            Self::Joined(parts) => parts.iter().try_for_each(|part| part.fmt(f)),
            Self::List(elements) => f.debug_list().entries(elements).finish(),
        }
    }
}

pub struct Events<'a> {
    words: &'a [u32],
    /// A panic's values are apart from its events, in 64 bits each.
    numbers: Option<&'a [u64]>,
    texts: &'a [Text],
}

impl<'a> Events<'a> {
    pub fn new(words: &'a [u32], numbers: Option<&'a [u64]>, texts: &'a [Text]) -> Self {
        Self { words, numbers, texts }
    }

    pub fn format(mut self) -> String {
        let mut line = String::new();
        while !self.words.is_empty() {
            match self.piece() {
                Some(piece) => line += &piece,
                None => return line + UNKNOWN,
            }
        }
        line
    }

    fn piece(&mut self) -> Option<String> {
        let mut style = Style::USUAL;
        if let [first, fill, sizes, rest @ ..] = self.words
            && let Some((Tag::Style, flags)) = Tag::split(*first)
        {
            (style, self.words) = (Style::from_words(flags, *fill, *sizes)?, rest);
        }
        let value = self.value(style, 0)?;
        Some(if style.alternate { format!("{value:#?}") } else { format!("{value:?}") })
    }

    fn value(&mut self, style: Style, depth: usize) -> Option<Value> {
        let (tag, operand) = Tag::split(*self.words.split_off_first()?)?;
        let scalar = match tag {
            Tag::Literal => return Some(Value::Formatted(self.text(operand))),
            Tag::Formatted => return Some(Value::Formatted(self.string(operand)?)),
            Tag::Tuple => return Some(Value::Tuple(self.name(operand), self.members(style, depth)?)),
            Tag::Struct => return Some(Value::Struct(self.name(operand), self.members(style, depth)?)),
            Tag::List => return Some(Value::List(self.members(style, depth)?)),
            Tag::Joined => return Some(Value::Joined(self.members(style, depth)?)),
            Tag::Style | Tag::End => return None,
            Tag::Unsigned => Scalar::Unsigned(self.number(operand)?),
            Tag::Signed => Scalar::Signed { bits: self.number(operand)?, width: operand * 8 },
            Tag::Float if operand == 4 => Scalar::F32(f32::from_bits(self.number(4)? as u32)),
            Tag::Float => Scalar::F64(f64::from_bits(self.number(8)? as u64)),
            Tag::Bool => Scalar::Bool(self.number(1)? != 0),
            Tag::Char => Scalar::Char(char::from_u32(self.number(4)? as u32)?),
            Tag::Text => match self.number(4)? {
                0 => return Some(Value::Formatted(UNKNOWN.into())),
                number => Scalar::Text(self.text(number as u32)),
            },
            Tag::Bytes => Scalar::Text(self.string(operand)?),
        };
        Some(Value::Formatted(scalar.format(style)))
    }

    fn members(&mut self, style: Style, depth: usize) -> Option<Vec<Value>> {
        let mut members = Vec::new();
        while depth < DEEPEST && *self.words.first()? != Tag::End.with(0) {
            members.push(self.value(style, depth + 1)?);
        }
        self.words.split_off_first().map(|_| members)
    }

    fn text(&self, number: u32) -> String {
        match self.texts.get((number as usize).wrapping_sub(1)) {
            Some(Text::Plain(text)) => text.clone(),
            _ => UNKNOWN.into(),
        }
    }

    /// A tuple has none.
    fn name(&self, number: u32) -> String {
        if number == 0 { String::new() } else { self.text(number) }
    }

    fn string(&mut self, bytes: u32) -> Option<String> {
        let words = self.words.split_off(..bytes.div_ceil(4) as usize)?;
        Some(String::from_utf8_lossy(&bytemuck::cast_slice(words)[..bytes as usize]).into_owned())
    }

    /// Bits above that many bytes are zero.
    fn number(&mut self, bytes: u32) -> Option<u128> {
        let unused = 128u32.checked_sub(8 * bytes).filter(|unused| *unused < 128)?;
        let bits = match &mut self.numbers {
            Some(all) => {
                all.split_off(..bytes.div_ceil(8) as usize)?.iter().rfold(0, |all, at| all << 64 | u128::from(*at))
            }
            None => self
                .words
                .split_off(..bytes.div_ceil(4) as usize)?
                .iter()
                .rfold(0, |all, at| all << 32 | u128::from(*at)),
        };
        Some(bits << unused >> unused)
    }
}
