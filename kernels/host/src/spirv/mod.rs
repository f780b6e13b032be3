//! As much of SPIR-V as the host must read. The numbers are those of its specification.

mod needs;
mod scopes;

use std::collections::HashMap;

pub use needs::Needs;
pub use scopes::narrow_scopes;

use crate::{Error, Result, support::Version};

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;
/// The header's word that is above every id.
const BOUND: usize = 3;

mod op {
    pub const EXTENSION: u32 = 10;
    pub const EXECUTION_MODE: u32 = 16;
    pub const CAPABILITY: u32 = 17;
    pub const CONSTANT: u32 = 43;
    pub const CONSTANT_NULL: u32 = 46;
    pub const VARIABLE: u32 = 59;
    pub const CONTROL_BARRIER: u32 = 224;
    pub const MEMORY_BARRIER: u32 = 225;
    pub const ATOMIC_LOAD: u32 = 227;
    pub const ATOMIC_STORE: u32 = 228;
    pub const ATOMIC_XOR: u32 = 242;
    pub const GROUP_ALL: u32 = 261;
    pub const GROUP_S_MAX: u32 = 271;
}

mod scope {
    pub const CROSS_DEVICE: u32 = 0;
    pub const DEVICE: u32 = 1;
    pub const WORKGROUP: u32 = 2;
    pub const SUBGROUP: u32 = 3;
    pub const INVOCATION: u32 = 4;
}

#[derive(Clone, Copy)]
struct Instruction<'m> {
    opcode: u32,
    operands: &'m [u32],
}

impl Instruction<'_> {
    /// Which operand is the memory scope of an atomic, a fence or a barrier. The next is the ordering.
    fn scope_position(self) -> Option<usize> {
        let position = match self.opcode {
            op::MEMORY_BARRIER => 0,
            op::CONTROL_BARRIER | op::ATOMIC_STORE => 1,
            op::ATOMIC_LOAD..=op::ATOMIC_XOR => 3,
            _ => return None,
        };
        (position + 1 < self.operands.len()).then_some(position)
    }

    fn write_to(self, words: &mut Vec<u32>) {
        words.push((self.operands.len() as u32 + 1) << 16 | self.opcode);
        words.extend(self.operands);
    }
}

struct Module<'m> {
    header: &'m [u32; HEADER_WORDS],
    instructions: Vec<Instruction<'m>>,
    /// The constants of one word, by id.
    constants: HashMap<u32, u32>,
}

fn damaged() -> Error {
    Error::Bundle("the bundle's SPIR-V is damaged".into())
}

fn words(bytes: &[u8]) -> Result<Vec<u32>> {
    let (words, []) = bytes.as_chunks() else { return Err(damaged()) };
    Ok(words.iter().copied().map(u32::from_le_bytes).collect())
}

impl<'m> Module<'m> {
    fn parse(words: &'m [u32]) -> Result<Self> {
        let Some((header @ [MAGIC, ..], mut rest)) = words.split_first_chunk::<HEADER_WORDS>() else {
            return Err(damaged());
        };
        let mut module = Self { header, instructions: Vec::new(), constants: HashMap::new() };
        while let Some(first) = rest.first() {
            let Some([_, operands @ ..]) = rest.split_off(..(first >> 16) as usize) else { return Err(damaged()) };
            let opcode = first & 0xffff;
            match (opcode, operands) {
                (op::CONSTANT, &[_, id, value]) => _ = module.constants.insert(id, value),
                (op::CONSTANT_NULL, &[_, id]) => _ = module.constants.insert(id, 0),
                _ => {}
            }
            module.instructions.push(Instruction { opcode, operands });
        }
        Ok(module)
    }

    fn version(&self) -> Version {
        Version::new(self.header[1] >> 16 & 0xff, self.header[1] >> 8 & 0xff)
    }

    fn constant(&self, id: u32) -> Option<u32> {
        self.constants.get(&id).copied()
    }
}

/// A module of SPIR-V 1.3 whose ids are below 100.
#[cfg(test)]
fn assemble(instructions: &[(u32, &[u32])]) -> Vec<u8> {
    let mut words = vec![MAGIC, 0x1_0300, 0, 100, 0];
    for &(opcode, operands) in instructions {
        Instruction { opcode, operands }.write_to(&mut words);
    }
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}
