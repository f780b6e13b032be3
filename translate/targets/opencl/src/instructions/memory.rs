//! Variables, addresses, loads, stores and copies.

use common::Result;
use llvm::{AddressSpace, GepFlags, Opcode, Ordering, Place, Type, Value};
use spirv::{Decoration, MemoryAccess, Op, StorageClass};
use spirv_builder::{Id, Operand, Variable, Words};

use super::FunctionWriter;
use crate::writer::not_legal;

/// Whether this is an `alloca` of one object.
pub fn is_variable(instruction: Value<'_>) -> bool {
    instruction.is(Opcode::Alloca) && instruction.operand(0).as_u64() == Some(1)
}

fn access_operands(is_volatile: bool, alignment: u32, is_nontemporal: bool) -> [u32; 2] {
    let mut mask = MemoryAccess::ALIGNED;
    mask.set(MemoryAccess::VOLATILE, is_volatile);
    mask.set(MemoryAccess::NONTEMPORAL, is_nontemporal);
    [mask.bits(), alignment]
}

impl<'c> FunctionWriter<'_, '_, 'c> {
    pub(super) fn alloca(&mut self, alloca: Value<'c>) -> Result<Operand> {
        if alloca.ty().address_space() != Some(AddressSpace::DEFAULT) {
            return Err(not_legal("an alloca outside the private address space"));
        }
        let content = self.writer.content_type(alloca, alloca.allocated_type())?;
        let variable = if is_variable(alloca) && alloca.block().function().entry() == Some(alloca.block()) {
            let variable = Variable { content, initializer: None, is_untyped: self.writer.enabled.untyped_pointers };
            self.writer.spirv.local_variable(&mut self.code, variable)?
        } else {
            self.writer.spirv.features.need_op(Op::VariableLengthArrayINTEL)?;
            let (ty, length) =
                (self.writer.spirv.typed_pointer(StorageClass::Function, content), self.id(alloca.operand(0))?);
            self.emit(Op::VariableLengthArrayINTEL, ty, &[length])
        };
        match alloca.has_metadata() {
            true => self.writer.spirv.decorate_once(variable.id, Decoration::Alignment, &[alloca.alignment()]),
            false => self.writer.spirv.decorate(variable.id, Decoration::Alignment, &[alloca.alignment()]),
        }
        Ok(variable)
    }

    /// `pointer` as the address of a `content`, and the SPIR-V type of that content.
    ///
    /// A pointer in memory keeps the type that its address gives it, if it has one, and otherwise takes `fallback`.
    pub(super) fn address(&mut self, pointer: Value<'c>, content: Type<'c>, fallback: Id) -> Result<(Id, Id)> {
        let class = self
            .writer
            .storage_class(pointer.ty().address_space().ok_or_else(|| not_legal("a vector of addresses"))?)?;
        let mut pointee = fallback;
        if let (Some(wanted), true) =
            (self.writer.spirv.pointer(fallback), content.is_pointer() && !self.writer.enabled.untyped_pointers)
        {
            let address = self.operand(pointer)?;
            let held = self.writer.spirv.pointer(address.ty).and_then(|address| address.pointee);
            let fits = |held: &Id| self.writer.spirv.pointer(*held).is_some_and(|held| held.class == wanted.class);
            pointee = held.filter(fits).unwrap_or(fallback);
        }
        let ty = self.writer.pointer_type(class, pointee);
        Ok((self.id_as(pointer, ty)?, pointee))
    }

    fn access_of(&mut self, access: Value<'c>) -> Words {
        let is_nontemporal = access.metadata("nontemporal").is_some();
        let mut operands =
            Words::from_slice(&access_operands(access.is_volatile(), access.alignment(), is_nontemporal));
        self.writer.alias_operands(access, &mut operands);
        operands
    }

