//! What the arguments and instructions of one function have become, and how they are had as operands.

use common::{Error, Result};
use llvm::{Block, Dominators, Value};
use rustc_hash::FxHashMap;
use spirv::Op;
use spirv_builder::{Id, Operand};

use super::FunctionWriter;
use crate::writer::not_legal;

/// Most functions have fewer values, so their map never grows.
const USUAL_VALUES: usize = 512;

pub struct Values<'c> {
    written: FxHashMap<Value<'c>, Operand>,
    /// The block being written.
    block: Option<Block<'c>>,
    /// Made on demand, since only debug records can name a value that does not dominate them.
    dominators: Option<Dominators<'c>>,
}

impl<'c> Values<'c> {
    pub(super) fn new() -> Self {
        let written = FxHashMap::with_capacity_and_hasher(USUAL_VALUES, Default::default());
        Self { written, block: None, dominators: None }
    }

    pub(super) fn enter(&mut self, block: Block<'c>) {
        self.block = Some(block);
    }

    pub fn get(&self, value: Value<'c>) -> Option<Operand> {
        self.written.get(&value).copied()
    }

    /// Gives what the value stood for until now.
    pub fn insert(&mut self, value: Value<'c>, operand: Operand) -> Option<Operand> {
        self.written.insert(value, operand)
    }

    pub fn remove(&mut self, value: Value<'c>) -> Option<Operand> {
        self.written.remove(&value)
    }

    /// A value that has been computed on every path to the next instruction.
    pub fn available(&mut self, value: Value<'c>) -> Option<Operand> {
        let (operand, block) = (self.get(value)?, self.block?);
        if !value.is_instruction() || value.block() == block {
            return Some(operand);
        }
        let dominators = self.dominators.get_or_insert_with(|| Dominators::of(block.function()));
        dominators.dominates(value.block(), block).then_some(operand)
    }
}

impl<'c> FunctionWriter<'_, '_, 'c> {
    /// The SPIR-V value of an argument, a constant or an instruction that has been written.
    pub fn operand(&mut self, value: Value<'c>) -> Result<Operand> {
        match self.values.get(value) {
            Some(operand) => Ok(operand),
            None if value.is_constant() => self.writer.constant(value),
            None => Err(not_legal(format_args!("the operand {value}"))),
        }
    }

    pub fn id(&mut self, value: Value<'c>) -> Result<Id> {
        Ok(self.operand(value)?.id)
    }

    /// A value at another SPIR-V type of the same LLVM type, which for a pointer may take a cast.
    pub fn id_as(&mut self, value: Value<'c>, ty: Id) -> Result<Id> {
        if let Some(constant) = self.writer.typeless_constant(value, ty) {
            return Ok(constant);
        }
        let operand = self.operand(value)?;
        self.retype(operand, ty)
    }

    pub fn retype(&mut self, operand: Operand, ty: Id) -> Result<Id> {
        if operand.ty == ty {
            return Ok(operand.id);
        }
        if self.writer.spirv.pointer(operand.ty).is_none() || self.writer.spirv.pointer(ty).is_none() {
            return Err(Error::unsupported("an image, a sampler or another opaque object is used as another type")
                .with_help("give such objects target(\"spirv.…\") types, as clang 17 and later do"));
        }
        Ok(self.emit(Op::Bitcast, ty, &[operand.id]).id)
    }
}
