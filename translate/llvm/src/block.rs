//! Basic blocks.

use std::fmt;

use crate::{
    Function, Opcode, Value,
    shim::{handle, walk},
};

handle! {
    /// A basic block.
    Block: LLVMBasicBlock
}

impl<'c> Block<'c> {
    pub fn as_value(self) -> Value<'c> {
        Value::new(ffi!(LLVMBasicBlockAsValue(self.raw())))
    }

    pub fn function(self) -> Function<'c> {
        Function(Value::new(ffi!(LLVMGetBasicBlockParent(self.raw()))))
    }

    pub fn next(self) -> Option<Self> {
        Self::nullable(ffi!(LLVMGetNextBasicBlock(self.raw())))
    }

    pub fn move_after(self, previous: Self) {
        ffi!(LLVMMoveBasicBlockAfter(self.raw(), previous.raw()));
    }

    /// The instructions. The one in hand may be erased, and what is inserted beside it is not visited.
    pub fn instructions(self) -> impl Iterator<Item = Value<'c>> {
        let first = Value::nullable(ffi!(LLVMGetFirstInstruction(self.raw())));
        walk(first, |instruction| Value::nullable(ffi!(ShimNextInstruction(instruction.raw()))))
    }

    pub fn last(self) -> Option<Value<'c>> {
        Value::nullable(ffi!(LLVMGetLastInstruction(self.raw())))
    }

    pub fn phis(self) -> impl Iterator<Item = Value<'c>> {
        self.instructions().take_while(|instruction| instruction.is(Opcode::Phi))
    }

    pub fn first_non_phi(self) -> Option<Value<'c>> {
        self.instructions().find(|instruction| !instruction.is(Opcode::Phi))
    }

    /// `None` only while the block is being built.
    pub fn terminator(self) -> Option<Value<'c>> {
        Value::nullable(ffi!(LLVMGetBasicBlockTerminator(self.raw())))
    }

    /// One block for each edge, so some perhaps twice.
    pub fn successors(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.terminator().into_iter().flat_map(Value::successors)
    }

    /// One block for each edge, so some perhaps twice.
    pub fn predecessors(self) -> impl Iterator<Item = Self> {
        self.as_value().users().filter(|user| user.is_instruction()).map(Value::block)
    }

    /// Erases blocks that only use one another. Phis in other blocks must no longer name them.
    pub fn erase_all(blocks: &[Self]) {
        for instruction in blocks.iter().flat_map(|block| block.instructions()).filter(|value| value.has_uses()) {
            instruction.replace_uses_with(instruction.ty().poison());
        }
        blocks.iter().for_each(|block| ffi!(ShimDropReferences(block.raw())));
        blocks.iter().for_each(|block| ffi!(LLVMDeleteBasicBlock(block.raw())));
    }
}

impl fmt::Debug for Block<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}", self.as_value().name())
    }
}
