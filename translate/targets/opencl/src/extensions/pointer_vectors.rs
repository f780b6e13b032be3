//! `SPV_INTEL_masked_gather_scatter`. A vector holds pointers to bytes, and is cast and offset lane by lane.

use common::Result;
use llvm::{GepFlags, Type, Value};
use spirv::Op;
use spirv_builder::{Id, Operand, Words};

use crate::instructions::FunctionWriter;

impl<'c> FunctionWriter<'_, '_, 'c> {
    pub fn gather(&mut self, call: Value<'c>) -> Result<Operand> {
        let (ty, [addresses, alignment]) = (self.writer.ty(call.ty())?, self.lane_addresses(call, 0, call.ty())?);
        let arguments: Vec<_> = call.current_arguments().collect();
        let operands = [addresses, alignment, self.id(arguments[1])?, self.id(arguments[2])?];
        Ok(self.emit(Op::MaskedGatherINTEL, ty, &operands))
    }

    pub fn scatter(&mut self, call: Value<'c>) -> Result<()> {
        let [addresses, alignment] = self.lane_addresses(call, 1, call.operand(0).ty())?;
        let arguments: Vec<_> = call.current_arguments().collect();
        let operands = [self.id(arguments[0])?, addresses, alignment, self.id(arguments[2])?];
        self.code.push(Op::MaskedScatterINTEL, &operands);
        Ok(())
    }

    /// An argument as pointers to the lanes of `data`, and their alignment.
    fn lane_addresses(&mut self, call: Value<'c>, index: usize, data: Type<'c>) -> Result<[u32; 2]> {
        let addresses = call.operand(index);
        let class = self.writer.storage_class(addresses.ty().scalar().address_space().unwrap_or_default())?;
        let (pointee, mut id) = (self.writer.ty(data.scalar())?, self.id(addresses)?);
        let pointer = self.writer.pointer_type(class, pointee);
        if pointer != self.writer.ty(addresses.ty().scalar())? {
            id = self.by_lane(addresses.ty(), pointer, |this, lane| this.lane(addresses, lane))?.id;
        }
        Ok([id, call.promised_alignment(index).unwrap_or(1).min(1 << 31) as u32])
    }

    pub fn cast_lanes(&mut self, cast: Value<'c>) -> Result<Operand> {
        let to = cast.ty().scalar();
        let pointer = self.writer.ty(to)?;
        self.by_lane(cast.ty(), pointer, |this, lane| {
            let mut operand = this.lane(cast.operand(0), lane)?;
            for (op, ty) in this.writer.address_space_steps(operand.ty, to)? {
                operand = this.emit(op, ty, &[operand.id]);
            }
            Ok(operand)
        })
    }

    pub fn offset_lanes(&mut self, gep: Value<'c>) -> Result<Operand> {
        let class = self.writer.storage_class(gep.ty().scalar().address_space().unwrap_or_default())?;
        let (source, pointee) = (self.writer.ty(gep.gep_source_type())?, self.writer.ty(gep.gep_result_type())?);
        let (base_type, ty) =
            (self.writer.spirv.typed_pointer(class, source), self.writer.spirv.typed_pointer(class, pointee));
        let op =
            if gep.gep_flags().contains(GepFlags::INBOUNDS) { Op::InBoundsPtrAccessChain } else { Op::PtrAccessChain };
        let pointer = self.writer.ty(gep.ty().scalar())?;
        self.by_lane(gep.ty(), pointer, |this, lane| {
            let base = this.lane(gep.operand(0), lane)?;
            let mut operands = Words::from_slice(&[this.retype(base, base_type)?]);
            for index in gep.operands().skip(1) {
                operands.push(this.lane(index, lane)?.id);
            }
            Ok(this.emit(op, ty, &operands))
        })
    }

    /// A scalar stands for every lane. The index of a field must stay a constant.
    fn lane(&mut self, value: Value<'c>, lane: u32) -> Result<Operand> {
        if !value.ty().is_vector() {
            return self.operand(value);
        }
        if let Some(member) = value.is_constant().then(|| value.member(lane.into())).flatten() {
            return self.operand(member);
        }
        let (ty, vector) = (self.writer.ty(value.ty().scalar())?, self.id(value)?);
        Ok(self.emit(Op::CompositeExtract, ty, &[vector, lane]))
    }

    /// A vector as long as `like`, of pointers of the type `pointer`.
    fn by_lane(
        &mut self,
        like: Type<'c>,
        pointer: Id,
        mut compute: impl FnMut(&mut Self, u32) -> Result<Operand>,
    ) -> Result<Operand> {
        let lanes = like.lanes().unwrap_or_default();
        self.writer.ty(like)?;
        let ty = self.writer.vector_type(pointer, lanes)?;
        let members = (0..lanes).map(|lane| compute(self, lane).and_then(|member| self.retype(member, pointer)));
        let members = members.collect::<Result<Words>>()?;
        Ok(self.emit(Op::CompositeConstruct, ty, &members))
    }
}
