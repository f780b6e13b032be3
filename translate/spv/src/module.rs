//! A module as a checked sequence of words.

use common::{Error, ErrorKind, Result, Version};
use spirv::{MAGIC_NUMBER, Op};

pub(crate) const HEADER_WORDS: usize = 5;

/// The id bound that SPIR-V obliges every consumer to accept.
pub(crate) const UNIVERSAL_BOUND: u32 = 0x3f_ffff;

/// A SPIR-V module whose header and instruction lengths are sound. Nothing else has been checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Module {
    words: Vec<u32>,
    version: Version,
}

impl Module {
    /// Takes words in the host's byte order.
    pub fn from_words(words: Vec<u32>) -> Result<Self> {
        let &[MAGIC_NUMBER, version, _, bound, _, ..] = words.as_slice() else {
            return Err(Error::invalid("the input does not start with a whole SPIR-V header"));
        };
        let version = Version::from_word(version).ok_or_else(|| {
            let [_, major, minor, _] = version.to_be_bytes();
            Error::unsupported(format!(
                "the SPIR-V version {major}.{minor} ({version:#010x}) is not one from 1.0 to {}",
                Version::LATEST
            ))
        })?;
        // Readers size tables by the bound, so a small file must not be able to claim a huge one.
        if bound > UNIVERSAL_BOUND && bound as usize > words.len() {
            return Err(Error::new(ErrorKind::Limit, format!("the id bound {bound} is above {UNIVERSAL_BOUND}"))
                .with_help("renumber the ids with spirv-opt --compact-ids"));
        }
        let mut offset = HEADER_WORDS;
        while let Some(first) = words.get(offset) {
            let length = (first >> 16) as usize;
            if length == 0 {
                return Err(Error::invalid("an instruction has a word count of zero").at_word(offset));
            }
            if length > words.len() - offset {
                return Err(Error::invalid("the module ends in the middle of an instruction").at_word(offset));
            }
            offset += length;
        }
        Ok(Self { words, version })
    }

    /// Reads a binary of either byte order.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (words, []) = bytes.as_chunks::<4>() else {
            return Err(Error::invalid(format!("a SPIR-V module of {} bytes ends within a word", bytes.len())));
        };
        Self::from_words(if bytes.starts_with(&MAGIC_NUMBER.to_be_bytes()) {
            words.iter().copied().map(u32::from_be_bytes).collect()
        } else {
            words.iter().copied().map(u32::from_le_bytes).collect()
        })
    }

    /// Every word, header included.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    pub fn into_words(self) -> Vec<u32> {
        self.words
    }

    /// The little-endian binary.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.words.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().into_flattened()
    }

    /// The version in the header.
    pub fn version(&self) -> Version {
        self.version
    }

    /// The header's word for the producing tool and its version.
    pub fn generator(&self) -> u32 {
        self.words[2]
    }

    /// The header's claim that every id is below this.
    pub fn bound(&self) -> u32 {
        self.words[3]
    }

    /// The instructions, in order.
    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'_>> + Clone {
        instructions(&self.words, HEADER_WORDS)
    }

    /// The operands of each instruction with this opcode.
    pub fn operands_of(&self, op: Op) -> impl Iterator<Item = &[u32]> {
        self.instructions().filter(move |instruction| instruction.opcode == op as u16).map(|found| found.operands)
    }

    /// The instructions from the one that has this [`Instruction::offset`].
    pub fn instructions_from(&self, offset: usize) -> impl Iterator<Item = Instruction<'_>> + Clone {
        instructions(&self.words, offset)
    }
}

/// Stops at the first instruction whose length is unsound.
pub(crate) fn instructions(words: &[u32], mut offset: usize) -> impl Iterator<Item = Instruction<'_>> + Clone {
    std::iter::from_fn(move || {
        let first = *words.get(offset)?;
        let end = offset + (first >> 16) as usize;
        let instruction = Instruction { opcode: first as u16, operands: words.get(offset + 1..end)?, offset };
        offset = end;
        Some(instruction)
    })
}

/// One instruction of a [`Module`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction<'m> {
    /// The opcode's number.
    pub opcode: u16,
    /// The words after the first, result type and result included.
    pub operands: &'m [u32],
    /// The index of the instruction's first word in the module.
    pub offset: usize,
}

impl Instruction<'_> {
    /// The opcode, if the grammar knows it.
    pub fn op(&self) -> Option<Op> {
        Op::from_u32(self.opcode.into())
    }
}

/// Whether the bytes start as a SPIR-V binary of either byte order does.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC_NUMBER.to_le_bytes()) || bytes.starts_with(&MAGIC_NUMBER.to_be_bytes())
}

/// Appends a literal string, with its terminator and padding. `text` must hold no zero byte.
pub fn push_string(words: &mut Vec<u32>, text: &[u8]) {
    let (whole, rest) = text.as_chunks::<4>();
    words.extend(whole.iter().copied().map(u32::from_le_bytes));
    words.push(rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)));
}

/// The number of words in the literal string that starts `words`.
pub(crate) fn string_length(words: &[u32]) -> Result<usize> {
    let last = words.iter().position(|word| word.to_le_bytes().contains(&0));
    last.map(|last| last + 1).ok_or_else(|| Error::invalid("a string has no terminator"))
}

/// Splits a literal string from the words that follow it.
pub fn read_string(words: &[u32]) -> Result<(Vec<u8>, &[u32])> {
    let (string, rest) = words.split_at(string_length(words)?);
    let mut text = Vec::with_capacity(string.len() * 4);
    text.extend(string.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0));
    Ok((text, rest))
}

/// The literal string that starts `words`, for showing to a user.
pub fn read_text(words: &[u32]) -> Result<String> {
    Ok(String::from_utf8_lossy(&read_string(words)?.0).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: [u32; 5] = [MAGIC_NUMBER, 0x1_0200, 0, 9, 0];

    #[test]
    fn both_byte_orders_give_one_module() {
        let module = Module::from_words([&HEADER[..], &[0x2_0011, 6]].concat()).unwrap();
        let big: Vec<u8> = module.words().iter().flat_map(|word| word.to_be_bytes()).collect();
        assert_eq!(Module::from_bytes(&big).unwrap(), module);
        assert_eq!(Module::from_bytes(&module.to_bytes()).unwrap(), module);
    }

    #[test]
    fn unsound_framing_is_refused() {
        for tail in [[0x3_0011, 6], [0x11, 6]] {
            let error = Module::from_words([&HEADER[..], &tail].concat()).unwrap_err();
            assert_eq!(error.location().word, Some(5));
        }
        assert!(Module::from_words(HEADER[..4].to_vec()).is_err());
        let huge_bound = vec![MAGIC_NUMBER, 0x1_0000, 0, u32::MAX, 0];
        assert_eq!(Module::from_words(huge_bound).unwrap_err().kind(), ErrorKind::Limit);
    }

    #[test]
    fn strings_of_every_padding_come_back() {
        for length in 0..9 {
            let (text, mut words) = (&b"abcdefgh"[..length], Vec::new());
            push_string(&mut words, text);
            words.push(7);
            assert_eq!(read_string(&words).unwrap(), (text.to_vec(), &[7][..]));
        }
        assert!(read_string(&[u32::MAX]).is_err());
    }
}
