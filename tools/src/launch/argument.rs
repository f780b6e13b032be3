//! The notation for kernel arguments and their elements.

use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Value(Vec<u8>),
    Buffer { bytes: Vec<u8>, printed_as: Option<Element> },
    Local { size: usize },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Element {
    notation: Notation,
    size: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Notation {
    Signed,
    Unsigned,
    Hex,
    Float,
}

impl FromStr for Element {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let (notation, bits) = match name.split_at_checked(1) {
            Some(("i", bits @ ("8" | "16" | "32" | "64"))) => (Notation::Signed, bits),
            Some(("u", bits @ ("8" | "16" | "32" | "64"))) => (Notation::Unsigned, bits),
            Some(("x", bits @ ("8" | "16" | "32" | "64"))) => (Notation::Hex, bits),
            Some(("f", bits @ ("32" | "64"))) => (Notation::Float, bits),
            _ => bail!("no such type: {name}"),
        };
        Ok(Self { notation, size: bits.parse::<usize>()? / 8 })
    }
}

impl Element {
    fn parse(self, text: &str) -> Result<Vec<u8>> {
        let limit = 1i128 << (8 * self.size);
        let (value, range) = match self.notation {
            Notation::Float if self.size == 4 => return Ok(text.parse::<f32>()?.to_le_bytes().into()),
            Notation::Float => return Ok(text.parse::<f64>()?.to_le_bytes().into()),
            Notation::Signed => (text.parse()?, -limit / 2..limit / 2),
            Notation::Unsigned => (text.parse()?, 0..limit),
            Notation::Hex => (i128::from_str_radix(text, 16)?, 0..limit),
        };
        ensure!(range.contains(&value), "{text} is out of range");
        Ok(value.to_le_bytes()[..self.size].into())
    }

    fn parse_all(self, texts: impl Iterator<Item = impl AsRef<str>>) -> Result<Vec<u8>> {
        Ok(texts.map(|text| self.parse(text.as_ref())).collect::<Result<Vec<_>>>()?.concat())
    }

    pub fn format(self, bytes: &[u8]) -> String {
        let unused = 64 - 8 * self.size;
        let one = |element: &[u8]| {
            let bits = element.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            match self.notation {
                Notation::Signed => ((bits << unused).cast_signed() >> unused).to_string(),
                Notation::Unsigned => bits.to_string(),
                Notation::Hex => format!("{bits:0digits$x}", digits = 2 * self.size),
                Notation::Float if self.size == 4 => f32::from_bits(bits as u32).to_string(),
                Notation::Float => f64::from_bits(bits).to_string(),
            }
        };
        bytes.chunks(self.size).map(one).collect::<Vec<_>>().join(" ")
    }
}

impl FromStr for Argument {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((name, rest)) = text.split_once('[') else {
            let field = |field: &str| {
                let (name, values) = field.split_once('=').context("expected TYPE=VALUE or TYPE[LENGTH]")?;
                name.parse::<Element>()?.parse_all(values.split(','))
            };
            return Ok(Self::Value(text.split('/').map(field).collect::<Result<Vec<_>>>()?.concat()));
        };
        let (length, contents) = rest.split_once(']').context("expected `]`")?;
        if name == "local" {
            return Ok(Self::Local { size: length.parse()? });
        }
        let hidden = name.strip_prefix("in:");
        let element: Element = hidden.unwrap_or(name).parse()?;
        let values = if contents.is_empty() { "0" } else { contents.strip_prefix('=').context("expected `=`")? };
        let length: usize = if length.is_empty() { values.split(',').count() } else { length.parse()? };
        let bytes = if let Some(first) = values.strip_suffix("..") {
            element.parse_all((first.parse::<i128>()?..).take(length).map(|value| value.to_string()))?
        } else {
            ensure!(values.split(',').count() <= length, "more values than elements");
            element.parse_all(values.split(',').cycle().take(length))?
        };
        Ok(Self::Buffer { bytes, printed_as: hidden.is_none().then_some(element) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed(text: &str) -> String {
        match text.parse().unwrap() {
            Argument::Buffer { bytes, printed_as: Some(element) } => element.format(&bytes),
            other => panic!("{other:?} is not printed"),
        }
    }

    #[test]
    fn buffers_print_what_they_were_given() {
        assert_eq!(printed("i16[4]=-2.."), "-2 -1 0 1");
        assert_eq!(printed("x16[3]=ff,ffff"), "00ff ffff 00ff");
        assert_eq!(printed("u64[]=18446744073709551615"), "18446744073709551615");
        assert_eq!(printed("f32[]=0.1,-inf"), "0.1 -inf");
        assert_eq!(printed("u8[2]"), "0 0");
    }

    #[test]
    fn values_are_laid_end_to_end() {
        assert_eq!("u8=1,2/i16=-2".parse::<Argument>().unwrap(), Argument::Value(vec![1, 2, 0xfe, 0xff]));
    }

    #[test]
    fn mistakes_are_refused() {
        for text in ["u8=256", "i8=128", "u7=1", "u8[1]=1,2", "u8[2", "u8[2]3", "7"] {
            assert!(text.parse::<Argument>().is_err(), "{text}");
        }
    }
}
