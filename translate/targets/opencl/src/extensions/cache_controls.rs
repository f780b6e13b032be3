//! `SPV_INTEL_cache_controls`, as an instruction states them for its own operands.

use common::{Error, Result};
use llvm::{Opcode, Value};
use spirv::Op;
use spirv_builder::{Operand, Words};

use crate::{instructions::FunctionWriter, module::Stated};

impl<'c> FunctionWriter<'_, '_, 'c> {
    /// A decoration holds for every access through a pointer, so the instruction gets pointers of its own.
    pub(super) fn with_cache_controls(&mut self, instruction: Value<'c>) -> Result<()> {
        let list =
            instruction.metadata("spirv.DecorationCacheControlINTEL").filter(|_| self.writer.enabled.cache_controls);
        let mut replaced: Vec<(Value<'c>, Option<Operand>)> = Vec::new();
        for node in list.iter().flat_map(|list| list.operands()) {
            let malformed = || Error::invalid("a cache control is not {decoration, level, control, pointer's index}");
            let operands = Stated::list(node.operands())?;
            let [Stated::Number(decoration), control @ .., Stated::Number(index)] = &operands[..] else {
                return Err(malformed());
            };
            // The index of a store's address is 1, but some producers count only its pointers.
            let index = if instruction.is(Opcode::Store) { 1 } else { *index as usize };
            let pointer = instruction.operands().nth(index).filter(|it| it.ty().is_pointer()).ok_or_else(malformed)?;
            if replaced.iter().all(|(earlier, _)| *earlier != pointer) {
                let copy = self.distinct_pointer(pointer)?;
                replaced.push((pointer, self.values.insert(pointer, copy)));
            }
            let id = self.id(pointer)?;
            self.writer.stated_decoration(id, *decoration, control)?;
        }
        self.instruction(instruction)?;
        for (pointer, original) in replaced {
            match original {
                Some(original) => self.values.insert(pointer, original),
                None => self.values.remove(pointer),
            };
        }
        Ok(())
    }

    /// An access chain of no length, which consumers keep as an instruction.
    fn distinct_pointer(&mut self, pointer: Value<'c>) -> Result<Operand> {
        let base = self.operand(pointer)?;
        let mut operands = Words::from_slice(&[base.id, self.writer.constant_u32(0)?]);
        if self.writer.spirv.pointer(base.ty).is_some_and(|pointer| pointer.pointee.is_some()) {
            return Ok(self.emit(Op::PtrAccessChain, base.ty, &operands));
        }
        operands.insert(0, self.writer.ty(pointer.context().int(8))?);
        Ok(self.emit(Op::UntypedPtrAccessChainKHR, base.ty, &operands))
    }
}
