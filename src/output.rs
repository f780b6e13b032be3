//! What a task gives.

use std::ops::Deref;

/// Bytes. A SPIR-V binary stays in the words that it was built in, since a copy would set the peak of memory.
pub enum Output {
    Bytes(Vec<u8>),
    /// Little-endian.
    Words(Vec<u32>),
}

impl Output {
    pub(crate) fn of_spirv(module: spv::Module) -> Self {
        Self::Words(module.into_words().into_iter().map(u32::to_le).collect())
    }

    pub fn into_bytes(self) -> Vec<u8> {
        match self {
            Self::Bytes(bytes) => bytes,
            words => words.to_vec(),
        }
    }
}

impl Deref for Output {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Words(words) => bytemuck::cast_slice(words),
        }
    }
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Self::Bytes(text.into_bytes())
    }
}
