//! Splits a SPIR-V module into instructions.

use std::{io::Cursor, iter};

use spirv::Op;

use crate::{Error, Result};

const HEADER_WORDS: usize = 5;

pub struct Binary {
    words: Vec<u32>,
}

impl Binary {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let words = ash::util::read_spv(&mut Cursor::new(bytes)).ok().filter(|words| words.len() >= HEADER_WORDS);
        let binary = Self { words: words.ok_or_else(|| Error::Invalid("the module is not SPIR-V".into()))? };
        if HEADER_WORDS + binary.split().map(<[u32]>::len).sum::<usize>() != binary.words.len() {
            return Err(Error::Invalid("the module has an instruction that is cut short".into()));
        }
        Ok(binary)
    }

    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// Each with its operands. Those of unknown kinds are left out.
    pub fn instructions(&self) -> impl Iterator<Item = (Op, &[u32])> {
        self.split().filter_map(|words| Some((Op::from_u32(words[0] & 0xffff)?, &words[1..])))
    }

    fn split(&self) -> impl Iterator<Item = &[u32]> {
        let mut rest = &self.words[HEADER_WORDS..];
        iter::from_fn(move || {
            let length = (rest.first()? >> 16) as usize;
            rest.split_off(..length).filter(|words| !words.is_empty())
        })
    }
}

/// The literal string that these operands start with.
pub fn bytes(operands: &[u32]) -> Vec<u8> {
    operands.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect()
}

pub fn string(operands: &[u32]) -> String {
    String::from_utf8_lossy(&bytes(operands)).into_owned()
}

#[cfg(test)]
impl Binary {
    pub fn of(instructions: &[(Op, Vec<u32>)]) -> Self {
        let mut words = vec![spirv::MAGIC_NUMBER, 0, 0, 0, 0];
        for (op, operands) in instructions {
            words.push((operands.len() as u32 + 1) << 16 | *op as u32);
            words.extend(operands);
        }
        Self { words }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damaged_modules_are_refused() {
        let parses =
            |words: &[u32]| Binary::parse(&Vec::from_iter(words.iter().flat_map(|it| it.to_le_bytes()))).is_ok();
        let with = |word| [spirv::MAGIC_NUMBER, 0, 0, 0, 0, word];
        assert!(parses(&with(1 << 16)));
        assert!(!parses(&with(2 << 16)) && !parses(&with(0)) && !parses(&with(0)[..2]) && !parses(&[0; 5]));
    }
}
