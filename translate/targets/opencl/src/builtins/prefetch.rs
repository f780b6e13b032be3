//! `prefetch` under `SPV_KHR_untyped_pointers`, whose instruction counts bytes and not elements.

use analysis::Shape;
use common::{Error, Result};
use spirv::Op;
use spirv_builder::Words;

use super::Call;
use crate::instructions::FunctionWriter;

impl<'c> FunctionWriter<'_, '_, 'c> {
    /// Up to three hints may follow the count: whether for writing, the locality, and the type of cache.
    pub(super) fn untyped_prefetch(&mut self, call: &Call<'c>) -> Result<()> {
        let (pointer, count, hints) = match call.arguments[..] {
            [pointer, count, ref hints @ ..]
                if pointer.ty().is_pointer() && count.ty().is_int() && hints.len() <= 3 =>
            {
                (pointer, count, hints)
            }
            _ => return Err(Error::invalid("prefetch takes a pointer and a number of elements")),
        };
        let size = match self.declared_shape(call, 0) {
            Some(Shape::Pointer { pointee, .. }) => match *pointee {
                Shape::Plain(element) if element.is_sized() => self.writer.layout.alloc_size(element),
                _ => 1,
            },
            _ => 1,
        };
        let bytes = match count.as_u64() {
            Some(elements) => self.id(count.ty().const_int(elements.wrapping_mul(size)))?,
            None if size == 1 => self.id(count)?,
            None => {
                let (ty, factors) =
                    (self.writer.ty(count.ty())?, [self.id(count)?, self.id(count.ty().const_int(size))?]);
                self.emit(Op::IMul, ty, &factors).id
            }
        };
        let byte = self.writer.ty(pointer.context().int(8))?;
        let mut operands = Words::from_slice(&[self.pointer_to(pointer, byte)?, bytes]);
        for hint in hints {
            operands.push(self.id(*hint)?);
        }
        self.writer.spirv.features.need_op(Op::UntypedPrefetchKHR)?;
        self.code.push(Op::UntypedPrefetchKHR, &operands);
        Ok(())
    }
}