    pub(super) fn load(&mut self, load: Value<'c>) -> Result<Operand> {
        let chosen = self.writer.chosen_type(load)?;
        let (address, ty) = self.address(load.operand(0), load.ty(), chosen)?;
        if load.ordering() != Ordering::NotAtomic {
            return self.atomic_load(load, address, ty);
        }
        let mut operands = self.access_of(load);
        operands.insert(0, address);
        Ok(self.emit(Op::Load, ty, &operands))
    }

    pub(super) fn store(&mut self, store: Value<'c>) -> Result<()> {
        let value = store.operand(0);
        let own = self.operand(value)?.ty;
        let (address, ty) = self.address(store.operand(1), value.ty(), own)?;
        let value = self.id_as(value, ty)?;
        if store.ordering() != Ordering::NotAtomic {
            return self.atomic_store(store, address, value);
        }
        let access = self.access_of(store);
        self.code.push_parts(Op::Store, &[address, value], &access);
        Ok(())
    }

    pub(super) fn access_chain(&mut self, gep: Value<'c>) -> Result<Operand> {
        if gep.operand_count() == 1 {
            return self.operand(gep.operand(0));
        }
        if gep.ty().is_vector() {
            return self.offset_lanes(gep);
        }
        let source = gep.gep_source_type();
        // An untyped chain cannot step over pointers, but it can over integers of their size.
        let stand_in = source.address_space().filter(|_| self.writer.enabled.untyped_pointers);
        let source = stand_in.map_or(source, |space| source.context().int(self.writer.layout.pointer_width(space)));
        let plain = self.writer.ty(source)?;
        let (base, source_id) = self.address(gep.operand(0), source, plain)?;
        let pointee = if source.is_pointer() { source_id } else { self.writer.ty(gep.gep_result_type())? };
        let class =
            self.writer.storage_class(gep.ty().address_space().ok_or_else(|| not_legal("a vector of addresses"))?)?;
        let ty = self.writer.pointer_type(class, pointee);

        let op = match (self.writer.enabled.untyped_pointers, gep.gep_flags().contains(GepFlags::INBOUNDS)) {
            (false, false) => Op::PtrAccessChain,
            (false, true) => Op::InBoundsPtrAccessChain,
            (true, false) => Op::UntypedPtrAccessChainKHR,
            (true, true) => Op::UntypedInBoundsPtrAccessChainKHR,
        };
        let mut operands: Words =
            self.writer.enabled.untyped_pointers.then_some(source_id).into_iter().chain([base]).collect();
        for index in gep.operands().skip(1) {
            operands.push(self.id(index)?);
        }
        let result = self.emit(op, ty, &operands);
        self.writer.marks.note(gep, result.id);
        Ok(result)
    }

    /// One set of memory operands serves both addresses, so it has the lesser alignment.
    pub(super) fn copy_memory(&mut self, call: Value<'c>) -> Result<()> {
        if call.operand(2).is_zero() {
            return Ok(());
        }
        let alignment =
            |index| call.attribute(Place::Parameter(index), "align").and_then(|align| align.int()).unwrap_or(1);
        let alignment = alignment(0).min(alignment(1)).min(1 << 31) as u32;
        let mut operands = Words::new();
        for pointer in call.arguments().take(2) {
            // Consumers refuse to copy through a pointer to `bool`, `half` or an opaque type; bytes always serve.
            let bytes = self.writer.ty(pointer.ty())?;
            operands.push(self.id_as(pointer, bytes)?);
        }
        operands.push(self.id(call.operand(2))?);
        operands.extend(access_operands(!call.operand(3).is_zero(), alignment, false));
        self.code.push(Op::CopyMemorySized, &operands);
        Ok(())
    }

    /// The size 0 means the whole pointee. An untyped pointer has none, so the hint is dropped.
    pub(super) fn lifetime(&mut self, call: Value<'c>, op: Op) -> Result<()> {
        if let Some(object) =
            call.current_arguments().find(|at| is_variable(*at) && !self.writer.enabled.untyped_pointers)
        {
            let variable = self.id(object)?;
            self.code.push(op, &[variable, 0]);
        }
        Ok(())
    }
}
