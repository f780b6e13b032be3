//! Members of vectors and aggregates.

use common::Result;
use llvm::{Opcode, Value};
use rustc_hash::FxHashMap;
use spirv::Op;
use spirv_builder::{Operand, Words};

use super::FunctionWriter;

/// The lane of a shuffle that may hold anything.
const ANY_LANE: u32 = u32::MAX;

/// The members of `{value, flag}` results, which SPIR-V computes apart.
#[derive(Default)]
pub struct Pairs<'c>(FxHashMap<Value<'c>, [Operand; 2]>);

impl<'c> FunctionWriter<'_, '_, 'c> {
    /// Records the members of a `{value, flag}` result. The struct is built only if something needs it whole.
    pub(super) fn pair(&mut self, instruction: Value<'c>, members: [Operand; 2]) -> Result<Option<Operand>> {
        self.pairs.0.insert(instruction, members);
        if instruction.users().all(|user| user.is(Opcode::ExtractValue)) {
            return Ok(None);
        }
        let ty = self.writer.ty(instruction.ty())?;
        Ok(Some(self.emit(Op::CompositeConstruct, ty, &members.map(|member| member.id))))
    }

    pub(super) fn extract_value(&mut self, instruction: Value<'c>) -> Result<Operand> {
        let (aggregate, indices) = (instruction.operand(0), instruction.indices());
        if let Some(members) = self.pairs.0.get(&aggregate) {
            return Ok(members[indices[0] as usize]);
        }
        let (ty, aggregate) = (self.writer.ty(instruction.ty())?, self.id(aggregate)?);
        Ok(self.emit(Op::CompositeExtract, ty, &[&[aggregate], indices].concat()))
    }

    pub(super) fn insert_value(&mut self, instruction: Value<'c>) -> Result<Operand> {
        let (aggregate, member) = (self.operand(instruction.operand(0))?, self.member(instruction.operand(1))?);
        Ok(self.emit(Op::CompositeInsert, aggregate.ty, &[&[member, aggregate.id], instruction.indices()].concat()))
    }

    /// A value at the type that it has inside a composite.
    fn member(&mut self, value: Value<'c>) -> Result<u32> {
        let ty = self.writer.ty(value.ty())?;
        self.id_as(value, ty)
    }

    pub(super) fn extract_element(&mut self, instruction: Value<'c>) -> Result<Operand> {
        let (vector, index) = (instruction.operand(0), instruction.operand(1));
        let (ty, id) = (self.writer.ty(instruction.ty())?, self.id(vector)?);
        Ok(match index.as_u64() {
            Some(lane) if lane >= vector.ty().member_count() => self.writer.constant(instruction.ty().poison())?,
            Some(lane) => self.emit(Op::CompositeExtract, ty, &[id, lane as u32]),
            None => {
                let index = self.id(index)?;
                self.emit(Op::VectorExtractDynamic, ty, &[id, index])
            }
        })
    }

    pub(super) fn insert_element(&mut self, instruction: Value<'c>) -> Result<Operand> {
        let (vector, element) = (self.operand(instruction.operand(0))?, self.member(instruction.operand(1))?);
        Ok(match instruction.operand(2).as_u64() {
            Some(lane) if lane >= instruction.ty().member_count() => self.writer.constant(instruction.ty().poison())?,
            Some(lane) => self.emit(Op::CompositeInsert, vector.ty, &[element, vector.id, lane as u32]),
            None => {
                let index = self.id(instruction.operand(2))?;
                self.emit(Op::VectorInsertDynamic, vector.ty, &[vector.id, element, index])
            }
        })
    }

    pub(super) fn shuffle(&mut self, instruction: Value<'c>) -> Result<Operand> {
        let mut operands = instruction.operands().map(|vector| self.id(vector)).collect::<Result<Words>>()?;
        operands.extend(instruction.shuffle_mask().map(|lane| lane.unwrap_or(ANY_LANE)));
        let ty = self.writer.ty(instruction.ty())?;
        Ok(self.emit(Op::VectorShuffle, ty, &operands))
    }
}
