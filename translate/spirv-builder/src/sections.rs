//! The words of a module, by section.

use spirv::Op;

use crate::Operand;

/// The words that an instruction can have, after its header.
pub const MOST_OPERANDS: usize = 0xfffe;

/// The sections that follow the capabilities and extensions, in SPIR-V's order.
#[derive(Clone, Copy)]
pub enum Section {
    InstructionSets,
    MemoryModel,
    EntryPoints,
    ExecutionModes,
    /// With the instructions that describe the source.
    Strings,
    Names,
    AliasScopes,
    Decorations,
    /// Types, constants and variables.
    Globals,
    DebugInfo,
    /// Functions without bodies.
    Declarations,
    Definitions,
}

impl Section {
    pub(crate) const COUNT: usize = Self::Definitions as usize + 1;
}

/// A run of instructions. One that is too long is left out, and makes [`crate::Builder::assemble`] fail.
#[derive(Default)]
pub struct Instructions {
    words: Vec<u32>,
    /// An instruction that had more words than its header can count.
    overlong: Option<Op>,
}

impl Instructions {
    pub fn with_capacity(words: usize) -> Self {
        Self { words: Vec::with_capacity(words), overlong: None }
    }

    #[inline]
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    pub(crate) fn overlong(&self) -> Option<Op> {
        self.overlong
    }

    #[inline]
    pub fn push(&mut self, op: Op, operands: &[u32]) {
        self.push_parts(op, operands, &[]);
    }

    /// An instruction that has a result and its type.
    #[inline]
    pub fn push_value(&mut self, op: Op, result: Operand, operands: &[u32]) {
        self.push_parts(op, &[result.ty, result.id], operands);
    }

    #[inline]
    pub fn push_parts(&mut self, op: Op, head: &[u32], tail: &[u32]) {
        if self.push_header(op, head.len() + tail.len()) {
            self.words.extend_from_slice(head);
            self.words.extend_from_slice(tail);
        }
    }

    /// An instruction that ends in a string.
    pub fn push_text(&mut self, op: Op, head: &[u32], text: &[u8]) {
        if self.push_header(op, head.len() + text.len() / 4 + 1) {
            self.words.extend_from_slice(head);
            spv::push_string(&mut self.words, text);
        }
    }

    /// Starts an instruction of `count` more words, and says whether it could.
    #[inline]
    fn push_header(&mut self, op: Op, count: usize) -> bool {
        if count > MOST_OPERANDS {
            self.overlong = Some(op);
            return false;
        }
        self.words.push((count as u32 + 1) << 16 | op as u32);
        true
    }

    /// Fills in an operand that was not known when its instruction was pushed. `position` indexes [`Self::words`].
    pub fn patch(&mut self, position: usize, word: u32) {
        self.words[position] = word;
    }

    pub fn append(&mut self, later: Self) {
        self.overlong = later.overlong.or(self.overlong);
        self.words.extend_from_slice(&later.words);
    }

    pub(crate) fn reserve(&mut self, words: usize) {
        self.words.reserve(words);
    }

    /// Our words between these parts, in our own buffer.
    pub(crate) fn between(self, before: &[&[u32]], after: &[&[u32]]) -> Vec<u32> {
        let length = |parts: &[&[u32]]| parts.iter().map(|part| part.len()).sum::<usize>();
        let (mut words, ahead) = (self.words, length(before));
        let own = words.len();
        words.reserve_exact(ahead + length(after));
        words.resize(ahead + own, 0);
        words.copy_within(..own, ahead);
        let mut start = 0;
        for part in before {
            words[start..][..part.len()].copy_from_slice(part);
            start += part.len();
        }
        after.iter().for_each(|part| words.extend_from_slice(part));
        words
    }
}
