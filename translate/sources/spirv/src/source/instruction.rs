//! An instruction with its result split off.

use common::{Error, Result};
use spirv::Op;

pub type Id = u32;

#[derive(Clone, Copy)]
pub struct Inst<'m> {
    pub op: Op,
    /// The result type, or 0.
    pub ty: Id,
    /// The result, or 0.
    pub id: Id,
    pub operands: &'m [u32],
    pub raw: spv::Instruction<'m>,
}

impl<'m> Inst<'m> {
    pub fn new(raw: spv::Instruction<'m>) -> Result<Self> {
        let op = raw.op().ok_or_else(|| Error::unsupported(format!("the opcode {} is unknown", raw.opcode)))?;
        let (ty, id, operands) = match (spv::grammar::results(op), raw.operands) {
            ((true, _), &[ty @ (1..), id @ (1..), ref operands @ ..]) => (ty, id, operands),
            ((false, true), &[id @ (1..), ref operands @ ..]) => (0, id, operands),
            ((false, false), operands) => (0, 0, operands),
            _ => return Err(Error::invalid("the result or its type is missing")),
        };
        Ok(Self { op, ty, id, operands, raw })
    }

    /// The first operands, and the rest.
    pub fn split<const N: usize>(&self) -> Result<([u32; N], &'m [u32])> {
        let (first, rest) = self.operands.split_first_chunk().ok_or_else(|| Error::invalid("an operand is missing"))?;
        Ok((*first, rest))
    }

    /// The first operands.
    pub fn take<const N: usize>(&self) -> Result<[u32; N]> {
        Ok(self.split()?.0)
    }
}

/// The enumerant that `from_u32` found for a word.
pub fn known<T>(from_u32: fn(u32) -> Option<T>, word: u32) -> Result<T> {
    let kind = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
    from_u32(word).ok_or_else(|| Error::unsupported(format!("the {kind} {word} is unknown")))
}
