//! A load or a store of an aggregate, done member by member.

use common::Result;
use llvm::{AddressSpace, Builder, Layout, Opcode, Type, Value};

use super::alignment_at;

/// Whether a type is an aggregate whose members must each have an access of their own.
type IsSplit<'a, 'c> = &'a mut dyn FnMut(Type<'c>) -> Result<bool>;

/// Replaces the access. `layout` gives the members' offsets.
pub fn split_access<'c>(whole: Value<'c>, layout: Layout<'c>, is_split: IsSplit<'_, 'c>) -> Result<()> {
    let mut access = Access { builder: Builder::before(whole), whole, layout, is_split };
    if whole.is(Opcode::Load) {
        whole.replace_and_erase(access.load(whole.ty(), 0)?);
    } else {
        access.store(whole.operand(0), 0)?;
        whole.erase();
    }
    Ok(())
}

struct Access<'a, 'c> {
    builder: Builder<'c>,
    whole: Value<'c>,
    layout: Layout<'c>,
    is_split: IsSplit<'a, 'c>,
}

impl<'c> Access<'_, 'c> {
    fn place(&self, offset: u64) -> (Value<'c>, u32) {
        let base = self.whole.operand(self.whole.address_index().unwrap_or(0));
        let bytes = base.context().int(self.layout.pointer_width(AddressSpace::DEFAULT)).const_int(offset);
        (self.builder.offset(base, bytes), alignment_at(self.whole.alignment(), offset))
    }

    fn load(&mut self, ty: Type<'c>, offset: u64) -> Result<Value<'c>> {
        let layout = self.layout;
        if layout.alloc_size(ty) == 0 {
            return Ok(ty.zero());
        }
        if !(self.is_split)(ty)? {
            let (address, alignment) = self.place(offset);
            let load = self.builder.load(ty, address, alignment);
            load.set_volatile(self.whole.is_volatile());
            return Ok(load);
        }
        let members = (0..ty.member_count())
            .map(|index| self.load(ty.member(index).unwrap_or(ty), offset + layout.offset(ty, index)))
            .collect::<Result<Vec<_>>>()?;
        Ok(self.builder.composite(ty, &members))
    }

    fn store(&mut self, value: Value<'c>, offset: u64) -> Result<()> {
        let (ty, layout) = (value.ty(), self.layout);
        if layout.alloc_size(ty) == 0 {
            return Ok(());
        }
        if !(self.is_split)(ty)? {
            let (address, alignment) = self.place(offset);
            self.builder.store(value, address, alignment).set_volatile(self.whole.is_volatile());
            return Ok(());
        }
        (0..ty.member_count()).try_for_each(|index| {
            self.store(self.builder.extract(value, index as u32), offset + layout.offset(ty, index))
        })
    }
}
